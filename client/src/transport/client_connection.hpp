#pragma once

#include <boost/asio/io_context.hpp>
#include <chrono>
#include <memory>
#include <string>

#include "net/address.hpp"
#include "net/tls.hpp"
#include "transport/transport_inbox.hpp"

namespace tickwire::detail {

using TransportClock = std::chrono::steady_clock;
using TransportExecutor = boost::asio::io_context::executor_type;

/// What a connection is made from.
struct ConnectionPlan {
  TransportExecutor executor;
  Address address;
  /// Null for an address without TLS.
  std::shared_ptr<const TlsContext> tls;
  std::shared_ptr<TransportInbox> inbox;
  std::string hello;
};

/// One connection of a client to a server. It lives on the thread that runs its executor.
class ClientConnection {
 public:
  static constexpr std::chrono::milliseconds parting_time{1000};

  virtual ~ClientConnection() = default;

  virtual void start() = 0;
  virtual void send(const std::string& frames) = 0;
  /// Its inbox has room again.
  virtual void read() = 0;
  /// Ends it after what was sent, within `parting_time`.
  virtual void part() = 0;
};

}  // namespace tickwire::detail
