#include "relay/relayed_room.hpp"

#include <spdlog/logger.h>

#include <utility>

#include "relay/relay_format.hpp"
#include "tickwire/error.hpp"
#include "tickwire/v1/relay.pb.h"

namespace tickwire::detail {
namespace {

constexpr std::size_t largest_relayed_tick_bytes = std::size_t{256} << 20U;
constexpr std::chrono::seconds relay_report_interval{10};

}  // namespace

RelayedRoom::RelayedRoom(Logger log) : log_(std::move(log)), frames_(largest_relayed_tick_bytes) {}

void RelayedRoom::report(std::string problem) {
  const Clock::time_point now = Clock::now();
  if (problem == reported_ && now < next_report_) return;
  next_report_ = now + relay_report_interval;
  reported_ = std::move(problem);
  log_->warn("{}", reported_);
}

void RelayedRoom::expect(Expecting what) {
  expecting_ = what;
  frames_ = FrameReader(largest_relayed_tick_bytes);
  mid_tick_ = false;
  next_mirror_.reset();
  if (mirror_) mirror_->abandon_tick();
}

bool RelayedRoom::accepts(const v1::RelayMessage& message, Clock::time_point stored_at) {
  if (message.run() == run_) return !run_ended_ && message.number() > number_;
  if (message.begins() != v1::RelayMessage::BEGINS_KEYFRAME) return false;
  // Even a room that is held publishes keyframes, so a longer silence means that it is gone.
  const bool alive = run_ && !run_ended_ && stored_at < heard_at_ + 2 * relay_keyframe_interval;
  if (alive && message.start_time() < start_time_) {
    report("two servers publish this room, and the later one is followed; give each its own name");
    return false;
  }
  run_ = message.run();
  start_time_ = message.start_time();
  run_ended_ = false;
  return true;
}

void RelayedRoom::receive(std::string_view payload, Clock::time_point stored_at) {
  v1::RelayMessage message;
  if (!message.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
    return report("a message is not a RelayMessage, and is ignored");
  }
  if (message.version() == 0 || message.version() > newest_relay_version) {
    return report(
        fmt::format("the room is published in format {}, and this relay reads formats 1 to {}",
                    message.version(), newest_relay_version));
  }
  if (!accepts(message, stored_at)) return;
  heard_at_ = stored_at;
  const bool follows = std::exchange(number_, message.number()) + 1 == message.number();
  if (message.begins() == v1::RelayMessage::BEGINS_KEYFRAME) {
    expect(Expecting::welcome);
  } else if (message.begins() == v1::RelayMessage::BEGINS_END) {
    expect(Expecting::close);
  } else if (!follows && expecting_ != Expecting::keyframe) {
    report("messages were lost; waiting for a keyframe");
    expect(Expecting::keyframe);
  }
  if (expecting_ != Expecting::keyframe) frames_.append(message.frames());
}

std::optional<RelayedRoom::Change> RelayedRoom::advance() {
  try {
    while (const auto frame = frames_.next()) {
      if (const auto change = read(*frame)) return change;
    }
  } catch (const Error& error) {
    report(std::string("the stream is not valid: ") + error.what() + "; waiting for a keyframe");
    // A delta may have been applied in part.
    if (expecting_ == Expecting::delta) mirror_.reset();
    expect(Expecting::keyframe);
  }
  return std::nullopt;
}

std::optional<RelayedRoom::Change> RelayedRoom::read(std::string_view frame) {
  if (expecting_ != Expecting::close && expecting_ != Expecting::welcome) {
    const std::optional<TickPiece> piece = TickPiece::in_frame(frame);
    if (!piece) throw Error("a frame is out of place");
    return read_tick(*piece, frame);
  }
  v1::ServerMessage message;
  parse_frame(frame, message);
  if (expecting_ == Expecting::close) {
    if (!message.has_close()) throw Error("the end has no close");
    ending_ = message.close();
    run_ended_ = true;
    if (welcome_.run() != run_) mirror_.reset();
    expect(Expecting::keyframe);
    return Change::end;
  }
  const v1::Welcome& welcome = message.welcome();
  if (welcome.version() != protocol_version) {
    throw Error("a keyframe has no welcome of protocol version " +
                std::to_string(protocol_version));
  }
  if (welcome.run() != run_) throw Error("a keyframe is of another run");
  next_welcome_ = welcome;
  expecting_ = Expecting::snapshot;
  return std::nullopt;
}

std::optional<RelayedRoom::Change> RelayedRoom::read_tick(const TickPiece& piece,
                                                          std::string_view frame) {
  if (!std::exchange(mid_tick_, piece.more())) {
    if (piece.is_snapshot() != (expecting_ == Expecting::snapshot) || piece.drops_groups()) {
      throw Error(piece.is_snapshot() ? "a snapshot is out of place" : "a delta is out of place");
    }
    tick_bytes_ = 0;
    if (expecting_ == Expecting::snapshot) {
      if (mirror_ && welcome_.run() == run_ && piece.tick() == mirror_->tick()) {
        expecting_ = Expecting::repeat;
      } else {
        next_mirror_ = std::make_unique<WireMirror>(WireSchema::from_proto(next_welcome_.schema()));
        expecting_ = Expecting::rest_of_snapshot;
      }
    }
  }
  if (expecting_ == Expecting::repeat) {
    if (!piece.more()) expecting_ = Expecting::delta;
    return std::nullopt;
  }
  tick_bytes_ += frame.size() + sizeof(std::string);
  if (tick_bytes_ > largest_relayed_tick_bytes) throw Error("a tick is over the limit of 256 MiB");

  const bool is_delta = expecting_ == Expecting::delta;
  WireMirror& mirror = is_delta ? *mirror_ : *next_mirror_;
  if (!mirror.receive(piece)) return std::nullopt;
  if (const auto& desync = mirror.changes().desync) throw Error(*desync);
  if (is_delta) return Change::delta;

  const bool same_run = welcome_.version() != 0 && welcome_.run() == run_;
  if (!same_run) welcome_ = next_welcome_;
  mirror_ = std::move(next_mirror_);
  ending_.reset();
  expecting_ = Expecting::delta;
  return same_run ? Change::jump : Change::run;
}

}  // namespace tickwire::detail
