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

#include "server/admission/rate_limit.hpp"
#include "server/admission/refusal.hpp"
#include "tickwire/server_options.hpp"

namespace boost::asio::ip {
class address;
}

namespace tickwire::detail {

/// What the limits take for one address: an IPv4 address, or the /64 network of an IPv6 one. It is
/// empty for loopback.
std::string counted_address(const boost::asio::ip::address& address);

/// Thread-safe. It must outlast its permits.
class ConnectionLimiter {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;
  struct Place {
    /// A `counted_address`.
    std::string address;
    /// It came when the server was full, and so counts only against its address.
    bool is_spare = false;
  };
  /// One open connection, which counts until this is reset.
  using Permit = std::shared_ptr<const Place>;

  struct Ticket {
    /// Null if the address is so far past a limit that it is not even told why.
    Permit permit;
    std::optional<Refused> refusal;
  };

  explicit ConnectionLimiter(const ServerLimits& limits) : limits_(limits) {}

  /// For a new connection from a `counted_address`.
  Ticket take(const std::string& address, TimePoint now, bool is_spare = false);
  std::size_t taken() const;
  /// Sets what runs, once and on any thread, when the next permit is released.
  void on_next_vacancy(std::function<void()> wake);

 private:
  struct AddressUse {
    RateLimit connects;
    std::size_t open = 0;
  };

  void forget_quiet_addresses(TimePoint now);
  Permit occupy(Place place, AddressUse* use);

  ServerLimits limits_;
  mutable std::mutex mutex_;
  std::size_t taken_ = 0;
  std::map<std::string, AddressUse> addresses_;
  TimePoint next_sweep_;
  std::function<void()> wake_;
};

}  // namespace tickwire::detail
