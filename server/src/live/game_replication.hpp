#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/game.hpp"
#include "replication/send/replicator.hpp"
#include "replication/send/subscription.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::detail {

/// What a game's last tick is on the wire: its groups, its events, and who sees which of them. A
/// live room sends that, and `verify` compares it with a recording.
class GameReplication {
 public:
  /// What one player, or any spectator, receives.
  struct View {
    Viewer viewer;
    Subscription groups;
    /// A player's own entity, which is null if it is dead.
    std::optional<EntityId> me;
  };
  struct Event {
    /// An encoded field of v1::Tick.
    std::string field;
    GroupKey audience;
  };

  /// The last tick through one view. It lasts until the next update.
  class Tick final : public TickSource {
   public:
    Tick(GameReplication& whole, const View& view) : whole_(whole), view_(view) {}

    std::uint64_t tick() const override { return whole_.game_.room().tick(); }
    std::optional<EntityId> me() const override { return view_.me; }
    void write_snapshot(TickWriter& out) override;
    void write_delta(Encoding encoding, TickWriter& out) override;

   private:
    void write_events(TickWriter& out) const;

    GameReplication& whole_;
    const View& view_;
  };

  /// The game has started, and must outlast it. `executor` encodes large snapshots.
  GameReplication(Game& game, std::uint32_t checksum_interval, Executor executor);

  /// Call it after each step of the game.
  void update(Demand demand);

  const View& everything() const { return everything_; }
  /// One for each of the game's players.
  const std::map<PlayerId, View>& views() const { return views_; }
  /// That of a spectator if there is no `player`. Null for one that the game does not have.
  const View* view_of(std::optional<PlayerId> player) const;
  const std::vector<Event>& events() const { return events_; }
  /// The frames of the packed delta that a spectator gets, after the bytes of `before`.
  std::string spectator_delta(std::string_view before = {});
  std::span<const std::uint64_t> component_bytes() const { return replicator_.component_bytes(); }

 private:
  void update_views();
  void look(PlayerId id, const PlayerState& player, View& view);

  Game& game_;
  Replicator replicator_;
  SnapshotCache snapshots_;
  View everything_{{.sees_all = true}};
  std::map<PlayerId, View> views_;
  std::vector<Event> events_;
  TickWriter writer_;
  SendQueue frames_;
};

}  // namespace tickwire::detail
