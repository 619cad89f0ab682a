#include "transport/proxy_header_connection.hpp"

#include <spdlog/logger.h>

#include <array>
#include <tuple>
#include <utility>

namespace tickwire::detail {

ProxyHeaderConnection::ProxyHeaderConnection(ConnectionOwner& owner, Reception& reception,
                                             AdmissionControl& admission, Visitor visitor,
                                             ClientSocket socket, Next next)
    : Connection(owner, std::move(visitor.permit)),
      reception_(reception),
      admission_(admission),
      peer_(std::move(visitor.peer)),
      socket_(std::move(socket)),
      next_(std::move(next)),
      deadline_(std::chrono::steady_clock::now() + admission.limits().handshake_time) {}

void ProxyHeaderConnection::start() {
  socket_.async_wait(ClientSocket::wait_read, [self = shared(this)](ErrorCode error) {
    error || self->closed() ? self->close() : self->look();
  });
}

// It peeks, because all that follows the header has to stay in the socket.
void ProxyHeaderConnection::look() {
  std::array<char, ProxyHeader::most_bytes> buffer{};
  ErrorCode error;
  const std::size_t count =
      socket_.receive(boost::asio::buffer(buffer), ClientSocket::message_peek, error);
  if (error && error != boost::asio::error::would_block) return close();
  std::optional<ProxyHeader> header;
  try {
    header = ProxyHeader::read({buffer.data(), count});
  } catch (const Error& failure) {
    return refuse({Refusal::protocol, failure.what()});
  }
  awaits_rest_ = !header;
  if (!header) return;
  const std::size_t taken = socket_.read_some(boost::asio::buffer(buffer, header->size), error);
  taken == header->size ? hand_on(*header) : close();
}

void ProxyHeaderConnection::hand_on(const ProxyHeader& header) {
  Visitor visitor{peer_, permit()};
  if (header.client && !peer_.is_proxy) {
    admission_.client_log().warn(*admission_.log(),
                                 peer_.name +
                                     ": its PROXY header is ignored, since --trust-proxy does "
                                     "not name it");
  } else if (header.client &&
             !reception_.forward(visitor, header.client->address(), header.client->port())) {
    return close();
  }
  ClientSocket socket = std::move(socket_);
  close();
  next_(std::move(socket), std::move(visitor));
}

void ProxyHeaderConnection::check_time(TimePoint now) {
  if (closed()) return;
  if (now >= deadline_) return refuse({Refusal::handshake_time, "nothing came in time"});
  if (awaits_rest_) look();
}

void ProxyHeaderConnection::refuse(const Refused& refused) {
  admission_.note_refusal(*admission_.log(), peer_.name, refused);
  close();
}

void ProxyHeaderConnection::drop() {
  ErrorCode ignored;
  std::ignore = socket_.close(ignored);
}

}  // namespace tickwire::detail
