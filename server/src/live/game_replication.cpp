#include "live/game_replication.hpp"

namespace tickwire::detail {

GameReplication::GameReplication(Game& game, std::uint32_t checksum_interval,
                                 const Executor& executor)
    : game_(game),
      replicator_(
          game.room().registry(), game.client_types(),
          {game.visibility_rules(), checksum_interval, game.room().tick(), game.tick_rate()}),
      sections_(replicator_.departures(), executor, replicator_.component_bits()),
      strides_(replicator_.schema(), executor, checksum_interval, game.room().tick()),
      tick_time_(1 / game.tick_rate()) {
  if (const std::uint64_t period = game.far_period(); period > 1) {
    far_cells_.emplace(replicator_.schema(), replicator_.departures(), period, checksum_interval);
  }
  excerpts_.begin_tick();
  update_views({});
}

void GameReplication::update(Demand demand, bool watched) {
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

void GameReplication::update_views(const Demand& demand) {
  auto next = views_.begin();
  for (const auto& [id, player] : game_.players()) {
    if (next == views_.end() || next->first != id) {
      next = views_.try_emplace(next, id);
      view_index_[id] = &next->second;
    }
    look(id, player, (next++)->second);
  }
  excerpts_.update(demand.clients);
  if (far_cells_) {
    far_cells_->update(replicator_.tick(), demand.last, channels(), excerpts_.channels(),
                       demand.clients);
  }
  for (auto& [id, view] : views_) subscribe(view);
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
    viewer.ranges.resize(viewpoints.size());
    look_around(viewpoints, game_.view_radius(player), viewer.ranges);
    if (far_cells_) {
      // Its own entity is always near, since a client predicts from that.
      viewer.near.resize(viewpoints.size() + 1);
      look_around(viewpoints, game_.near_radius(), viewer.near);
      look_around({&player.entity, 1}, 0, std::span(viewer.near).last(1));
    }
  }
  excerpts_.grant_player(view.grants, id, player.teams);
}

void GameReplication::look_around(std::span<const EntityId> viewpoints, double radius,
                                  std::span<CellRange> ranges) const {
  const Grid& grid = game_.visibility_rules().grid.value();
  for (std::size_t i = 0; i < viewpoints.size(); ++i) {
    const auto at = replicator_.placement().visibility().position(viewpoints[i]);
    ranges[i] = at ? grid.cells_around(*at, radius, ranges[i]) : CellRange();
  }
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
  for (const Event& event : events_) writer_.add_fields(event.field);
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
  for (const Event& event : whole_.events_) {
    if (view_.viewer.sees(event.audience)) events.add(tick(), event.field);
  }
}

void GameReplication::Tick::write_events(TickWriter& out) const {
  for (const Event& event : whole_.events_) {
    if (view_.viewer.sees(event.audience)) out.add_fields(event.field);
  }
}

}  // namespace tickwire::detail
