#include "replication/send/subscription.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <tuple>

namespace tickwire::detail {
namespace {

// Past this, encoding would hold up the tick for more than about a millisecond.
constexpr std::size_t inline_snapshot_weight = std::size_t{128} << 10U;

}  // namespace

void Subscription::update(const Channels& channels, const Viewer& viewer) {
  if (!begin_tick(channels.version(), viewer, {})) return;
  std::vector<Channel*> seen;
  channels.seen_by(viewer, seen);
  take(std::move(seen));
}

void Subscription::update(const Channels& channels, const Viewer& viewer, const Channels& excerpts,
                          std::span<const Member> granted) {
  if (!numbers_) numbers_.emplace();
  if (!begin_tick(channels.version() + excerpts.version(), viewer, granted)) return;
  std::vector<Channel*> seen;
  Viewer part{.members = {everyone}, .ranges = viewer.ranges, .everywhere = viewer.sees_all};
  channels.seen_by(part, seen);
  part.members = granted_;
  excerpts.seen_by(part, seen);
  take(std::move(seen));
}

bool Subscription::begin_tick(std::uint64_t version, const Viewer& viewer,
                              std::span<const Member> granted) {
  if (before_) {
    before_.reset();
    for (Held& held : held_) held.added = false;
    for (const Farewell& farewell : farewells_) numbers_.value().give_back(farewell.number);
    dropped_.clear();
    closed_.clear();
    farewells_.clear();
  }
  if (version_ == version && viewer_ == viewer && std::ranges::equal(granted_, granted))
    return false;
  version_ = version;
  viewer_ = viewer;
  granted_.assign(granted.begin(), granted.end());
  return true;
}

void Subscription::let_go(const Held& held) {
  const Channel* channel = held.owner->find(held.id);
  const bool open = channel != nullptr && channel->serial == held.serial;
  std::vector<Occupant> destroyed;
  for (std::size_t i = 0; open && i < channel->destroyed_from.size(); ++i) {
    if (viewer_.sees(*channel->destroyed_from[i])) destroyed.push_back(channel->destroyed[i]);
  }
  if (!destroyed.empty()) return farewells_.push_back({held.number, channel, std::move(destroyed)});
  (open ? dropped_ : closed_).push_back(held.number);
  if (numbers_) numbers_->give_back(held.number);
}

void Subscription::take(std::vector<Channel*> channels) {
  std::vector<Serial> serials(channels.size());
  std::ranges::transform(channels, serials.begin(), &Channel::serial);
  std::ranges::sort(serials);
  if (serials == serials_) return;
  const std::vector<Serial>& before = before_.emplace(std::exchange(serials_, std::move(serials)));

  std::erase_if(held_, [&](const Held& held) {
    const bool stays = std::ranges::binary_search(serials_, held.serial);
    if (!stays) let_go(held);
    return !stays;
  });
  std::erase_if(channels, [&](const Channel* channel) {
    return std::ranges::binary_search(before, channel->serial);
  });
  if (numbers_) {
    std::ranges::sort(channels, {}, [&](const Channel* channel) {
      const GroupKey& key = channel->key;
      const auto grant = std::ranges::find(granted_, key.audience.front()) - granted_.begin();
      return std::tuple(!key.is_public(), grant, key.layer, key.cell.y, key.cell.x);
    });
  }
  for (Channel* channel : channels) {
    const GroupId id = channel->group.id();
    held_.push_back({numbers_ ? numbers_->take(channel->key.layer) : id, channel, channel->owner,
                     id, channel->serial, true});
  }
  std::ranges::sort(held_, {},
                    [](const Held& held) { return std::pair(held.number % 2, held.number); });
}

NumberedGroups Subscription::groups() const {
  NumberedGroups groups;
  groups.reserve(held_.size());
  for (const Held& held : held_) groups.push_back({held.number, &held.channel->group});
  return groups;
}

std::vector<GroupId> Subscription::added() const {
  std::vector<GroupId> numbers;
  if (!before_) return numbers;
  for (const Held& held : held_) {
    if (held.added) numbers.push_back(held.number);
  }
  return numbers;
}

void Subscription::write_delta(std::uint64_t tick, SectionCache& cache, TickWriter& out) const {
  out.begin_delta(tick, dropped_);
  for (const auto& [number, channel, destroyed] : farewells_) {
    out.add(number, cache.farewell(*channel, out.format(), destroyed));
  }
  write_state(false, cache, out);
}

void Subscription::write_snapshot(const SnapshotHead& head, SectionCache& cache,
                                  TickWriter& out) const {
  out.begin_snapshot(head);
  write_state(true, cache, out);
}

void Subscription::write_state(bool snapshot, SectionCache& cache, TickWriter& out) const {
  const Format format = out.format();
  const SectionCache::Held had = snapshot ? SectionCache::Held() : before_ ? *before_ : serials_;
  const auto lack_of = [&](const Held& held) {
    return snapshot || (held.added && !held.channel->is_new) ? Lack::whole : Lack::delta;
  };
  std::size_t weight = 0;
  for (auto held = held_.begin(); (snapshot || before_) && held != held_.end(); ++held) {
    if (lack_of(*held) == Lack::whole) weight += held->channel->group.weight();
  }

  // A compact tick says first who comes and goes in all groups, and then what changes.
  boost::container::small_vector<std::pair<GroupId, const Sections*>, 32> waiting;
  const auto add_values = [&](GroupId number, const Sections& values) {
    if (format != Format::compact) return out.add(number, values);
    if (!values.empty()) waiting.emplace_back(number, &values);
  };
  NumberedGroups large;
  for (const Held& held : held_) {
    Channel& channel = *held.channel;
    const Lack lack = lack_of(held);
    if (lack == Lack::whole && weight > inline_snapshot_weight &&
        !cache.has_moves(channel, lack, format, had)) {
      large.push_back({held.number, &channel.group});
      continue;
    }
    if (lack == Lack::whole || channel.has_turnover) {
      const Turnover& turnover = cache.turnover(channel, lack, format, had);
      out.add(held.number, turnover.entities);
      add_values(held.number, turnover.values);
    }
    if (lack == Lack::delta) add_values(held.number, channel.delta[format]);
  }
  if (!large.empty()) out.add_pieces(cache.large(format, std::move(large)));
  for (const auto& [number, values] : waiting) out.add(number, *values);
}

}  // namespace tickwire::detail
