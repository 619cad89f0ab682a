#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replication/receive/wire_mirror.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::detail {

/// A tick that was received, from a recording or from NATS, to be served again in either encoding.
/// All that was for the player who recorded it is left out. It encodes nothing until it is asked.
class MirroredTick final : public TickSource {
 public:
  /// `mirror` has just applied the frames whose bodies are `pieces`. Only a delta needs those. It
  /// refers to all three, and `executor` encodes its snapshot.
  MirroredTick(const WireMirror& mirror, std::vector<std::string_view> pieces, bool complete,
               const Executor& executor);

  /// Ids now mean other entities than at that tick, so a client must first let go of all it has.
  void follow_rollback(std::uint64_t from_tick) { rolled_back_from_ = from_tick; }

  std::uint64_t tick() const override { return mirror_.tick(); }
  void write_snapshot(TickWriter& out) override;
  void write_delta(Encoding encoding, TickWriter& out) override;

 private:
  Sections encode_delta(Encoding encoding);

  const WireMirror& mirror_;
  std::vector<std::string_view> pieces_;
  bool complete_;
  const Executor& executor_;
  std::optional<std::uint64_t> rolled_back_from_;
  std::string events_;
  std::vector<GroupId> dropped_;
  std::optional<Sections> snapshot_;
  // By Encoding.
  std::array<std::optional<Sections>, 2> deltas_;
};

}  // namespace tickwire::detail
