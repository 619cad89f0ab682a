// What all the sessions of a server share: its limits, who is let in, and what is counted of them.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/logging.hpp"
#include "server/admission/refusal.hpp"
#include "server/session/client_log.hpp"
#include "server/session/snapshot_budget.hpp"
#include "tickwire/admission.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire {
struct Simulation;
namespace v1 {
class Hello;
class Schema;
}  // namespace v1
}  // namespace tickwire

namespace tickwire::detail {

class TokenReader;

/// The other end of a connection.
struct Peer {
  /// For logs.
  std::string name;
  /// Its IP address.
  std::string host;
  /// Whether the port that it came through is open to this machine alone.
  bool on_loopback_port = true;
  /// Set if its address or the server is over a limit.
  std::optional<Refused> refusal;
  /// It is a trusted proxy, which may still name the client that it stands for.
  bool is_proxy = false;
};

/// What a client that has passed admission control may still not do.
struct Restrictions {
  /// Set if its token has expired: it may resume as a player that a room has, and nothing else.
  std::optional<Refused> joining;
  /// Set if it may not see everything, as the clients of a replay do.
  std::optional<Refused> watching;
};

struct SessionCounters {
  RefusalCounts refusals{};
  std::atomic<std::size_t> clients = 0;
  /// How many have been let into a room so far.
  std::atomic<std::uint64_t> entries = 0;
  std::atomic<std::uint64_t> resyncs = 0;
  std::atomic<std::uint64_t> sent_bytes = 0;
  std::atomic<std::size_t> quic_connections = 0;
  std::atomic<std::uint64_t> parity_bytes = 0;
  std::atomic<std::uint64_t> dropped_packets = 0;
  /// Sums of what clients report.
  std::atomic<std::uint64_t> corrections = 0;
  std::atomic<std::uint64_t> rollbacks = 0;
  std::atomic<std::uint64_t> replayed_ticks = 0;
  std::atomic<std::uint64_t> render_delays = 0;
  std::atomic<std::uint64_t> render_delay_ms = 0;
};

/// One thread at a time calls `check`. The rest is thread-safe.
class AdmissionControl {
 public:
  /// Reads the keys, or throws. A server that only passes a stream on has no `simulation`.
  AdmissionControl(const ServerOptions& options, Logger log,
                   const Simulation* simulation = nullptr);
  AdmissionControl(const AdmissionControl&) = delete;
  AdmissionControl& operator=(const AdmissionControl&) = delete;
  ~AdmissionControl();

  const ServerLimits& limits() const { return limits_; }
  /// For feeds that have no cap of their own.
  std::size_t queued_bytes() const { return queued_bytes_; }
  const Logger& log() const { return log_; }
  ClientLog& client_log() { return client_log_; }
  SessionCounters& counters() { return counters_; }
  SnapshotBudget& snapshots() { return snapshots_; }
  /// Null if the server has no key.
  TokenReader* tokens() const { return tokens_.get(); }

  /// Throws Refused. It takes the token out of `hello`, and puts in what the token and the game's
  /// check decide, and the room without the path's prefix.
  Restrictions check(v1::Hello& hello, const Peer& peer);
  /// Counts it, and logs a warning.
  void note_refusal(spdlog::logger& log, std::string_view peer, const Refused& refused);

 private:
  void check_schema(v1::Hello& hello) const;
  Claims check_token(v1::Hello& hello, Restrictions& restrictions) const;
  void ask_game(v1::Hello& hello, std::string_view host, std::optional<Claims> claims);

  ServerLimits limits_;
  std::size_t queued_bytes_;
  Logger log_;
  std::unique_ptr<TokenReader> tokens_;
  std::string path_prefix_;
  bool allow_spectators_;
  std::string default_room_;
  std::unique_ptr<v1::Schema> own_schema_;
  std::function<std::optional<std::string>(Applicant&)> game_check_;
  ClientLog client_log_;
  SessionCounters counters_;
  SnapshotBudget snapshots_{limits_.snapshot_bytes};
};

}  // namespace tickwire::detail
