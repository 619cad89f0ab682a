#include "game/past.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "replication/state/sampling.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {
namespace {

// FNV-1a, which is the same in every build: saves keep it.
std::uint64_t digest_of_relations(const LocalSchema& schema, ConstEntity entity) {
  std::uint64_t digest = 0;
  if (!Access::has_edges(entity.registry(), entity)) return digest;
  for (const auto& [tag, target] : entity.relations()) {
    if (schema.server_only_relation(tag)) continue;
    for (const char letter : tag.to_string() + std::to_string(target.value())) {
      digest = (digest ^ static_cast<unsigned char>(letter)) * 0x100'0000'01B3;
    }
  }
  return digest;
}

const Viewer* viewer_in(const Past::Frame& frame, PlayerId player) {
  const auto found =
      std::ranges::lower_bound(frame.viewers, player, {}, &std::pair<PlayerId, Viewer>::first);
  return found != frame.viewers.end() && found->first == player ? &found->second : nullptr;
}

}  // namespace

Past::Past(const LocalSchema& client, const LocalSchema& all, const ComponentType& type,
           double tick_rate, double limit_seconds)
    : schema_(all),
      type_(schema_.require(TypeKind::component, type)),
      layer_(all.owner_only(type, {}) && !all.server_only(type, {}) ? Layer::owner : Layer::main),
      tick_rate_(tick_rate),
      limit_(static_cast<std::uint64_t>(std::max(1.0, std::round(limit_seconds * tick_rate)))) {
  const LocalType* sent = client.find(TypeKind::component, type);
  if (sent == nullptr) return;
  rounding_.emplace(Encoder(client, sent->number),
                    Decoder(client.wire(), sent->number, client, sent->number));
  period_ = std::min(sampling_period(client.wire().types()[sent->number].rate, tick_rate),
                     longest_drawn_period);
}

void Past::restore(std::uint64_t tick, std::deque<Frame> frames) {
  last_tick_ = tick;
  frames_ = std::move(frames);
}

void Past::capture(std::uint64_t tick, const Registry& registry, const Sights& sights) {
  far_period_ = std::min(sights.far_period, longest_drawn_period);
  // A save has brought this tick as its players saw it.
  if (std::exchange(last_tick_, tick) == tick && !frames_.empty()) return;
  // The oldest lends its memory to the newest.
  Frame frame;
  for (; frames_.size() >= limit_ + 2 * (period_ - 1) + far_period_; frames_.pop_front()) {
    frame = std::move(frames_.front());
  }
  frame.groups.clear();
  frame.entries.clear();
  frame.viewers.resize(sights.viewers.size());
  for (std::size_t i = 0; i < frame.viewers.size(); ++i) {
    frame.viewers[i].first = sights.viewers[i].first;
    frame.viewers[i].second = *sights.viewers[i].second;
  }

  boost::unordered_flat_map<const GroupKey*, std::uint32_t> groups;
  const Pool* pool = Access::find_pool(registry, type());
  for (std::uint32_t position = 0; pool != nullptr && position < pool->size(); ++position) {
    const EntityId id = Access::id_at(registry, pool->entities()[position]);
    const GroupKey* key = sights.group_of(id, layer_);
    if (key == nullptr) continue;
    const auto [group, is_new] = groups.try_emplace(key, static_cast<std::uint32_t>(groups.size()));
    if (is_new) frame.groups.push_back(*key);
    const auto value = static_cast<std::uint32_t>(frame.entries.size());
    if (value == frame.values.size()) frame.values.emplace_back(type());
    type_.info->assign(frame.values[value].get(), pool->at(position));
    frame.entries.push_back(
        {id, group->second, value, digest_of_relations(schema_, registry.get(id))});
  }
  std::ranges::sort(frame.entries, {}, &Entry::id);
  frames_.push_back(std::move(frame));
}

const Past::Frame& Past::frame_at(std::uint64_t tick) const {
  return frames_[std::clamp(tick, first_tick(), last_tick_) - first_tick()];
}

const Past::Entry* Past::seen_in(const Frame& frame, PlayerId player, EntityId id) {
  const auto found = std::ranges::lower_bound(frame.entries, id, {}, &Entry::id);
  if (found == frame.entries.end() || found->id != id) return nullptr;
  const Viewer* viewer = viewer_in(frame, player);
  return viewer != nullptr && viewer->sees(frame.groups[found->group]) ? &*found : nullptr;
}

