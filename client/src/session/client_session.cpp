#include "client/session/client_session.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "recording/playback/playback_speed.hpp"
#include "schema/json/json_text.hpp"
#include "session/client_recorder.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// One is sent for each tick, and hundreds can be waiting for their answers.
constexpr std::size_t largest_input_bytes = 1024;
constexpr std::chrono::seconds input_lifetime{1};

bool opens_conversation(unsigned char tag) {
  return tag == ((v1::ServerMessage::kWelcomeFieldNumber << 3) | 2) ||
         tag == ((v1::ServerMessage::kCloseFieldNumber << 3) | 2);
}

std::string secret_bytes(const std::string& text) try {
  return boost::algorithm::unhex(text);
} catch (const boost::algorithm::hex_decode_error&) {
  throw Error("the secret is not one that a client gave");
}

void write_steering(const Steering& steering, std::optional<std::uint64_t> seek,
                    v1::PlaybackControl& control) {
  if (steering.paused) control.set_paused(*steering.paused);
  if (steering.speed) control.set_speed(*steering.speed);
  if (seek) control.set_seek(*seek);
}

}  // namespace

ClientSession::ClientSession(std::unique_ptr<ClientTransport> transport,
                             ClientSessionOptions options)
    : options_(std::move(options)),
      limit_(options_.client.memory_limit),
      connection_(std::move(transport), options_.client, limit_.frame_bytes()),
      ticks_(limit_, options_.mirror),
      inputs_([this](TypeNumber type, const HeldInput::Value& input) {
        const std::uint64_t number =
            queue({0, type, input.bytes, now() + input_lifetime, input.seen});
        if (on_input_) on_input_(number, type, input.bytes);
        return number;
      }),
      welcome_(std::make_unique<v1::Welcome>()),
      secret_(secret_bytes(options_.client.secret)) {
  if (!secret_.empty() && options_.client.name.empty()) {
    throw Error("only a player can resume with a secret; give the client a name");
  }
  if (!options_.client.record.empty()) {
    recorder_ = std::make_unique<ClientRecorder>(options_.client, options_.schema);
  }
  connect();
}

ClientSession::~ClientSession() { leave(); }

bool ClientSession::lockstep() const { return welcome_->lockstep(); }
std::uint32_t ClientSession::player() const { return welcome_->player(); }
std::string ClientSession::secret() const { return boost::algorithm::hex_lower(secret_); }

std::optional<std::string> ClientSession::recording_error() const {
  return recorder_ ? recorder_->error() : std::nullopt;
}

Client::Figures ClientSession::figures() const {
  const auto [corrections, rollbacks, replayed_ticks, deepest] = predictions_;
  return {corrections,
          rollbacks,
          replayed_ticks,
          deepest,
          counters_.starved_inputs,
          input_level_.waiting,
          clock_.render_delay()};
}

void ClientSession::connect() {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(protocol_version);
  hello.set_room(options_.room);
  hello.set_role(options_.client.name.empty() ? v1::ROLE_SPECTATOR : v1::ROLE_PLAYER);
  hello.set_name(options_.client.name);
  if (options_.client.encoding == Encoding::plain) hello.set_encoding(v1::ENCODING_PLAIN);
  hello.add_features(v1::FEATURE_COMPACT);
  hello.add_features(v1::FEATURE_THINNING);
  if (const auto& types = options_.schema ? options_.schema : kept_types_) {
    types->to_proto(*hello.mutable_schema());
    hello.mutable_schema()->clear_descriptors();
  }
  hello.set_build(options_.schema ? options_.schema->build() : options_.build);
  if (options_.join) hello.set_join(*options_.join);
  hello.set_join_json(options_.join_json);
  hello.set_secret(secret_);
  hello.set_token(options_.client.token);
  if (welcome_->has_playback()) {
    write_steering(steering_, steering_.seek ? steering_.seek : tick_, *hello.mutable_playback());
  }
  hello.set_run(run_seen_);
  connection_.connect(frame_of(message));
}

