// The half of a client's session that follows the room: its ticks, and the client's commands.
#include "client_session.hpp"

#include <algorithm>

#include "client_recorder.hpp"
#include "server_frame.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// What a server takes: this many commands for one tick, each in a frame of 1 MiB at most.
constexpr std::size_t unacknowledged_commands = 1024;
constexpr std::size_t largest_command_bytes = (std::size_t{1} << 20U) - 64;

}  // namespace

bool ClientSession::lockstep() const { return welcome_->lockstep(); }
std::uint32_t ClientSession::player() const { return welcome_->player(); }

bool ClientSession::handle(std::string_view frame) {
  // A message that is used again keeps the memory of all that it has held.
  parsed_bytes_ += frame.size();
  if (parsed_bytes_ > limit_.harmless_bytes()) {
    message_->Clear();
    parsed_bytes_ = frame.size();
    limit_.require_parsable(frame, *message_);
  }
  parse_server_frame(frame, options_.mirror, *message_);
  if (message_->has_close()) {
    handle_close(message_->close());
  } else if (message_->has_welcome() == welcomed_) {
    throw Error(welcomed_ ? "it has a second welcome" : "it does not begin with a welcome");
  } else if (message_->has_welcome()) {
    handle_welcome(message_->welcome());
  } else if (message_->has_credentials()) {
    secret_ = message_->credentials().secret();
  } else if (message_->has_pong()) {
    using std::chrono::microseconds;
    const auto now = std::chrono::duration_cast<microseconds>(arrived_at_.time_since_epoch());
    const std::uint64_t elapsed =
        static_cast<std::uint64_t>(now.count()) - message_->pong().stamp();
    if (elapsed < 3'600'000'000) clock_.pong_arrived(microseconds(elapsed));
  }
  return message_->has_tick() && handle_tick(message_->tick(), frame);
}

void ClientSession::handle_welcome(const v1::Welcome& welcome) {
  if (welcome.version() != protocol_version) {
    return fail(CloseCode::refused, "the server speaks protocol version " +
                                        std::to_string(welcome.version()) + ", and this client " +
                                        std::to_string(protocol_version));
  }
  if (!(welcome.tick_rate() > 0 && welcome.tick_rate() <= 1e9)) throw Error("it has no tick rate");
  if (welcome.received() > transmitted_) inherit_commands(welcome.received());
  const bool continuous = run_seen_ == 0 || welcome.run() == run_seen_ ||
                          std::ranges::count(welcome.continues(), run_seen_) != 0;
  if (!continuous) note_rollback(welcome);
  if (!continuous || !mirror_ || next_mirror_ ||
      welcome.schema().SerializeAsString() != welcome_->schema().SerializeAsString()) {
    next_mirror_ = std::make_unique<WireMirror>(WireSchema::from_proto(welcome.schema()), limit_);
  } else {
    mirror_->abandon_tick();
  }
  *welcome_ = welcome;
  clock_.set_tick_rate(welcome.tick_rate());
  welcomed_ = awaits_snapshot_ = true;
  mid_tick_ = false;
  sent_ = 0;
  send_steering();
}

// The room has commands that this client never sent, so another has played with its secret. Those
// that still wait here move past them.
void ClientSession::inherit_commands(std::uint64_t received) {
  if (received > UINT64_MAX / 2) throw Error("it has no numbers left for commands");
  const std::uint64_t count = received - transmitted_;
  for (Pending& command : pending_) command.sequence += count;
  last_sequence_ += count;
  inherited_ += count;
  transmitted_ = received;
  acked_ = lost_through_ = std::max(std::max(acked_, lost_through_) + count, received);
}

void ClientSession::note_rollback(const v1::Welcome& welcome) {
  if (!rollback_) rollback_ = Rollback{.from_tick = tick()};
  const std::uint64_t kept =
      std::max(welcome.player() != 0 ? welcome.received() : acked_, lost_through_);
  for (std::uint64_t lost = std::min(kept, last_sequence_) + 1; lost <= last_sequence_; ++lost) {
    rollback_->lost_commands.push_back(lost - inherited_);
  }
  lost_through_ = last_sequence_;
  std::erase_if(pending_, [&](const Pending& command) { return command.sequence > kept; });
}

bool ClientSession::handle_tick(const v1::Tick& piece, std::string_view frame) {
  if (!std::exchange(mid_tick_, piece.more())) {
    incoming_tick_ = piece.tick();
    incoming_bytes_ = 0;
    in_snapshot_ = piece.has_snapshot();
    skipping_ = awaits_snapshot_ && !in_snapshot_;
    if (recorder_) recorder_->begin_tick();
    if (!options_.mirror) log_.clear();
  }
  incoming_bytes_ += piece_weight(piece, frame.size());
  limit_.require(incoming_bytes_ <= limit_.tick_bytes(), "a tick");
  ChangeLog* log = skipping_ ? nullptr : apply(piece);
  if (recorder_ && !skipping_) recorder_->add_piece(frame);
  if (!piece.more() && lockstep()) unanswered_ = incoming_tick_;
  if (log == nullptr) {
    answer();
    return false;
  }
  arrive(*log);
  return true;
}

ChangeLog* ClientSession::apply(const v1::Tick& piece) {
  WireMirror& mirror = next_mirror_ ? *next_mirror_ : *mirror_;
  if (!options_.mirror) {
    log_.tick = incoming_tick_;
    log_.snapshot = in_snapshot_;
    read_tick_extras(piece, mirror.state().schema(), log_);
    return piece.more() ? nullptr : &log_;
  }
  try {
    if (!mirror.receive(piece)) return nullptr;
  } catch (const OverMemoryLimit&) {
    throw;
  } catch (const Error& error) {
    if (in_snapshot_) throw;
    next_mirror_ = std::make_unique<WireMirror>(mirror.state().schema(), limit_);
    skipping_ = true;
    resync(error.what());
    return nullptr;
  }
  if (in_snapshot_ && mirror.changes().desync) {
    ++counters_.desyncs;
    throw Error(*mirror.changes().desync);
  }
  return &mirror.changes();
}

void ClientSession::resync(std::string why) {
  ++counters_.desyncs;
  desyncs_.push_back(std::move(why));
  awaits_snapshot_ = true;
  v1::ClientMessage message;
  message.mutable_resync();
  send(message);
}

void ClientSession::arrive(ChangeLog& log) {
  arrival_ = {.log = &log, .replaced = next_mirror_ != nullptr};
  if (next_mirror_) {
    previous_mirror_ = std::exchange(mirror_, std::move(next_mirror_));
    if (previous_mirror_) arrival_.previous = &previous_mirror_->state();
  }
  if (rollback_) {
    rollback_->to_tick = log.tick;
    if (recorder_) recorder_->add_rollback(*rollback_);
    arrival_.rollback = std::exchange(rollback_, std::nullopt);
  } else if (tick_ && log.tick > *tick_ + 1) {
    arrival_.missed_from = *tick_ + 1;
  } else if (tick_ == log.tick) {
    log.events.clear();
  }
  clock_.tick_arrived(log.tick, arrived_at_, log.snapshot);
  ++counters_.ticks;
  tick_ = log.tick;
  me_ = log.me.value_or(me_);
  run_seen_ = welcome_->run();
  state_ = ClientState::connected;
  streaming_ = true;
  awaits_snapshot_ = false;
  settle_commands(log);
  if (recorder_) recorder_->end_tick(*welcome_, mirror_->state(), log, me_, acked_);
  renumber_for_caller(log);
  if (log.desync) resync(*log.desync);
  send_commands();
}

void ClientSession::settle_commands(ChangeLog& log) {
  // A snapshot can repeat rejections that have already been reported.
  std::erase_if(log.rejected, [&](const auto& rejection) { return rejection.sequence <= acked_; });
  acked_ = std::max({acked_, std::min(log.acked.value_or(0), last_sequence_), lost_through_});
  if (log.acked) log.acked = acked_;
  for (; !pending_.empty() && pending_.front().sequence <= acked_; pending_.pop_front()) {
    const Pending& command = pending_.front();
    if (recorder_) recorder_->add_command(command.sequence, command.type, command.value);
    if (sent_ > 0) --sent_;
  }
}

void ClientSession::renumber_for_caller(ChangeLog& log) {
  if (log.acked) *log.acked -= inherited_;
  for (ChangeLog::Rejection& rejection : log.rejected) rejection.sequence -= inherited_;
}

std::uint64_t ClientSession::send(TypeNumber type, std::string value) {
  if (value.size() > largest_command_bytes) {
    throw Error("a command of " + std::to_string(value.size()) + " bytes is too large to send");
  }
  ++last_sequence_;
  if (state_ != ClientState::closed) pending_.push_back({last_sequence_, type, std::move(value)});
  send_commands();
  return last_sent();
}

// Not before a tick has come: until then the client cannot tell a new player from its old one.
void ClientSession::send_commands() {
  std::string frames;
  for (; streaming_ && sent_ < std::min(pending_.size(), unacknowledged_commands); ++sent_) {
    v1::ClientMessage message;
    message.set_confirmed(acked_);
    message.mutable_command()->set_sequence(pending_[sent_].sequence);
    message.mutable_command()->mutable_value()->set_type(pending_[sent_].type);
    message.mutable_command()->mutable_value()->set_value(pending_[sent_].value);
    frames += frame_of(message);
    transmitted_ = std::max(transmitted_, pending_[sent_].sequence);
  }
  if (!frames.empty()) link_->send(std::move(frames));
}

void ClientSession::send(v1::ClientMessage& message) {
  message.set_confirmed(acked_);
  if (welcomed_) link_->send(frame_of(message));
}

void ClientSession::answer() {
  if (!unanswered_ || holds_answer_) return;
  v1::ClientMessage message;
  message.set_answered(*std::exchange(unanswered_, std::nullopt));
  send(message);
}

}  // namespace tickwire::detail
