// The client's end of a conversation that can outlast many connections. It needs no game types and
// no socket, and does its work only when it is called.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/session/command_window.hpp"
#include "client/session/gaze.hpp"
#include "client/session/input_sender.hpp"
#include "client/session/progress_reporter.hpp"
#include "client/session/reconnector.hpp"
#include "client/session/server_clock.hpp"
#include "client/session/tick_assembler.hpp"
#include "tickwire/client.hpp"

namespace tickwire::v1 {
class ClientMessage;
class Close;
class Welcome;
}  // namespace tickwire::v1

namespace tickwire::detail {

class ClientRecorder;

struct ClientSessionOptions {
  /// Its `join` is not used.
  ClientOptions client;
  std::string room;
  /// The types of this client's commands and join data. Without them, it uses the server's.
  std::optional<WireSchema> schema;
  /// Without a schema: the build that the client says that it is.
  std::string build;
  std::optional<std::string> join;
  /// Join data as JSON, for a client that does not have the types.
  std::string join_json;
  /// If false, ticks are read for their acknowledgements and events, and no state is kept.
  bool mirror = true;
};

/// A whole tick that has just been applied.
struct Arrival {
  const ChangeLog* log = nullptr;
  /// The state was thrown away before this tick, and the schema may be another. It is also set for
  /// the first tick.
  bool replaced = false;
  /// The state that was thrown away, if there was one.
  const WireState* previous = nullptr;
  /// The first tick whose events were missed. They go up to this one.
  std::optional<std::uint64_t> missed_from;
  std::optional<Rollback> rollback;
};

/// What a client asks of its playback of a served recording. What is not set stays as it is.
struct Steering {
  std::optional<bool> paused;
  std::optional<std::uint64_t> seek;
  std::optional<double> speed;
};

struct ClientCounters {
  std::uint64_t bytes = 0;
  std::uint64_t ticks = 0;
  std::uint64_t pongs = 0;
  std::uint64_t desyncs = 0;
  /// Connections that were lost after they had been welcomed.
  std::uint64_t drops = 0;
  std::uint64_t starved_inputs = 0;
};

class ClientSession {
 public:
  /// Starts to connect. Throws if the recording cannot be made.
  ClientSession(std::unique_ptr<ClientTransport> transport, ClientSessionOptions options);
  /// Leaves.
  ~ClientSession();

  /// Works through what has arrived, up to the end of one tick. Null means that there is no whole
  /// tick yet. The result lasts until the next call, which in lockstep first answers this tick.
  const Arrival* next();
  /// While it is set, `next` goes on reading but leaves a tick of a lockstep unanswered.
  void hold_answer(bool held) { holds_answer_ = held; }
  /// As StateEditor::log_columns.
  void log_columns(bool wanted) { ticks_.log_columns(wanted); }
  /// Call it when `next` has given null. Returns once there may be more to do, or at `until`.
  void wait(TimePoint until);
  /// Queues a command and returns its number. `type` is in the options' schema, or else in the
  /// server's. Throws if no server would read so large a frame.
  std::uint64_t send(TypeNumber type, std::string value);
  /// Makes this the input that is sent for each tick. `schema` is the one that has `type`. Throws
  /// if the room would reject the value.
  void hold_input(const WireSchema& schema, TypeNumber type, std::string value);
  /// Sends the input, if it is due. A caller that polls calls the second after each poll.
  void send_due_inputs() { inputs_.send_due(input_pace()); }
  void end_poll() { inputs_.end_poll(input_pace()); }
  InputSender& inputs() { return inputs_; }
  /// Hears of each input as it is sent, with its number.
  void on_input(std::function<void(std::uint64_t, TypeNumber, std::string_view)> fn) {
    on_input_ = std::move(fn);
  }
  /// The game has drawn at this time.
  void look_at(double time) { gaze_.look(time, now()); }
  /// From now on a command gets its number and is not sent, as on a client that has closed.
  void mute() { muted_ = true; }
  /// Sends any other message now, if the room has welcomed this connection.
  void send(v1::ClientMessage& message);
  /// Sends it now, or once the server has welcomed the client.
  void steer(const Steering& steering);
  void set_token(std::string token) { options_.client.token = std::move(token); }
  /// For a client that encodes commands with the server's types. Later connections say so, and
  /// the commands keep their meaning if another version of the game answers.
  void keep_types(const WireSchema& schema) { kept_types_ = schema; }
  std::string secret() const;
  void leave();
  /// Closes for good, and tells the room nothing.
  void fail(CloseCode code, std::string text, std::string cause = {});
  /// Cuts the connection as a network would.
  void cut();

