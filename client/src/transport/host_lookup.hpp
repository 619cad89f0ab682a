#pragma once

#include <boost/asio/ip/address.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "transport/client_connection.hpp"

namespace tickwire::detail {

/// Finds the IP addresses of a host. The system's lookup cannot be interrupted, and Asio's resolver
/// would make the end of its context wait for it. This one is left behind on a thread of its own.
class HostLookup {
 public:
  using Addresses = std::vector<boost::asio::ip::address>;
  using Handler = std::function<void(boost::system::error_code, Addresses)>;

  explicit HostLookup(TransportExecutor executor) : executor_(std::move(executor)) {}
  HostLookup(const HostLookup&) = delete;
  HostLookup& operator=(const HostLookup&) = delete;
  ~HostLookup() { cancel(); }

  /// Call it once. `done` runs on the executor, unless `cancel` comes first. The addresses are in
  /// the system's order, but the two versions of IP take turns.
  void start(const std::string& host, Handler done);
  void cancel();

 private:
  struct Question;

  TransportExecutor executor_;
  std::shared_ptr<Question> question_;
};

}  // namespace tickwire::detail
