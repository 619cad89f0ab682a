#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/game.hpp"
#include "live/tick_events.hpp"
#include "replication/send/audience_excerpts.hpp"
#include "replication/send/subscription.hpp"
#include "replication/thin/far_cells.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::detail {

/// What a game's last tick is on the wire: its groups, its events, and who sees which of them. A
/// live room sends that, and `verify` compares it with a recording.
class GameReplication {
 public:
  /// What one player, or any spectator, receives.
  struct View {
    Viewer viewer;
    Grants grants;
    Subscription groups;
    /// A player's own entity, which is null if it is dead.
    std::optional<EntityId> me;
    std::size_t budget = 0;
  };

  /// The last tick through one view. It lasts until the next update.
  class Tick final : public TickSource {
   public:
    Tick(GameReplication& whole, const View& view) : whole_(whole), view_(view) {}

    std::uint64_t tick() const override { return whole_.replicator_.tick(); }
    std::optional<EntityId> me() const override { return view_.me; }
    std::size_t snapshot_cost(Format format) const override {
      return groups().snapshot_cost(whole_.sections_, format);
    }
    void write_snapshot(TickWriter& out) override;
    void write_delta(TickWriter& out, bool take_strides) override;
    std::chrono::duration<double> tick_time() const override { return whole_.tick_time_; }
    const HeldGroups& groups() const override { return view_.groups.held(); }
    Strides& strides() override { return whole_.strides_; }
    void hold_events(HeldEvents& events) const override;

   private:
    void write_events(TickWriter& out) const;

    GameReplication& whole_;
    const View& view_;
  };

  /// The game has started, and must outlast it. `executor` encodes large snapshots.
  GameReplication(Game& game, std::uint32_t checksum_interval, const Executor& executor);

  /// Call it after each step of the game. `watched` says whether a spectator will get the delta.
  void update(Demand demand, bool watched);

  /// The whole room, in groups that each have one audience. That is how it is recorded.
  const Channels& channels() const { return replicator_.channels(); }
  /// It is made when it is first asked for, and lasts until an update that is not `watched`.
  const View& spectators();
  /// One for each of the game's players.
  const std::map<PlayerId, View>& views() const { return views_; }
  /// Null for a player that the game does not have.
  const View* view_of(PlayerId player) const;
  TickEvents& events() { return events_; }
  /// The frames of a delta that has these groups and all events, after the bytes of `before`.
  std::string delta_frames(const Subscription& groups, Format format, std::string_view before = {});
  std::span<const std::uint64_t> component_bits() const { return replicator_.component_bits(); }
  /// The ticks between two samples of a far cell, or 0 if the room has none.
  std::uint64_t far_period() const { return far_cells_ ? far_cells_->period() : 0; }
  const Strides& strides() const { return strides_; }

 private:
  struct Looker {
    PlayerId id;
    const PlayerState* player;
    View* view;
  };

  void list_players();
  void update_views(const Demand& demand);
  void look(PlayerId id, const PlayerState& player, View& view);
  /// Appends a range for each viewpoint to `ranges_`. They follow on from those of `last`.
  void look_around(std::span<const EntityId> viewpoints, double radius, const Region& last);
  void take_ranges(Region& region);
  void subscribe(View& view);
  void capture_pasts();

  Game& game_;
  Replicator replicator_;
  AudienceExcerpts excerpts_{replicator_};
  std::optional<FarCells> far_cells_;
  SectionCache sections_;
  Strides strides_;
  std::chrono::duration<double> tick_time_;
  std::optional<View> spectators_;
  std::map<PlayerId, View> views_;
  // The same, for the look-up of each client in each tick.
  boost::unordered_flat_map<PlayerId, const View*> view_index_;
  // And again with their players, in order. A loop over these can fetch ahead.
  std::vector<Looker> lookers_;
  TickEvents events_;
  std::vector<CellRange> ranges_;
  TickWriter writer_;
  SendQueue frames_;
};

}  // namespace tickwire::detail