  ClientState state() const { return state_; }
  const std::optional<CloseReason>& close_reason() const { return close_reason_; }
  /// What was wrong, each time that the mirror disagreed since the last call.
  std::vector<std::string> take_desyncs() { return std::exchange(desyncs_, {}); }
  /// Why the recording stopped, if it has.
  std::optional<std::string> recording_error() const;
  const ClientCounters& counters() const { return counters_; }
  /// Why the last of the `drops` happened.
  const std::string& last_drop() const { return last_drop_; }
  const ServerClock& clock() const { return clock_; }
  Client::Figures figures() const;
  PredictionCounters& predictions() { return predictions_; }
  /// As of the last tick.
  const InputLevel& input_level() const { return input_level_; }
  const MemoryLimit& limit() const { return limit_; }
  ClientTransport& transport() const { return connection_.transport(); }
  /// By the transport's clock.
  TimePoint now() const { return transport().now(); }
  /// When the bytes that are being worked through arrived.
  TimePoint arrived_at() const { return connection_.arrived_at(); }

  /// These three hold once a tick has arrived.
  const v1::Welcome& welcome() const { return *welcome_; }
  const WireState& wire_state() const { return ticks_.state(); }
  /// False while `wire_state` holds part of a tick that did not fit.
  bool state_is_whole() const { return ticks_.is_whole(); }
  std::uint64_t tick() const { return tick_.value_or(0); }
  bool lockstep() const;
  std::uint32_t player() const;
  EntityId me() const { return me_; }
  std::uint64_t acked() const { return commands_.acked(); }
  std::uint64_t last_sent() const { return commands_.last_sent(); }
  std::uint64_t room_number(std::uint64_t command) const { return commands_.room_number(command); }

 private:
  using Phase = Reconnector::Phase;

  void connect();
  bool read_frames();
  void lose_connection(CloseCode code, std::string why, std::string cause = {});
  bool handle(std::string_view frame);
  void handle_welcome(v1::Welcome welcome);
  void handle_close(const v1::Close& close);
  bool handle_tick(const TickPiece& piece, std::string_view frame);
  void arrive(ChangeLog& log);
  void resync(std::string why);
  void answer();
  void report_if_past(TimePoint time);
  std::uint64_t queue(CommandWindow::Command command);
  InputSender::Pace input_pace() const;
  void send_commands();
  void update_clock();
  void send_steering();

  ClientSessionOptions options_;
  std::optional<WireSchema> kept_types_;
  MemoryLimit limit_;
  Reconnector connection_;
  TickAssembler ticks_;
  CommandWindow commands_;
  ServerClock clock_;
  ProgressReporter progress_;
  Gaze gaze_;
  InputSender inputs_;
  std::function<void(std::uint64_t, TypeNumber, std::string_view)> on_input_;
  InputLevel input_level_;
  PredictionCounters predictions_;
  PredictionCounters reported_predictions_;
  std::unique_ptr<ClientRecorder> recorder_;
  ClientState state_ = ClientState::connecting;
  std::optional<CloseReason> close_reason_;
  ClientCounters counters_;
  std::string last_drop_;
  bool muted_ = false;
  std::vector<std::string> desyncs_;

  std::unique_ptr<v1::Welcome> welcome_;
  bool room_has_input_ = false;
  std::string secret_;
  std::uint64_t run_seen_ = 0;
  std::optional<std::uint64_t> tick_;
  EntityId me_;
  std::optional<Rollback> rollback_;
  Arrival arrival_;
  // The tick of a lockstep that the room is waiting on.
  std::optional<std::uint64_t> unanswered_;
  bool holds_answer_ = false;
  // Its `seek` is kept until it is sent.
  Steering steering_;
};

}  // namespace tickwire::detail