const Arrival* ClientSession::next() {
  ticks_.forget_previous();
  answer();
  report_if_past(progress_.overdue_at());
  try {
    if (read_frames()) return &arrival_;
  } catch (const OverMemoryLimit& error) {
    fail(CloseCode::protocol, error.what());
  } catch (const Error& error) {
    const char* lead = connection_.reached(Phase::welcomed) ? "the server's stream is not valid: "
                                                            : "the peer is not a Tickwire server: ";
    fail(CloseCode::protocol, std::string(lead) + error.what());
  }
  report_if_past(progress_.due_at());
  if (state_ == ClientState::closed || now() < connection_.deadline()) return nullptr;
  if (connection_.reached(Phase::connecting)) {
    const char* lead = connection_.reached(Phase::welcomed) ? "the server was silent for "
                                                            : "no Tickwire server answered within ";
    lose_connection(CloseCode::unreachable,
                    lead + std::to_string(options_.client.timeout.count()) + " ms");
  } else {
    connect();
  }
  return nullptr;
}

// Returns true at the end of a tick.
bool ClientSession::read_frames() {
  while (connection_.reached(Phase::connecting)) {
    FrameReader& frames = connection_.frames();
    const auto tag = connection_.reached(Phase::welcomed) ? std::nullopt : frames.first_byte();
    if (tag && !opens_conversation(*tag)) throw Error("it does not begin with a welcome");
    if (const auto frame = frames.next()) {
      if (handle(*frame)) return true;
      continue;
    }
    std::optional<TransportEvent> event = connection_.take_event();
    if (!event) break;
    if (event->lost) {
      lose_connection(CloseCode::unreachable, std::move(event->data));
    } else {
      counters_.bytes += event->data.size();
    }
  }
  return false;
}

void ClientSession::wait(TimePoint until) {
  if (state_ == ClientState::closed) return;
  transport().wait(
      std::min({until, connection_.deadline(), progress_.due_at(), inputs_.due_at(input_pace())}));
}

