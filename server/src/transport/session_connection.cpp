#include "transport/session_connection.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <tuple>

namespace tickwire::detail {
namespace {

// What a read costs, in bytes of the rate.
constexpr std::size_t read_cost_bytes = 128;
// Besides one largest message: what a closed client may have had on its way.
constexpr std::size_t most_discarded_bytes = std::size_t{1} << 20U;

bool is_all_delivered(ClientSocket& socket) {
  int unacknowledged = 0;
  return ioctl(socket.native_handle(), TIOCOUTQ, &unacknowledged) == 0 && unacknowledged == 0;
}

}  // namespace

void report_tls_failure(AdmissionControl& admission, std::string_view peer,
                        const ClientStream& stream) {
  const std::string failure = stream.tls_failure();
  if (!failure.empty()) admission.note_refusal(*admission.log(), peer, {Refusal::tls, failure});
}

SessionConnection::SessionConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                                     AdmissionControl& admission, Peer peer)
    : Connection(owner, std::move(permit)), admission_(admission), peer_name_(peer.name) {
  session_.emplace(admission, std::move(peer), std::chrono::steady_clock::now());
  session_->work_in_slices();
}

void SessionConnection::move_to(const ClientSocket::executor_type& executor) {
  ClientSocket& socket = stream().socket();
  ErrorCode error;
  const auto protocol = socket.local_endpoint(error).protocol();
  if (error) return close();
  const int descriptor = socket.release(error);
  if (error) return close();
  socket = ClientSocket(executor);
  std::ignore = socket.assign(protocol, descriptor, error);
  if (error) ::close(descriptor);
  if (!error) std::ignore = socket.non_blocking(true, error);
  if (error) close();
}

// NOLINTNEXTLINE(misc-no-recursion): it posts the next slice, and returns at once.
void SessionConnection::resume() {
  if (!session_ || !session_->has_more()) {
    flush();
    if (!closed()) read();
    return;
  }
  // NOLINTNEXTLINE(misc-no-recursion)
  boost::asio::post(stream().get_executor(), [self = shared(this)] {
    if (self->session_) self->session_->receive({}, std::chrono::steady_clock::now());
    if (!self->closed()) self->resume();
    if (!self->closed()) self->owner().on_traffic(true);
  });
}

void SessionConnection::received(ErrorCode error, std::size_t count) {
  if (error == boost::asio::error::eof) return close_in_order();
  if (error || closed()) return close();
  const TimePoint now = std::chrono::steady_clock::now();
  overhead_ -= static_cast<std::int64_t>(count);
  add_cost(read_cost_bytes);
  if (!session_ || session_->closed()) add_cost(count);
  charge(now);
  if (closed()) return;
  if (session_ && count > 0) session_->receive({input_.data(), count}, now);
  if (session_ && session_->application() != nullptr) return owner().on_hello(shared(this));
  resume();
  if (!closed()) owner().on_traffic(count == input_.size() || (session_ && session_->has_more()));
}

void SessionConnection::charge(TimePoint now) {
  overhead_ += static_cast<std::int64_t>(stream().take_received());
  if (overhead_ > 0) add_cost(static_cast<std::size_t>(std::exchange(overhead_, 0)));
  const std::size_t cost = std::exchange(uncharged_, 0);
  if (session_ && !session_->closed()) return session_->charge(cost, now);
  discarded_ += cost;
  if (discarded_ > most_discarded_bytes + admission_.limits().message_bytes) close();
}

void SessionConnection::check_time(TimePoint now) {
  if (closed()) return;
  charge(now);
  if (!session_) {
    // A client need not close its end. Its machine's receipt then has to do.
    if (now >= linger_until_) is_all_delivered(stream().socket()) ? close_in_order() : close();
    return;
  }
  session_->check_time(now);
  if (session_->done() && !session_->queue().empty()) return close();
  flush();
}

void SessionConnection::close_in_order() {
  if (fate_) fate_->heard = true;
  close();
}

void SessionConnection::end_session() {
  fate_ = session_.value().fate();
  session_.reset();
  linger_until_ = std::chrono::steady_clock::now() + admission_.limits().drain_time;
}

void SessionConnection::drop() {
  report_tls_failure(admission_, peer_name_, stream());
  stream().close();
  session_.reset();
}

}  // namespace tickwire::detail