Past::Samples Past::samples_at(const ViewTime& seen, std::uint64_t far_period) const {
  const std::uint64_t stride = seen.stride;
  const auto before = [&](std::uint64_t tick) { return tick - std::min(stride, tick); };
  if (period_ == 1 && far_period == 1) return {before(seen.tick), seen.tick, seen.time()};
  const double time = seen.time() - static_cast<double>(period_ - 1);
  const auto sample = [&](std::uint64_t tick) {
    return last_sample(last_sample(tick, far_period), period_);
  };
  const auto is_later = [&](std::uint64_t tick) {
    return static_cast<double>(sample(tick)) > time;
  };
  // Among the ticks that the client got, the first with a sample that is later than that time.
  std::uint64_t tick = seen.tick;
  while (tick > 0 && is_later(before(tick))) tick = before(tick);
  const std::uint64_t newest = std::min(seen.tick + seen.later, last_tick_);
  while (!is_later(tick) && tick + stride <= newest) tick += stride;
  return {sample(is_later(tick) ? before(tick) : tick), sample(tick), time};
}

ErasedObject Past::as_sent(const Frame& frame, const Entry& entry) const {
  ErasedObject value(type(), frame.values[entry.value].get());
  if (!rounding_) return value;
  std::string bytes;
  rounding_->first.encode(value.get(), bytes);
  rounding_->second.decode(bytes, value.get());
  return value;
}

ErasedObject Past::draw(PlayerId player, const ViewTime& seen, const Entry& entry,
                        Samples samples) const {
  // As on a client, nothing glides to or from a tick in which it was unseen or related otherwise.
  const auto entry_at = [&](std::uint64_t tick) {
    const Entry* found = seen_in(frame_at(tick), player, entry.id);
    return found != nullptr && found->relations == entry.relations ? found : nullptr;
  };
  const auto value_at = [&](std::uint64_t tick) {
    const Entry* found = entry_at(tick);
    return found != nullptr ? std::optional(as_sent(frame_at(tick), *found)) : std::nullopt;
  };
  auto& [first, last, time] = samples;
  // One that came into view since the first sample starts from the value that it came with.
  std::uint64_t since = seen.shown_tick();
  while (since > first && since >= seen.stride && entry_at(since - seen.stride) != nullptr) {
    since -= seen.stride;
  }
  first = std::max(first, since);
  std::optional<ErasedObject> from = value_at(first);
  std::optional<ErasedObject> to = last > first ? value_at(last) : std::nullopt;
  if (!to || !from) return from ? std::move(*from) : as_sent(frame_at(seen.shown_tick()), entry);

  ErasedObject drawn(type());
  const auto ticks = static_cast<double>(last - first);
  const double fraction = (time - static_cast<double>(first)) / ticks;
  const auto earlier =
      fraction > 1 ? value_at(first - std::min(first, last - first)) : std::nullopt;
  if (earlier) {
    extrapolate(*type_.info, type_.motions, {earlier->get(), from->get(), to->get()}, fraction - 1,
                drawn.get(), ticks);
  } else {
    blend(*type_.info, type_.motions, from->get(), to->get(), fraction, drawn.get(), ticks);
  }
  return drawn;
}

void Past::visit(PlayerId player, std::optional<ViewTime> seen, std::optional<EntityId> only,
                 const std::function<void(EntityId, const void*)>& fn) const {
  if (frames_.empty()) return;
  const std::uint64_t earliest = last_tick_ + 1 - std::min<std::uint64_t>(limit_, frames_.size());
  const ViewTime time =
      seen.value_or(ViewTime{last_tick_}).within(earliest, last_tick_, tick_rate_);
  const Frame& shown = frame_at(time.shown_tick());
  const Viewer* viewer = viewer_in(shown, player);
  if (viewer == nullptr) return;
  const Samples nearby = samples_at(time, 1);
  const Samples distant = samples_at(time, far_period_);
  std::span<const Entry> entries = shown.entries;
  if (only) entries = std::ranges::equal_range(entries, *only, {}, &Entry::id);
  for (const Entry& entry : entries) {
    const GroupKey& group = shown.groups[entry.group];
    if (!viewer->sees(group)) continue;
    fn(entry.id, draw(player, time, entry, viewer->is_near(group.cell) ? nearby : distant).get());
  }
}

}  // namespace tickwire::detail
