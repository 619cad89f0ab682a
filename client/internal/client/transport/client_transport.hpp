#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "net/address.hpp"

namespace tickwire::detail {

using TimePoint = std::chrono::steady_clock::time_point;

/// Out of step with the usual tick rates, so that some pings find a thin link idle.
inline constexpr std::chrono::milliseconds heartbeat_interval{950};

/// The frame of a ping that is sent at `now`.
std::string heartbeat_frame(TimePoint now);

struct TransportEvent {
  /// The connection ended, or could not be made. `data` is then one line that says why.
  bool lost = false;
  std::string data;
  /// When it happened, which can be long before it is taken.
  TimePoint at;
};

/// A way to reach one server, with one connection at a time, and a clock. Its owner's thread makes
/// all the calls, and only `wait` and the destructor block.
class ClientTransport {
 public:
  /// Gives what was sent a short while to get out.
  virtual ~ClientTransport() = default;

  /// Starts a connection, and sends `hello` once it is up. From then on it sends a heartbeat at
  /// once and then at intervals, by itself, between the things given to `send`.
  virtual void connect(std::string hello) = 0;
  /// Queues whole frames. Without a connection they are dropped.
  virtual void send(std::string frames) = 0;
  /// Ends the connection after what was sent. None of its events is reported after this.
  virtual void disconnect() = 0;

  /// The oldest event not yet taken. The transport stops reading while a few MiB wait here.
  virtual std::optional<TransportEvent> next() = 0;
  /// Returns once there is an event, or at `until`.
  virtual void wait(TimePoint until) = 0;
  virtual TimePoint now() const = 0;
  /// That of the present or the last connection, which may have fallen back from UDP.
  virtual Scheme scheme() const { return Scheme::tcp; }
};

/// A transport with a thread of its own. Throws if this build does not have the address's
/// scheme, or if ClientOptions::ca cannot be used.
std::unique_ptr<ClientTransport> open_transport(const Address& address, const std::string& ca = {});

}  // namespace tickwire::detail
