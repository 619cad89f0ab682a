#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "replication/receive/wire_mirror.hpp"

namespace tickwire::detail {

/// Puts the pieces that a client receives together, and applies each whole tick to its mirror.
/// While it waits for a snapshot, it passes over deltas and the old state can still be read.
class TickAssembler {
 public:
  /// What came of one piece.
  struct Result {
    /// Set if it was the last of a tick that has now been applied.
    ChangeLog* log = nullptr;
    /// Set if the tick did not fit the mirror.
    std::optional<std::string> desync;
  };

  /// Without `keeps_state`, it reads only the acknowledgements and the events.
  TickAssembler(MemoryLimit limit, bool keeps_state) : limit_(limit), keeps_state_(keeps_state) {}

  /// Whether the next snapshot can go to the mirror that it has.
  bool can_continue() const { return mirror_ && !next_mirror_; }
  /// A connection begins. With a `schema`, its snapshot goes to a new mirror.
  void restart(std::optional<WireSchema> schema);
  /// As StateEditor::log_columns.
  void log_columns(bool wanted) { logs_columns_ = wanted; }
  void await_snapshot() { awaits_snapshot_ = true; }

  /// Throws if the stream cannot be followed any further.
  Result add(const TickPiece& piece);
  bool mid_tick() const { return mid_tick_; }
  /// Of the tick that the last piece belonged to.
  std::uint64_t incoming_tick() const { return incoming_tick_; }
  bool skipping() const { return skipping_; }

  /// Call it for each tick that was applied. Returns whether a new mirror has taken over.
  bool accept();
  const WireState& state() const { return mirror_->state(); }
  /// Whether there is a state, and it holds no part of a tick that failed.
  bool is_whole() const { return mirror_ && !torn_; }
  /// That of the mirror which was replaced, until it is forgotten. Null if there is none.
  const WireState* previous() const { return previous_ ? &previous_->state() : nullptr; }
  void forget_previous() { previous_.reset(); }

 private:
  Result apply(const TickPiece& piece, WireMirror& mirror);

  MemoryLimit limit_;
  bool keeps_state_;
  bool logs_columns_ = true;
  std::unique_ptr<WireMirror> mirror_;
  std::unique_ptr<WireMirror> next_mirror_;
  std::unique_ptr<WireMirror> previous_;
  bool awaits_snapshot_ = true;
  bool torn_ = false;

  bool mid_tick_ = false;
  bool skipping_ = false;
  bool in_snapshot_ = false;
  std::uint64_t incoming_tick_ = 0;
  std::size_t incoming_bytes_ = 0;

  // Only without state.
  TickParser parser_{limit_};
  ChangeLog log_;
};

}  // namespace tickwire::detail
