#include "live/game_replication.hpp"

namespace tickwire::detail {

GameReplication::GameReplication(Game& game, std::uint32_t checksum_interval,
                                 const Executor& executor)
    : game_(game),
      replicator_(game.room().registry(), game.client_types(),
                  {game.visibility_rules(), checksum_interval, game.room().tick(), game.tick_rate(),
                   game.asks_for_threads()}),
      sections_(replicator_.departures(), executor, replicator_.component_bits()),
      strides_(replicator_.schema(), executor, checksum_interval, game.room().tick(),
               &Access::workers(game.room().registry())),
      tick_time_(1 / game.tick_rate()) {
  if (const std::uint64_t period = game.far_period(); period > 1) {
    far_cells_.emplace(replicator_.schema(), replicator_.departures(), period, checksum_interval,
                       Access::workers(game.room().registry()));
  }
  excerpts_.begin_tick();
  update_views({});
}

void GameReplication::update(Demand demand, bool watched) {
  const std::vector<SentEvent>& sent = game_.last_step().events;
  events_.begin_tick(sent.size());
  const auto address_events = [&](bool of_the_living) {
    for (std::uint32_t i = 0; i < sent.size(); ++i) {
      if (game_.room().registry().find(sent[i].seen).has_value() != of_the_living) continue;
      std::string field;
      put_event(field, sent[i].value.type, sent[i].value.bytes);
      events_.set(i, std::move(field), replicator_.key_of(sent[i].seen, sent[i].exposure));
    }
  };
  // First, while the groups still have the entities that this tick has destroyed.
  address_events(false);
  sections_.clear();
  strides_.begin_tick(game_.room().tick());
  demand.last = game_.result().has_value();
  replicator_.update(demand);
  address_events(true);
  excerpts_.begin_tick();
  for (const Departure& departure : game_.last_step().departures) {
    view_index_.erase(departure.player);
    if (auto gone = views_.extract(departure.player)) excerpts_.revoke(gone.mapped().grants);
  }
  if (spectators_ && !watched) {
    excerpts_.revoke(spectators_->grants);
    spectators_.reset();
  }
  update_views(demand);
}

void GameReplication::list_players() {
  lookers_.clear();
  auto next = views_.begin();
  for (const auto& [id, player] : game_.players()) {
    if (next == views_.end() || next->first != id) {
      next = views_.try_emplace(next, id);
      view_index_[id] = &next->second;
    }
    lookers_.push_back({id, &player, &(next++)->second});
  }
}

void GameReplication::update_views(const Demand& demand) {
  if (!game_.last_step().departures.empty() || lookers_.size() != game_.players().size())
    list_players();
  const auto fetch_view = [](const Looker& each) { fetch_early(each.view, sizeof(View)); };
  each_fetched(
      lookers_,
      [&](const Looker& each) {
        fetch_early(each.player, sizeof(PlayerState));
        fetch_view(each);
      },
      [](const Looker& each) {
        if (each.player->viewpoints) fetch_early(each.player->viewpoints->data());
      },
      [this](const Looker& each) { look(each.id, *each.player, *each.view); });
  excerpts_.update(demand.clients);
  if (far_cells_) {
    far_cells_->update(replicator_.tick(), demand.last, channels(), excerpts_.channels(),
                       demand.clients);
  }
  each_fetched(lookers_, fetch_view, [this](const Looker& each) { subscribe(*each.view); });
  if (spectators_) subscribe(*spectators_);
  capture_pasts();
}

void GameReplication::capture_pasts() {
  if (game_.pasts().empty()) return;
  Sights sights{.far_period = game_.far_period()};
  sights.group_of = [this](EntityId id, Layer layer) {
    const Channel* channel = replicator_.locate(id, layer).first;
    return channel != nullptr ? &channel->key : nullptr;
  };
  for (const auto& [id, view] : views_) sights.viewers.emplace_back(id, &view.viewer);
  for (Past& past : game_.pasts())
    past.capture(game_.room().tick(), game_.room().registry(), sights);
}

void GameReplication::subscribe(View& view) {
  view.groups.update(channels(), view.viewer, excerpts_.channels(), view.grants.excerpts(),
                     far_cells_ ? &*far_cells_ : nullptr);
}

const GameReplication::View& GameReplication::spectators() {
  if (spectators_) return *spectators_;
  View& view = spectators_.emplace(View{{.sees_all = true}});
  excerpts_.grant_spectator(view.grants);
  excerpts_.fill_new();
  subscribe(view);
  return view;
}

void GameReplication::look(PlayerId id, const PlayerState& player, View& view) {
  view.me = game_.room().registry().find(player.entity) ? player.entity : EntityId();
  view.budget = player.budget;
  Viewer& viewer = view.viewer;
  viewer.members.assign({everyone, member_of(id)});
  for (const Team team : player.teams) viewer.members.push_back(member_of(team));
  if (game_.visibility_rules().grid) {
    const auto viewpoints = player.viewpoints ? std::span<const EntityId>(*player.viewpoints)
                                              : std::span<const EntityId>(&player.entity, 1);
    look_around(viewpoints, game_.view_radius(player), viewer.region);
    take_ranges(viewer.region);
    if (far_cells_) {
      // Its own entity is always near, since a client predicts from that.
      look_around(viewpoints, game_.near_radius(), viewer.near_region);
      look_around({&player.entity, 1}, 0, viewer.near_region);
      take_ranges(viewer.near_region);
    }
  }
  excerpts_.grant_player(view.grants, id, player.teams);
}

void GameReplication::look_around(std::span<const EntityId> viewpoints, double radius,
                                  const Region& last) {
  const Grid& grid = game_.visibility_rules().grid.value();
  for (const EntityId viewpoint : viewpoints) {
    const auto at = replicator_.placement().visibility().position(viewpoint);
    const std::size_t place = ranges_.size();
    const CellRange before = place < last.ranges().size() ? last.ranges()[place] : CellRange();
    ranges_.push_back(at ? grid.cells_around(*at, radius, before) : CellRange());
  }
}

void GameReplication::take_ranges(Region& region) {
  if (!std::ranges::equal(ranges_, region.ranges())) region = Region(ranges_);
  ranges_.clear();
}

const GameReplication::View* GameReplication::view_of(PlayerId player) const {
  const auto found = view_index_.find(player);
  return found == view_index_.end() ? nullptr : found->second;
}

std::string GameReplication::delta_frames(const Subscription& groups, Format format,
                                          std::string_view before) {
  if (!before.empty()) frames_.push(before);
  writer_.write_to(frames_, format);
  groups.held().write_delta({game_.room().tick()}, sections_, writer_);
  for (const std::string& field : events_.fields()) writer_.add_fields(field);
  writer_.finish();
  return frames_.take();
}

void GameReplication::Tick::write_snapshot(TickWriter& out) {
  groups().write_snapshot({tick(), view_.viewer.sees_all}, whole_.sections_, out);
  write_events(out);
}

void GameReplication::Tick::write_delta(TickWriter& out, bool) {
  groups().write_delta({tick()}, whole_.sections_, out);
  write_events(out);
}

void GameReplication::Tick::hold_events(HeldEvents& events) const {
  for (const std::uint32_t number : whole_.events_.seen_by(view_.viewer)) {
    events.add(tick(), whole_.events_.fields()[number]);
  }
}

void GameReplication::Tick::write_events(TickWriter& out) const {
  for (const std::uint32_t number : whole_.events_.seen_by(view_.viewer)) {
    out.add_fields(whole_.events_.fields()[number]);
  }
}

}  // namespace tickwire::detail
