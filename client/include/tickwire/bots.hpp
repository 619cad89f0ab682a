#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/client.hpp"
#include "tickwire/token.hpp"

namespace tickwire {
namespace detail {
class ScriptedPlayer;
struct ClientSessionOptions;
}  // namespace detail

struct BotsOptions {
  /// From 1 to 1,000,000.
  std::size_t count = 1;
  /// The bots connect one by one over `ramp_up`, and then all play for `duration`.
  std::chrono::milliseconds ramp_up{0};
  std::chrono::milliseconds duration{10'000};
  /// The turns that each bot takes in a second, at uneven times. Up to 1,000; zero for none.
  double command_rate = 10;
  /// Added to each bot's round trip.
  std::chrono::milliseconds latency{0};
  /// The mean time for which a bot keeps a connection before it is cut. Zero means never.
  std::chrono::milliseconds cut_every{0};
  std::uint64_t seed = 1;
  /// How many bots keep and check a mirror, if not all. Bots with a behaviour all need theirs.
  std::optional<std::size_t> mirrors;
  /// The run fails if the room rejects more than this fraction of the commands that it answers.
  double max_rejected = 1;
  /// From 1 to 256, the caller's included. A bot stays on one thread.
  std::size_t threads = 1;
  /// Spreads the bots over this many rooms, named as the address's room, or else `room`, and a
  /// number from 0. With 0 they all join the address's room.
  std::size_t rooms = 0;
  /// The server's key, with which each bot signs a token for its name, in place of any other.
  std::optional<AuthKey> auth_key;

  /// Changes a bot's options before it connects. Its name is `bot` and its index. Only bots with a
  /// behaviour can have join data.
  std::function<void(std::size_t index, ClientOptions&)> configure;
  /// Runs on the caller's thread about ten times a second. False ends the play early.
  std::function<bool(std::chrono::milliseconds elapsed)> keep_going;
  /// What each bot's link carries from the server; 0 is no limit. The rest waits, as in a proxy.
  std::size_t bytes_per_second = 0;
  /// For bots without a behaviour: each sends the game's `each_tick` command for every tick, as a
  /// player does, and its turns change that. Otherwise it is sent once, as any command is.
  bool hold_input = false;
  /// The share of its packets that each bot loses, each way, up to 0.5. It needs a `udp://` or
  /// `quic://` address, and does nothing for a bot that has fallen back to TCP.
  double loss = 0;
  /// Further claims in the tokens that they sign with `auth_key`, such as `aud`.
  std::map<std::string, std::string> claims;
};

/// What came of a run of bots. It is true if the run passed.
struct BotsReport {
  /// How many there were, and how many of them received a tick.
  std::uint64_t count = 0;
  std::uint64_t connected = 0;
  std::uint64_t desyncs = 0;
  /// Connections that ended other than by a cut, by the bot's leaving or by the end of the game.
  std::uint64_t disconnects = 0;
  std::uint64_t cuts = 0;

  /// Commands. `sent` is the sum of the other four. `lost` ones were undone by a rollback before
  /// they were answered.
  std::uint64_t sent = 0;
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  std::uint64_t lost = 0;
  std::uint64_t unanswered = 0;

  /// Both are means over the bots, from each one's first tick on.
  double ticks_per_second = 0;
  double bytes_per_client_tick = 0;
  /// From sending a command to applying the tick that answers it, to within 1%.
  std::chrono::duration<double, std::milli> command_latency_p50{};
  std::chrono::duration<double, std::milli> command_latency_p99{};
  /// How long a bot goes without a new tick, to within 1%. Ticks that come together count as one.
  std::chrono::duration<double, std::milli> tick_gap_p50{};
  std::chrono::duration<double, std::milli> tick_gap_p99{};

  /// One line for each way in which the run failed. It can hold the server's text.
  std::vector<std::string> failures;
  /// How far a bot is behind the room, taken once a second from each. Zero in a run too short for
  /// that.
  std::chrono::duration<double, std::milli> lag_p50{};
  std::chrono::duration<double, std::milli> lag_p99{};
  /// Those of all the bots together: counts are sums, and the render delay is a mean. Only bots
  /// with a View or a Prediction have corrections.
  Client::Figures figures;
  /// How many of the bots that connected were on QUIC at the end.
  std::uint64_t on_quic = 0;

  explicit operator bool() const { return failures.empty(); }
  /// The figures, and then the failures, a line each.
  friend std::ostream& operator<<(std::ostream& out, const BotsReport& report);
};

/// A player that `run_bots` drives. The runner polls it, so its behaviour is made of hooks.
class Bot : public Client {
 public:
  /// From 0.
  std::size_t index() const { return index_; }
  const std::string& name() const { return name_; }
  /// For the behaviour's own random numbers. It depends only on the run's seed and the index.
  std::uint64_t seed() const { return seed_; }
  /// Sets what the bot does on each of its turns, which come only while it is connected.
  void on_turn(std::function<void()> fn) { turn_ = std::move(fn); }

 private:
  friend class detail::ScriptedPlayer;

  Bot(const Schema& schema, std::unique_ptr<detail::ClientTransport> transport,
      const detail::ClientSessionOptions& options);

  std::size_t index_ = 0;
  std::string name_;
  std::uint64_t seed_ = 0;
  std::function<void()> turn_;
};

/// Plays any game with bots that send one command a turn, made up from the server's schema. At the
/// end each waits for its answers and leaves. It raises the process's limit on open files if it has
/// to. Throws if the address or an option is not valid; other failures are in the report.
BotsReport run_bots(std::string_view address, const BotsOptions& options);

/// The same with a game's own behaviour, which is called once for each bot, on that bot's thread,
/// to set its hooks. An exception from it or from a hook ends the run and is rethrown.
BotsReport run_bots(const Schema& schema, std::string_view address, const BotsOptions& options,
                    const std::function<void(Bot&)>& behaviour);

/// Is the `main` of a game's own bots: it reads the flags of `tickwire-client bots`, runs the bots
/// until their time is over or Ctrl-C, prints the report and returns the exit status. The flags
/// override `defaults`, whose `configure` runs after them. On Windows, where `argv` cannot hold
/// every name, it reads the process's own command line.
int bots_main(int argc, const char* const* argv, const Schema& schema,
              const std::function<void(Bot&)>& behaviour, const BotsOptions& defaults = {});

}  // namespace tickwire
