#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "replication/codec/framing.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "replication/state/state_json.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {

/// The piece of a tick that a message holds, in either of its forms.
inline std::optional<v1::Tick> tick_in(const v1::ServerMessage& message) {
  if (message.has_tick()) return message.tick();
  if (!message.has_compact()) return std::nullopt;
  v1::Tick tick;
  tick.set_compact(message.compact());
  return tick;
}

/// Gives a mirror a piece that a test has made or changed.
inline bool receive_piece(detail::WireMirror& mirror, const v1::Tick& piece) {
  return mirror.receive(detail::TickPiece(piece.SerializeAsString()));
}

/// Mirrors a server's stream, and reads only when the test tells it to.
class StreamReader {
 public:
  virtual ~StreamReader() = default;

  /// Applies one message. Returns false at the end of the stream.
  bool read_message() {
    auto frame = frames_.next();
    for (; !frame; frame = frames_.next()) {
      if (!fetch(frames_)) return false;
    }
    v1::ServerMessage message;
    detail::parse_frame(*frame, message);
    if (message.has_welcome()) {
      run_ = message.welcome().run();
      mirror_.emplace(detail::WireSchema::from_proto(message.welcome().schema()));
    }
    if (message.has_credentials()) secret_ = message.credentials().secret();
    if (message.has_finding()) findings_.push_back(message.finding());
    if (message.has_close()) close_ = message.close();
    if (message.tick().has_snapshot()) ++snapshots_;
    const std::optional<v1::Tick> piece = tick_in(message);
    if (piece) tick_bytes_ += *frame;
    heard_compact_ = heard_compact_ || (piece && !piece->compact().empty());
    if (piece && receive_piece(mirror_.value(), *piece)) ++ticks_;
    return true;
  }

  /// Applies the next whole tick, and returns its number.
  std::uint64_t read_tick() {
    for (const int before = ticks_; ticks_ == before;) {
      if (!read_message()) throw std::runtime_error("the stream ended before a tick");
    }
    return tick();
  }

  std::uint64_t tick() const { return mirror_.value().tick(); }
  std::uint64_t run() const { return run_; }
  const std::string& secret() const { return secret_; }
  const std::optional<v1::Close>& last_word() const { return close_; }
  const std::vector<std::string>& findings() const { return findings_; }
  int snapshots() const { return snapshots_; }
  int ticks() const { return ticks_; }
  /// The bodies of all the frames that held pieces of ticks.
  const std::string& tick_bytes() const { return tick_bytes_; }
  /// Whether it was sent what a client of version 1.0 cannot read.
  bool heard_compact() const { return heard_compact_; }
  const detail::WireMirror& mirror() const { return mirror_.value(); }
  std::string state() const { return detail::state_json(mirror_.value().state(), tick()); }

 protected:
  /// Reads to the end of the stream, and returns the server's last word.
  v1::Close read_rest() {
    while (read_message()) {
    }
    if (!close_) throw std::runtime_error("the stream ended without a Close");
    return *close_;
  }

 private:
  /// Appends more of the stream. Returns false at its end.
  virtual bool fetch(detail::FrameReader& frames) = 0;

  detail::FrameReader frames_{std::size_t{1} << 26U};
  std::optional<detail::WireMirror> mirror_;
  std::optional<v1::Close> close_;
  std::uint64_t run_ = 0;
  std::string secret_;
  std::vector<std::string> findings_;
  std::string tick_bytes_;
  bool heard_compact_ = false;
  int snapshots_ = 0;
  int ticks_ = 0;
};

}  // namespace tickwire::test
