// Counts a server's open connections, in all and by address.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "rate_limit.hpp"
#include "refusal.hpp"
#include "tickwire/server_options.hpp"

namespace boost::asio::ip {
class address;
}

namespace tickwire::detail {

/// What the limits take for one address: an IPv4 address, or the /64 network of an IPv6 one. It is
/// empty for loopback.
std::string counted_address(const boost::asio::ip::address& address);

/// Thread-safe. It must outlast its places.
class Places {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;
  /// Resetting it gives the place up.
  using Place = std::shared_ptr<void>;

  struct Ticket {
    /// Null if the address is so far past a limit that it is not even told why.
    Place place;
    std::optional<Refused> refusal;
  };

  explicit Places(const ServerLimits& limits) : limits_(limits) {}

  /// For a new connection from a `counted_address`.
  Ticket take(const std::string& address, TimePoint now);
  std::size_t taken() const;
  /// Sets what runs, once and on any thread, when a place is next given up.
  void on_next_vacancy(std::function<void()> wake);

 private:
  struct Visitor {
    RateLimit connects;
    std::size_t open = 0;
  };

  void forget_quiet_visitors(TimePoint now);
  Place occupy(Visitor* visitor);

  ServerLimits limits_;
  mutable std::mutex mutex_;
  std::size_t taken_ = 0;
  std::map<std::string, Visitor> visitors_;
  TimePoint next_sweep_;
  std::function<void()> wake_;
};

}  // namespace tickwire::detail
