#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "tickwire/audience.hpp"
#include "tickwire/client_options.hpp"
#include "tickwire/client_state.hpp"
#include "tickwire/mirror.hpp"
#include "tickwire/tick_range.hpp"

namespace tickwire {
namespace detail {
struct Arrival;
class ClientSession;
class ClientTransport;
class Forecast;
class Predictor;
}  // namespace detail

/// A mirror of a live room. It connects, reconnects and sends heartbeats in the background, but
/// changes its registry and runs hooks only inside `poll`. Use it from one thread at a time.
class Client : public Mirror {
 public:
  /// `address` is `host:port`, or a `tcp://`, `tls://`, `udp://`, `quic://`, `ws://` or `wss://`
  /// URL, with an optional `/room`. Throws if it or an option is malformed; a failure to connect
  /// shows in `state`.
  Client(const Schema& schema, std::string_view address, const ClientOptions& options = {});
  /// Leaves.
  ~Client();

  /// Applies the whole ticks that have arrived. It never blocks, and returns false once the client
  /// is closed. With a server in lockstep it applies one tick, which the next call answers.
  bool poll();
  /// Like `poll`, but first waits up to `timeout` for a tick or a change of state.
  bool wait(std::chrono::milliseconds timeout);
  /// Tells the room that the player is going for good, and closes.
  void leave();
  /// Closes without leaving, so the room keeps the player for its grace period.
  void disconnect();
  /// Lets its holder play as this player, through ClientOptions::secret. Keep it private, and
  /// use it in one client at a time. It changes if the client joins afresh. A spectator has none.
  std::string secret() const;
  /// Replaces the token for later reconnections. A player resumes even if its token has expired,
  /// but a spectator needs a fresh one.
  void set_token(std::string token);

  /// Queues a command, and returns its number: 1, 2, 3... The room applies or rejects each once and
  /// in order, across reconnections too. Throws if the type is not a command of the schema.
  ///
  /// The `each_tick` command is not queued. It becomes the player's input, which the client sends
  /// for each tick until it is given another; the result is then `sent()`. Give it in each frame,
  /// after `poll`. That throws for a spectator, and for a value with NaN or of more than 1 KiB.
  template <class Command>
  std::uint64_t send(const Command& command) {
    return send_erased(detail::stored_type<Command>(), &command);
  }
  /// The number of the last command, or 0.
  std::uint64_t sent() const;
  /// Every command up to this number has been applied, rejected or reported lost, and the registry
  /// shows their effect. Once the client is closed, the fate of later ones is unknown.
  std::uint64_t acked() const;

  ClientState state() const;
  /// Set once the state is `closed`.
  const std::optional<CloseReason>& close_reason() const;
  /// Why the recording of ClientOptions::record has stopped, if it has. The client goes on.
  std::optional<std::string> recording_error() const;
  /// The scheme that the connection uses, such as "udp". It is the address's, unless `udp://` has
  /// fallen back to "tcp", or `quic://` to "tls". Ask once it is connected.
  std::string_view transport() const;
  /// Empty until the room has answered.
  const std::string& room_name() const;
  /// Nothing for a spectator, and until the room has answered.
  std::optional<PlayerId> player() const;
  /// The player's own entity, while the mirror has it.
  std::optional<ConstEntity> entity() const;

  /// A smoothed measure; zero until a heartbeat has come back.
  std::chrono::microseconds round_trip_time() const;
  /// An estimate of the server's clock now, in ticks and fractions of one. It follows the rate at
  /// which ticks really come, and steps back only for a seek or a rollback.
  double server_time() const;
  /// A time, in ticks, that is far enough behind the newest tick to interpolate at. It advances
  /// smoothly between ticks, and allows for the jitter that has been seen, for the stride and for
  /// far cells.
  double render_time() const;

  /// What to tune a fast game by. The counts are since the client was made.
  struct Figures {
    /// How often the room's state has changed what was predicted.
    std::uint64_t corrections = 0;
    /// How often a View has predicted afresh, the ticks that it ran again in all, and the most in
    /// one rollback.
    std::uint64_t rollbacks = 0;
    std::uint64_t replayed_ticks = 0;
    std::uint64_t deepest_rollback = 0;
    /// The ticks for which the room had to repeat an input, and the inputs in its buffer now.
    std::uint64_t starved_inputs = 0;
    std::uint64_t buffered_inputs = 0;
    /// How far `render_time` is meant to be behind the ticks that arrive.
    std::chrono::duration<double, std::milli> render_delay{};
  };
  Figures figures() const;

  /// The ticks of the recording, once the server has said that it replays one.
  std::optional<TickRange> recorded_ticks() const;
  /// These steer the client's own playback of a served recording, as a Replay's do, once the server
  /// has heard. They hold across reconnections. A live room ignores them.
  void pause(bool paused = true);
  void seek(std::uint64_t tick);
  void set_speed(double speed);

  /// Runs when `state` has changed.
  Hook on_state(std::function<void(ClientState)> fn);
  /// Runs for each command that the room answered with no, after that tick's other hooks.
  Hook on_rejected(std::function<void(std::uint64_t command, std::string_view reason)> fn);
  /// Runs after the mirror was replaced because the room went back to an earlier state.
  Hook on_rollback(std::function<void(const Rollback&)> fn);
  /// Runs if the mirror is found to differ from the room. It then mends itself with a snapshot.
  Hook on_desync(std::function<void(std::string_view what)> fn);

 protected:
  Client(const Schema& schema, std::unique_ptr<detail::ClientTransport> transport,
         std::string_view room, const ClientOptions& options);

  detail::ClientSession& session() const;

 private:
  friend class detail::Forecast;
  friend class detail::Predictor;
  struct State;

  std::uint64_t send_erased(const detail::ComponentType& type, const void* command);
  Hook on_send(
      std::function<void(std::uint64_t command, std::uint32_t type, std::string_view value)> fn);
  bool advance();
  void rethrow(const std::exception_ptr& thrown);
  void show(const detail::Arrival& arrival, std::exception_ptr& thrown);

  std::unique_ptr<State> state_;
};

}  // namespace tickwire
