#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "replication/codec/tick_piece.hpp"
#include "replication/receive/state_editor.hpp"
#include "replication/receive/tick_parser.hpp"

namespace tickwire::detail {

class CompactReader;

/// Applies the pieces of ticks, in any format, to a WireState.
class WireMirror {
 public:
  explicit WireMirror(WireSchema schema, MemoryLimit limit = {});
  WireMirror(const WireMirror&) = delete;
  WireMirror& operator=(const WireMirror&) = delete;
  ~WireMirror();

  /// Takes the next piece of a tick. Once it has the last, it applies them all and returns true.
  /// Throws if they are malformed or do not fit the state or the memory limit; the mirror is then
  /// of no further use.
  bool receive(const TickPiece& piece);
  /// The same for whole frames that this process has made.
  void receive_frames(std::string_view frames);
  /// Makes it hold exactly these groups, as a snapshot of `tick` would.
  void receive_snapshot(std::span<const Group* const> groups, std::uint64_t tick, bool complete);
  /// Forgets the pieces of a tick whose end will never come.
  void abandon_tick() {
    pieces_.clear();
    piece_bytes_ = 0;
  }
  /// As StateEditor::log_columns.
  void log_columns(bool wanted) { editor_.log_columns(wanted); }

  /// Whether a snapshot has been applied.
  bool started() const { return started_; }
  std::uint64_t tick() const { return changes().tick; }
  const WireState& state() const { return editor_.state(); }
  /// What the last tick did.
  const ChangeLog& changes() const { return editor_.log(); }
  ChangeLog& changes() { return editor_.log(); }

 private:
  void begin_tick(const v1::Tick& first);
  void apply_piece(std::string_view fields, bool first);

  StateEditor editor_;
  std::unique_ptr<CompactReader> compact_;
  TickParser parser_;
  bool started_ = false;
  std::vector<std::string> pieces_;
  std::size_t piece_bytes_ = 0;
};

}  // namespace tickwire::detail
