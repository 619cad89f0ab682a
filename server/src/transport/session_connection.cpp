#include "transport/session_connection.hpp"

#include <boost/asio/post.hpp>

namespace tickwire::detail {
namespace {

// What a read costs, in bytes of the rate.
constexpr std::size_t read_cost_bytes = 128;
// Besides one largest message: what a closed client may have had on its way.
constexpr std::size_t most_discarded_bytes = std::size_t{1} << 20U;

}  // namespace

SessionConnection::SessionConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                                     AdmissionControl& admission, Peer peer)
    : Connection(owner, std::move(permit)), admission_(admission), peer_name_(peer.name) {
  session_.emplace(admission, std::move(peer), std::chrono::steady_clock::now());
  session_->work_in_slices();
  session_->sender().count_losses_with([this] { return count_losses(); });
}

// NOLINTNEXTLINE(misc-no-recursion): it posts the next slice, and returns at once.
void SessionConnection::resume() {
  if (!session_ || !session_->has_more()) {
    flush();
    if (!closed()) read();
    return;
  }
  // NOLINTNEXTLINE(misc-no-recursion)
  boost::asio::post(executor(), [self = shared(this)] {
    if (self->session_) self->session_->receive({}, std::chrono::steady_clock::now());
    if (!self->closed()) self->resume();
    if (!self->closed()) self->owner().on_traffic(true);
  });
}

// The last words of a session are written directly, so that the transport knows when they have
// gone.
void SessionConnection::flush_in(SendBatch& batch) {
  if (!session_ || session_->closed()) return flush();
  write_in(&batch);
  const auto stop = [](SessionConnection* self) { self->write_in(nullptr); };
  const std::unique_ptr<SessionConnection, decltype(stop)> batching(this, stop);
  flush();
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
  overhead_ += static_cast<std::int64_t>(take_received());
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
    if (now >= linger_until_) is_all_delivered() ? close_in_order() : close();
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
  close_transport();
  session_.reset();
}

}  // namespace tickwire::detail
