#pragma once

#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <memory>
#include <vector>

#include "transport/host_lookup.hpp"
#include "transport/web_socket_layer.hpp"

namespace tickwire::detail {

/// Connects to whichever of a host's addresses answers first, as RFC 8305 describes. Each gets a
/// head start on the next, so one that is silent costs only that time.
class ConnectionRace : public std::enable_shared_from_this<ConnectionRace> {
 public:
  using Handler = std::function<void(boost::system::error_code, TransportSocket)>;

  /// `done` runs once, unless `cancel` comes first. If all fail, it gets the last error.
  ConnectionRace(const TransportExecutor& executor, HostLookup::Addresses addresses,
                 std::uint16_t port, Handler done);

  void start_next();
  void cancel();

 private:
  void settle(std::size_t runner, boost::system::error_code error);

  TransportExecutor executor_;
  HostLookup::Addresses addresses_;
  std::uint16_t port_;
  Handler done_;
  boost::asio::steady_timer head_start_;
  std::vector<TransportSocket> sockets_;
  std::size_t failures_ = 0;
};

}  // namespace tickwire::detail