bool ClientSession::handle(std::string_view frame) {
  const bool welcomed = connection_.reached(Phase::welcomed);
  v1::ServerMessage message;
  try {
    if (const auto piece = welcomed ? TickPiece::in_frame(frame) : std::nullopt) {
      return handle_tick(*piece, frame);
    }
  } catch (const Error&) {
    // If the frame itself is malformed or too large, that is the fault to report.
    parse_frame(frame, message, limit_);
    throw;
  }
  parse_frame(frame, message, limit_);
  if (message.has_close()) {
    handle_close(message.close());
  } else if (message.has_welcome() == welcomed) {
    throw Error(welcomed ? "it has a second welcome" : "it does not begin with a welcome");
  } else if (message.has_welcome()) {
    handle_welcome(std::move(*message.mutable_welcome()));
  } else if (message.has_credentials()) {
    secret_ = message.credentials().secret();
  } else if (message.has_pong()) {
    using std::chrono::microseconds;
    const auto at = std::chrono::duration_cast<microseconds>(arrived_at().time_since_epoch());
    const std::uint64_t elapsed = static_cast<std::uint64_t>(at.count()) - message.pong().stamp();
    if (elapsed >= 3'600'000'000) return false;
    ++counters_.pongs;
    clock_.pong_arrived(microseconds(elapsed));
    progress_.note_pong(microseconds(elapsed), now());
  }
  return false;
}

void ClientSession::handle_welcome(v1::Welcome welcome) {
  if (welcome.version() != protocol_version) {
    return fail(CloseCode::refused, "the server speaks protocol version " +
                                        std::to_string(welcome.version()) + ", and this client " +
                                        std::to_string(protocol_version));
  }
  if (!(welcome.tick_rate() > 0 && welcome.tick_rate() <= 1e9)) throw Error("it has no tick rate");
  commands_.restart(welcome.received());
  const bool continuous = run_seen_ == 0 || welcome.run() == run_seen_ ||
                          std::ranges::count(welcome.continues(), run_seen_) != 0;
  if (!continuous) {
    if (!rollback_) rollback_ = Rollback{.from_tick = tick()};
    commands_.roll_back(welcome.player() != 0 ? welcome.received() : commands_.room_acked(),
                        rollback_->lost_commands);
  }
  const bool same_mirror =
      continuous && ticks_.can_continue() &&
      welcome.schema().SerializeAsString() == welcome_->schema().SerializeAsString();
  ticks_.restart(same_mirror ? std::nullopt
                             : std::optional(WireSchema::from_proto(welcome.schema())));
  room_has_input_ = std::ranges::any_of(welcome.schema().types(), &v1::Type::each_tick);
  progress_ = ProgressReporter(std::chrono::milliseconds(welcome.report_interval()), arrived_at());
  *welcome_ = std::move(welcome);
  update_clock();
  clock_.set_far_period(welcome_->far_period());
  connection_.advance(Phase::welcomed);
  report_if_past(progress_.due_at());
  send_steering();
}

void ClientSession::handle_close(const v1::Close& close) {
  const auto code = close.code() > 0 ? static_cast<CloseCode>(close.code()) : CloseCode::stopped;
  if (code == CloseCode::idle || code == CloseCode::busy ||
      (code == CloseCode::restarting && options_.client.outlast_restarts)) {
    return lose_connection(code, close.reason(), close.cause());
  }
  fail(code, close.reason(), close.cause());
}

bool ClientSession::handle_tick(const TickPiece& piece, std::string_view frame) {
  if (recorder_ && !ticks_.mid_tick()) recorder_->begin_tick();
  auto [log, desync] = ticks_.add(piece);
  if (desync) resync(std::move(*desync));
  if (log != nullptr && log->snapshot && log->desync) {
    ++counters_.desyncs;
    throw Error(*log->desync);
  }
  if (recorder_ && !ticks_.skipping()) recorder_->add_piece(frame);
  if (!piece.more()) progress_.note_tick(arrived_at(), now());
  if (!piece.more() && lockstep()) unanswered_ = ticks_.incoming_tick();
  log != nullptr ? arrive(*log) : answer();
  return log != nullptr;
}

void ClientSession::arrive(ChangeLog& log) {
  arrival_ = {.log = &log, .replaced = ticks_.accept()};
  arrival_.previous = ticks_.previous();
  if (rollback_) {
    rollback_->to_tick = log.tick;
    if (recorder_) recorder_->add_rollback(*rollback_);
    arrival_.rollback = std::exchange(rollback_, std::nullopt);
  } else if (tick_ && log.tick > *tick_ + log.stride) {
    arrival_.missed_from = *tick_ + 1;
  } else if (tick_ == log.tick) {
    log.events.clear();
  }
  if (arrival_.rollback || (log.snapshot && (welcome_->has_playback() || log.tick < tick()))) {
    clock_.start_over();
  }
  clock_.tick_arrived(log.tick, log.stride, arrived_at(), log.snapshot);
  gaze_.note_tick(log.tick, log.stride, log.snapshot);
  ++counters_.ticks;
  tick_ = log.tick;
  me_ = log.me.value_or(me_);
  run_seen_ = welcome_->run();
  state_ = ClientState::connected;
  connection_.advance(Phase::streaming);
  for (const CommandWindow::Command& command : commands_.settle(log)) {
    if (recorder_) recorder_->add_command(command.sequence, command.type, command.value);
  }
  inputs_.note_tick(acked(), log, lockstep());
  input_level_ = log.inputs;
  counters_.starved_inputs += log.inputs.starved;
  update_clock();
  if (recorder_) recorder_->end_tick(*welcome_, ticks_.state(), log, me_, commands_.room_acked());
  commands_.renumber(log);
  if (log.desync) resync(*log.desync);
  send_commands();
}

void ClientSession::resync(std::string why) {
  ++counters_.desyncs;
  desyncs_.push_back(std::move(why));
  ticks_.await_snapshot();
  v1::ClientMessage message;
  message.mutable_resync();
  send(message);
}

void ClientSession::answer() {
  if (!unanswered_ || holds_answer_) return;
  send_due_inputs();
  v1::ClientMessage message;
  message.set_answered(*std::exchange(unanswered_, std::nullopt));
  send(message);
}

void ClientSession::report_if_past(TimePoint time) {
  if (time == TimePoint::max() || now() < time) return;
  v1::ClientMessage message;
  progress_.write(*message.mutable_report(), now());
  report_predictions(predictions_, reported_predictions_, *message.mutable_report());
  if (gaze_.is_drawing(now())) {
    message.mutable_report()->set_render_delay(
        static_cast<std::uint32_t>(std::min(clock_.render_delay().count() * 1000, 1e9)));
  }
  send(message);
}

void ClientSession::send(v1::ClientMessage& message) {
  message.set_confirmed(commands_.room_acked());
  if (connection_.reached(Phase::welcomed)) transport().send(frame_of(message));
}

std::uint64_t ClientSession::send(TypeNumber type, std::string value) {
  return queue({0, type, std::move(value)});
}

std::uint64_t ClientSession::queue(CommandWindow::Command command) {
  if (!welcome_->rewinds()) {
    command.seen.reset();
  } else if (!command.seen) {
    command.seen = gaze_.seen(now());
  }
  commands_.add(std::move(command), state_ != ClientState::closed && !muted_);
  send_commands();
  return last_sent();
}

void ClientSession::hold_input(const WireSchema& schema, TypeNumber type, std::string value) {
  if (options_.client.name.empty()) throw Error("a spectator has no input; give the client a name");
  try {
    if (value.size() > largest_input_bytes) throw Error("it is larger than 1 KiB");
    schema.check_values(type, value);
  } catch (const Error& error) {
    throw Error("input " + quote(schema.types()[type].name) + ": " + error.what());
  }
  std::string buttons = schema.buttons(type, value);
  inputs_.hold(type, {std::move(value), std::move(buttons), gaze_.seen(now())}, input_pace());
}

InputSender::Pace ClientSession::input_pace() const {
  const bool sends = connection_.reached(Phase::streaming) && player() != 0 && !muted_;
  return {now(), sends ? clock_.rate() : 0, lockstep()};
}

// Not before a tick has come: until then the client cannot tell a new player from its old one.
void ClientSession::send_commands() {
  if (!connection_.reached(Phase::streaming)) return;
  // A server that takes the input for an ordinary command needs its value, however old.
  std::string frames = commands_.take_frames(room_has_input_ ? now() : TimePoint::min());
  if (!frames.empty()) transport().send(std::move(frames));
}

void ClientSession::steer(const Steering& steering) {
  if (steering.paused) steering_.paused = steering.paused;
  if (steering.seek) steering_.seek = steering.seek;
  if (steering.speed) steering_.speed = steering.speed;
  send_steering();
}

void ClientSession::send_steering() {
  if (!connection_.reached(Phase::welcomed) || !welcome_->has_playback()) return;
  update_clock();
  v1::ClientMessage message;
  write_steering(steering_, std::exchange(steering_.seek, std::nullopt),
                 *message.mutable_playback());
  if (message.playback().ByteSizeLong() != 0) send(message);
}

void ClientSession::update_clock() {
  double speed = 1;
  bool stands = lockstep() || state_ == ClientState::closed;
  if (welcome_->has_playback()) {
    speed = steering_.speed.value_or(welcome_->playback().speed());
    if (!(speed >= slowest_playback && speed <= fastest_playback)) speed = 1;
    stands =
        stands || steering_.paused.value_or(false) || tick() >= welcome_->playback().last_tick();
  }
  clock_.set_tick_rate(welcome_->tick_rate() * speed);
  clock_.set_running(!stands);
}

void ClientSession::cut() {
  if (!connection_.reached(Phase::connecting)) return;
  lose_connection(CloseCode::unreachable, "the connection was cut");
}

void ClientSession::lose_connection(CloseCode code, std::string why, std::string cause) {
  if (connection_.reached(Phase::welcomed)) {
    ++counters_.drops;
    last_drop_ = why;
  }
  if (!connection_.retry_later(player())) return fail(code, std::move(why), std::move(cause));
  unanswered_.reset();
  if (tick_) state_ = ClientState::reconnecting;
}

void ClientSession::leave() {
  if (connection_.reached(Phase::connecting)) {
    v1::ClientMessage message;
    message.mutable_leave();
    transport().send(frame_of(message));
  }
  fail(CloseCode::left, "the client left");
}

void ClientSession::fail(CloseCode code, std::string text, std::string cause) {
  if (state_ == ClientState::closed) return;
  connection_.disconnect();
  state_ = ClientState::closed;
  update_clock();
  if (recorder_) recorder_->finish(code, text);
  close_reason_ = {code, std::move(text), std::move(cause)};
}

}  // namespace tickwire::detail
