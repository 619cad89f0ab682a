#pragma once

#include <optional>
#include <string>

#include "replication/receive/wire_mirror.hpp"
#include "replication/send/mirror_excerpt.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::detail {

/// The last tick that a mirror received, from a recording or from NATS, to be served again in any
/// format. All that was for the player who recorded it is left out.
class MirroredTick final : public TickSource {
 public:
  /// It starts at the mirror's tick, of which it has only a snapshot. `executor` encodes large
  /// ones.
  MirroredTick(const WireMirror& mirror, bool complete, Executor executor);

  /// Call it for each delta that the mirror then applies. It encodes that in the `formats`.
  void follow(const WireMirror& mirror, Formats formats);
  /// Ids now mean other entities than at that tick, so a client must first let go of all it has.
  void follow_rollback(std::uint64_t from_tick) { rolled_back_from_ = from_tick; }

  std::uint64_t tick() const override { return tick_; }
  void write_snapshot(TickWriter& out) override;
  void write_delta(TickWriter& out) override;

 private:
  void take_events(const ChangeLog& log);

  MirrorExcerpt state_;
  bool complete_;
  std::uint64_t tick_ = 0;
  std::optional<std::uint64_t> rolled_back_from_;
  std::string events_;
};

}  // namespace tickwire::detail
