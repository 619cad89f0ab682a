#include "replication/send/held_groups.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace tickwire::detail {
namespace {

// Past this, encoding would hold up the tick for more than about a millisecond.
constexpr std::size_t inline_snapshot_weight = std::size_t{128} << 10U;
// A lighter group is cheaper to encode than to copy and to give frames of its own.
constexpr std::size_t inline_group_weight = std::size_t{4} << 10U;

std::pair<GroupId, GroupId> rank_of(GroupId number) { return {number % 2, number}; }
std::pair<GroupId, GroupId> rank_of_held(const HeldGroups::Held& held) {
  return rank_of(held.number);
}

// Only the compact format can change the steps of a row, so the others get a successor whole.
bool starts_afresh(const HeldGroups::Held& held, Format format) {
  return held.predecessor != nullptr && format != Format::compact;
}

}  // namespace

void HeldGroups::begin_tick() {
  if (!std::exchange(changed_, false)) return;
  had_.clear();
  for (Held& held : held_) {
    held.added = false;
    held.predecessor = nullptr;
    had_.push_back(held.channel.serial());
  }
  std::ranges::sort(had_);
  dropped_.clear();
  closed_.clear();
  farewells_.clear();
}

void HeldGroups::let_go(GroupId number, const Channel* open, std::vector<Occupant> destroyed) {
  changed_ = true;
  if (!destroyed.empty()) return farewells_.push_back({number, open, std::move(destroyed)});
  (open != nullptr ? dropped_ : closed_).push_back(number);
}

void HeldGroups::add(GroupId number, ChannelRef channel, ChannelRef original) {
  changed_ = true;
  held_.push_back({number, channel, original});
}

void HeldGroups::sort() { std::ranges::sort(held_, {}, rank_of_held); }

void HeldGroups::change_over(Held& held, Channel& successor) {
  changed_ = true;
  held.predecessor = &*std::exchange(held.channel, ChannelRef(successor));
}

const HeldGroups::Held* HeldGroups::find(GroupId number) const {
  const auto found = std::ranges::lower_bound(held_, rank_of(number), {}, rank_of_held);
  return found != held_.end() && found->number == number ? &*found : nullptr;
}

NumberedGroups HeldGroups::groups() const {
  NumberedGroups groups;
  groups.reserve(held_.size());
  for (const Held& held : held_) groups.push_back({held.number, &held.channel->group});
  return groups;
}

std::vector<GroupId> HeldGroups::added() const {
  std::vector<GroupId> numbers;
  if (!changed_) return numbers;
  for (const Held& held : held_) {
    if (held.added) numbers.push_back(held.number);
  }
  return numbers;
}

void HeldGroups::list_deaths(std::vector<EntityId>& deaths) const {
  const auto list = [&](GroupId number, std::span<const Occupant> destroyed) {
    if (layer_of(number) != Layer::main) return;
    for (const Occupant& dead : destroyed) deaths.push_back(dead.id);
  };
  for (const Held& held : held_) {
    if (!held.added) list(held.number, held.teller().destroyed);
  }
  for (const Farewell& farewell : farewells_) list(farewell.number, farewell.destroyed);
}

std::size_t HeldGroups::snapshot_cost(const SectionCache& cache, Format format) const {
  std::size_t cost = 0;
  for (const NumberedGroup group : groups())
    cost += cache.large(format, group) ? 0 : group.group->weight();
  return cost;
}

void HeldGroups::write_delta(const DeltaHead& head, SectionCache& cache, TickWriter& out,
                             SectionCache::Deaths deaths) const {
  const Format format = out.format();
  out.begin_delta(head, dropped_);
  for (const auto& [number, channel, destroyed] : farewells_) {
    out.add(number, cache.farewell(*channel, format, destroyed));
  }
  for (auto held = held_.begin(); changed_ && held != held_.end(); ++held) {
    if (!starts_afresh(*held, format)) continue;
    out.add(held->number, cache.farewell(*held->predecessor, format, held->predecessor->destroyed));
  }
  write_state(false, cache, out, deaths);
}

void HeldGroups::write_snapshot(const SnapshotHead& head, SectionCache& cache,
                                TickWriter& out) const {
  out.begin_snapshot(head);
  write_state(true, cache, out, {});
}

void HeldGroups::write_state(bool snapshot, SectionCache& cache, TickWriter& out,
                             SectionCache::Deaths deaths) const {
  const Format format = out.format();
  const SectionCache::Held had = snapshot ? SectionCache::Held() : had_;
  const auto lack_of = [&](const Held& held) {
    const bool whole =
        snapshot || (held.added && !held.channel->is_new) || starts_afresh(held, format);
    return whole ? Lack::whole : Lack::delta;
  };
  std::size_t weight = 0;
  for (auto held = held_.begin(); (snapshot || changed_) && held != held_.end(); ++held) {
    if (lack_of(*held) == Lack::whole) weight += held->channel->group.weight();
  }

  // A compact tick says first who comes and goes in all groups, and then what changes.
  boost::container::small_vector<std::pair<GroupId, const Sections*>, 32> waiting;
  const auto add_values = [&](GroupId number, const Sections& values) {
    if (format != Format::compact) return out.add(number, values);
    if (values.empty()) return;
    fetch_early(values.bytes.data());
    waiting.emplace_back(number, &values);
  };
  NumberedGroups large;
  boost::container::small_vector<GroupId, 32> far_groups;
  for (const Held& held : held_) {
    const Lack lack = lack_of(held);
    Channel& channel = lack == Lack::whole ? *held.channel : held.teller();
    if (channel.is_far && !snapshot &&
        (lack == Lack::whole || channel.has_turnover || !channel.delta[format].empty())) {
      far_groups.push_back(held.number);
    }
    if (lack == Lack::whole && weight > inline_snapshot_weight &&
        channel.group.weight() > inline_group_weight &&
        !cache.has_moves(channel, lack, format, had)) {
      large.push_back({held.number, &channel.group});
      continue;
    }
    if (lack == Lack::whole || channel.has_turnover) {
      const Turnover& turnover = cache.turnover(channel, lack, format, had, deaths);
      out.add(held.number, turnover.entities);
      add_values(held.number, turnover.values);
    }
    if (lack == Lack::whole) continue;
    add_values(held.number, channel.delta[format]);
    if (held.predecessor != nullptr)
      add_values(held.number, cache.succession(channel, *held.channel));
  }
  if (!large.empty()) cache.encode_large(format, large);
  for (const NumberedGroup group : large) out.add_pieces(group.number, cache.large(format, group));
  for (const auto& [number, values] : waiting) out.add(number, *values);
  if (!far_groups.empty()) out.add_far_groups({far_groups.data(), far_groups.size()});
}

}  // namespace tickwire::detail
