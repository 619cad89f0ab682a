#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "transport/session_connection.hpp"

namespace tickwire::detail {

/// The connections that one room has taken.
class RoomConnections {
 public:
  std::size_t open() const { return open_; }
  /// When the last one closed, or else when the room began.
  TimePoint last_occupied() const { return occupied_at_; }

  void begin(TimePoint now) { checked_at_ = occupied_at_ = now; }
  void add(const std::shared_ptr<SessionConnection>& connection) {
    connections_.push_back(connection);
    ++open_;
  }
  void note_closed(TimePoint now) {
    --open_;
    occupied_at_ = now;
  }

  void flush() const {
    for (const auto& connection : connections_) connection->flush();
  }
  /// After a tick. If there are enough of them, the `senders` make the calls to the kernel.
  void flush_through(boost::asio::io_context* senders) const {
    // For fewer, waking a thread costs a good part of what the calls do.
    constexpr std::size_t least_for_batch = 32;
    if (senders == nullptr || open_ < least_for_batch) return flush();
    SendBatch batch(*senders);
    each_fetched(
        connections_, [](const auto& connection) { connection->fetch(); },
        [](const auto& connection) { connection->fetch_more(); },
        [&](const auto& connection) { connection->flush_in(batch); });
    batch.post();
  }
  /// The limits go by the time of the check before, which it returns, since the sockets have had
  /// their turn after that. Otherwise a long tick would pass for silence from the clients.
  TimePoint check_time(TimePoint now) {
    const TimePoint then = std::exchange(checked_at_, now);
    for (const auto& connection : connections_) connection->check_time(then);
    std::erase_if(connections_, [](const auto& connection) { return connection->closed(); });
    return then;
  }
  std::vector<LinkFigures> links(TimePoint now) const {
    std::vector<LinkFigures> links;
    for (const auto& connection : connections_) {
      if (const auto link = connection->link(now)) links.push_back(*link);
    }
    return links;
  }
  void close() {
    for (const auto& connection : std::exchange(connections_, {})) connection->close();
  }

 private:
  // Closed ones stay until the next check of time.
  std::vector<std::shared_ptr<SessionConnection>> connections_;
  std::size_t open_ = 0;
  TimePoint checked_at_;
  TimePoint occupied_at_;
};

}  // namespace tickwire::detail
