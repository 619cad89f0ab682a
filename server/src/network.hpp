// A server's listeners, connections and worker thread, behind a header that is free of Asio.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "address.hpp"
#include "server_status.hpp"
#include "session.hpp"
#include "tick_writer.hpp"
#include "tickwire/page.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// Sockets are served only inside `wait_until` and `poll`. Only `wake` is thread-safe.
class Network {
 public:
  /// Binds and listens, or throws. It counts the clients in `status`, which must outlast it.
  Network(const ServerOptions& options, Page game_page, ServerStatus& status, Logger log);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// With the real port. Nothing if it does not listen.
  const std::optional<Address>& address() const;
  const std::optional<Address>& http_address() const;
  /// Runs each job on the worker thread, and then sends what the job has made ready.
  Executor executor();

  /// Starts to accept connections, as sessions of this feed.
  void open(Feed& feed);
  /// Closes the TCP port. The HTTP port stays open, to tell probes that the server is stopping.
  void stop_accepting();
  /// Drops every connection and ends the worker. Call it before the feed is destroyed.
  void close();

  /// Sleeps until something happens and handles that one thing, or until the deadline at most.
  void wait_until(TimePoint deadline);
  /// Handles what has happened, without sleeping. It leaves the rest once the deadline has passed.
  void poll(TimePoint deadline);
  /// Ends a wait.
  void wake();
  /// Writes to every connection that has bytes waiting and room for them.
  void flush();
  /// Applies the connections' time limits, and retries accepting if that had to pause.
  void check_time(TimePoint now);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
