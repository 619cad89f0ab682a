#include "live/game_replication.hpp"

namespace tickwire::detail {

GameReplication::GameReplication(Game& game, std::uint32_t checksum_interval, Executor executor)
    : game_(game),
      replicator_(game.room().registry(), game.client_types(), {game.grid(), checksum_interval}),
      snapshots_(replicator_.channels(), std::move(executor)) {
  update_views();
}

void GameReplication::update(Demand demand) {
  const std::vector<SentEvent>& sent = game_.last_step().events;
  events_.assign(sent.size(), {});
  const auto address_events = [&](bool of_the_living) {
    for (std::size_t i = 0; i < sent.size(); ++i) {
      if (game_.room().registry().find(sent[i].seen).has_value() != of_the_living) continue;
      events_[i].audience = replicator_.key_of(sent[i].seen, sent[i].exposure);
      put_event(events_[i].field, sent[i].value.type, sent[i].value.bytes);
    }
  };
  // First, while the groups still have the entities that this tick has destroyed.
  address_events(false);
  snapshots_.clear();
  replicator_.update(demand);
  address_events(true);
  for (const Departure& departure : game_.last_step().departures) views_.erase(departure.player);
  update_views();
}

void GameReplication::update_views() {
  everything_.groups.update(replicator_.channels(), everything_.viewer);
  auto next = views_.begin();
  for (const auto& [id, player] : game_.players()) {
    next = views_.try_emplace(next, id);
    look(id, player, (next++)->second);
  }
}

void GameReplication::look(PlayerId id, const PlayerState& player, View& view) {
  view.me = game_.room().registry().find(player.entity) ? player.entity : EntityId();
  Viewer& viewer = view.viewer;
  viewer.members.assign({everyone, member_of(id)});
  for (const Team team : player.teams) viewer.members.push_back(member_of(team));
  if (const auto& grid = game_.grid()) {
    const auto viewpoints = player.viewpoints ? std::span<const EntityId>(*player.viewpoints)
                                              : std::span<const EntityId>(&player.entity, 1);
    viewer.ranges.resize(viewpoints.size());
    for (std::size_t i = 0; i < viewpoints.size(); ++i) {
      const auto at = replicator_.placement().visibility().position(viewpoints[i]);
      viewer.ranges[i] =
          at ? grid->cells_around(*at, game_.view_radius(player), viewer.ranges[i]) : CellRange();
    }
  }
  view.groups.update(replicator_.channels(), viewer);
}

const GameReplication::View* GameReplication::view_of(std::optional<PlayerId> player) const {
  if (!player) return &everything_;
  const auto found = views_.find(*player);
  return found == views_.end() ? nullptr : &found->second;
}

std::string GameReplication::spectator_delta(std::string_view before) {
  if (!before.empty()) frames_.push(before);
  writer_.write_to(frames_);
  Tick(*this, everything_).write_delta(Encoding::packed, writer_);
  writer_.finish();
  return frames_.take();
}

void GameReplication::Tick::write_snapshot(TickWriter& out) {
  out.begin_snapshot({tick(), view_.viewer.sees_all});
  view_.groups.write_snapshot(whole_.snapshots_, out);
  write_events(out);
}

void GameReplication::Tick::write_delta(Encoding encoding, TickWriter& out) {
  out.begin_delta(tick(), view_.groups.dropped());
  view_.groups.write_delta(encoding, whole_.snapshots_, out);
  write_events(out);
}

void GameReplication::Tick::write_events(TickWriter& out) const {
  for (const Event& event : whole_.events_) {
    if (view_.viewer.sees(event.audience)) out.add_fields(event.field);
  }
}

}  // namespace tickwire::detail
