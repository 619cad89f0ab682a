#include "transport/connection_race.hpp"

#include <tuple>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds head_start_time{250};

}  // namespace

ConnectionRace::ConnectionRace(const TransportExecutor& executor, HostLookup::Addresses addresses,
                               std::uint16_t port, Handler done)
    : executor_(executor),
      addresses_(std::move(addresses)),
      port_(port),
      done_(std::move(done)),
      head_start_(executor) {
  sockets_.reserve(addresses_.size());
}

// NOLINTBEGIN(misc-no-recursion): a handler starts the next attempt, which returns at once.
void ConnectionRace::start_next() {
  const std::size_t runner = sockets_.size();
  if (!done_ || runner == addresses_.size()) return;
  const auto self = shared_from_this();
  sockets_.emplace_back(executor_).async_connect(
      {addresses_[runner], port_},
      [self, runner](boost::system::error_code error) { self->settle(runner, error); });
  head_start_.expires_after(head_start_time);
  head_start_.async_wait([self](boost::system::error_code error) {
    if (!error) self->start_next();
  });
}

void ConnectionRace::settle(std::size_t runner, boost::system::error_code error) {
  if (!done_) return;
  if (error && ++failures_ < addresses_.size()) return start_next();
  const Handler done = std::move(done_);
  TransportSocket socket = std::move(sockets_[runner]);
  cancel();
  done(error, std::move(socket));
}
// NOLINTEND(misc-no-recursion)

void ConnectionRace::cancel() {
  done_ = nullptr;
  head_start_.cancel();
  for (TransportSocket& socket : sockets_) {
    boost::system::error_code ignored;
    std::ignore = socket.close(ignored);
  }
}

}  // namespace tickwire::detail
