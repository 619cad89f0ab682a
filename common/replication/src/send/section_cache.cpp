#include "replication/send/section_cache.hpp"

#include <algorithm>

#include "replication/send/channels.hpp"

namespace tickwire::detail {
namespace {

Turnovers& turnovers_of(Channel& channel, Lack lack) {
  return lack == Lack::whole ? channel.whole_turnovers : channel.delta_turnovers;
}

std::vector<Slot> arriving_in(const Channel& channel, Lack lack) {
  if (lack == Lack::whole) return channel.group.occupied();
  std::vector<Slot> slots = channel.entered;
  std::ranges::sort(slots);
  return slots;
}

std::vector<Occupant> by_slot(std::vector<Occupant> occupants) {
  std::ranges::sort(occupants, {}, &Occupant::slot);
  return occupants;
}

// Appends what makes the entity in `old_slot` of `old` equal to that in `slot` of `group`.
void list_changes(const Group& old, Slot old_slot, const Group& group, Slot slot,
                  std::vector<PartChange>& changes) {
  old.for_each_part(old_slot, [&](const Part& part) {
    if (!group.has(slot, part)) changes.push_back({slot, part, {}});
  });
  const auto row_of = [](const Group& of, Slot at, const Part& part) {
    const Table* table = part.kind() == Part::Kind::component ? of.find_table(part) : nullptr;
    return table != nullptr ? std::span(table->row(at), 2 * table->lanes())
                            : std::span<const std::int64_t>();
  };
  group.for_each_part(slot, [&](const Part& part) {
    if (!old.has(old_slot, part)) return changes.push_back({slot, part, {}});
    const std::span<const std::int64_t> row = row_of(old, old_slot, part);
    const std::string_view bytes = old.kept_bytes(old_slot, part);
    if (std::ranges::equal(row, row_of(group, slot, part)) &&
        bytes == group.kept_bytes(slot, part)) {
      return;
    }
    changes.push_back(
        {slot, part, PartChange::Before{{row.begin(), row.end()}, std::string(bytes)}});
  });
}

}  // namespace

SectionCache::SectionCache(const Departures& departures, Executor executor,
                           std::span<std::uint64_t> tally)
    : departures_(departures), executor_(std::move(executor)) {
  for (const Format format : all_formats) {
    delta_writers_[format] = SectionWriter::make(format, tally);
    whole_writers_[format] = SectionWriter::make(format);
  }
}

Serials SectionCache::origins_among(Channel& channel, Lack lack, Format format, Held held) const {
  if (format != Format::compact || held.empty() || departures_.empty()) return {};
  if (lack == Lack::delta && channel.entered.empty()) return {};
  std::optional<std::vector<Serial>>& origins = turnovers_of(channel, lack).origins;
  if (!origins) {
    channel.owner->activate(channel);
    origins.emplace();
    for (const Slot slot : arriving_in(channel, lack)) {
      for (const auto& copy : departures_.copies_of(channel.group.ids()[slot], channel.key.layer)) {
        origins->push_back(copy.origin->serial);
      }
    }
    std::ranges::sort(*origins);
    origins->erase(std::unique(origins->begin(), origins->end()), origins->end());
  }
  Serials found;
  for (const Serial origin : *origins) {
    // Most readers hold a few channels, and a search's branches would cost more than a look at all.
    constexpr std::size_t few = 32;
    if (held.size() <= few ? std::ranges::count(held, origin) != 0
                           : std::ranges::binary_search(held, origin)) {
      found.push_back(origin);
    }
  }
  return found;
}

const Turnover& SectionCache::turnover(Channel& channel, Lack lack, Format format, Held held,
                                       Deaths deaths) {
  Serials origins = origins_among(channel, lack, format, held);
  std::vector<Slot> dead;
  if (lack == Lack::delta && !deaths.empty()) {
    for (const Occupant& gone : channel.departed) {
      if (std::ranges::binary_search(deaths, gone.id)) dead.push_back(gone.slot);
    }
    std::ranges::sort(dead);
  }
  std::list<Turnover>& made = turnovers_of(channel, lack).made;
  for (const Turnover& turnover : made) {
    if (turnover.format == format && turnover.origins == origins && turnover.dead == dead) {
      return turnover;
    }
  }
  channel.owner->activate(channel);
  write_turnover(channel, lack,
                 made.emplace_back(Turnover{format, std::move(origins), std::move(dead)}));
  return made.back();
}

void SectionCache::write_turnover(const Channel& channel, Lack lack, Turnover& turnover) {
  const Group& group = channel.group;
  std::vector<Slot> entered = arriving_in(channel, lack);
  std::vector<Occupant> moved;
  std::vector<PartChange> changes;
  const auto moves = [&](Slot slot) {
    const EntityId id = group.ids()[slot];
    for (const auto& copy : departures_.copies_of(id, channel.key.layer)) {
      if (!std::ranges::binary_search(turnover.origins, copy.origin->serial)) continue;
      moved.push_back({slot, id});
      list_changes(departures_.group(), copy.slot, group, slot, changes);
      return true;
    }
    return false;
  };
  if (!turnover.origins.empty()) std::erase_if(entered, moves);

  SectionWriter& out = *(lack == Lack::whole ? whole_writers_ : delta_writers_)[turnover.format];
  if (lack == Lack::delta) {
    std::vector<Occupant> destroyed = channel.destroyed;
    std::vector<Occupant> departed;
    for (const Occupant& gone : channel.departed) {
      (std::ranges::binary_search(turnover.dead, gone.slot) ? destroyed : departed).push_back(gone);
    }
    out.destroyed(by_slot(std::move(destroyed)));
    out.departed(by_slot(std::move(departed)));
  }
  out.moved(moved);
  out.entered(group, entered);
  out.finish(turnover.entities);
  out.changed(group, changes);
  if (lack == Lack::whole && group.size() != 0) out.checksum(group.checksum());
  out.finish(turnover.values);
}

Sections SectionCache::farewell(const Channel& channel, Format format,
                                std::vector<Occupant> destroyed) {
  destroyed = by_slot(std::move(destroyed));
  std::vector<Occupant> others = channel.departed;
  others.insert(others.end(), channel.destroyed.begin(), channel.destroyed.end());
  const std::vector<Slot> entered = arriving_in(channel, Lack::delta);
  for (const Slot slot : channel.group.occupied()) {
    if (!std::ranges::binary_search(entered, slot))
      others.push_back({slot, channel.group.ids()[slot]});
  }
  std::erase_if(others, [&](const Occupant& other) {
    return std::ranges::binary_search(destroyed, other.slot, {}, &Occupant::slot);
  });
  SectionWriter& out = *whole_writers_[format];
  out.destroyed(destroyed);
  out.departed(by_slot(std::move(others)));
  Sections sections;
  out.finish(sections);
  return sections;
}

const Sections& SectionCache::succession(Channel& channel, const Channel& successor,
                                         std::optional<int> shift) {
  for (const Succession& made : channel.successions) {
    if (made.successor == &successor && made.shift == shift) return made.edits;
  }
  channel.owner->activate(channel);
  SectionWriter& out = *whole_writers_[Format::compact];
  if (shift) {
    out.restepped(channel.group, successor.group, *shift);
  } else {
    std::vector<PartChange> changes;
    for (const Slot slot : successor.group.occupied()) {
      list_changes(channel.group, slot, successor.group, slot, changes);
    }
    out.changed(successor.group, changes);
  }
  Sections& edits = channel.successions.emplace_back(Succession{&successor, shift}).edits;
  out.finish(edits);
  return edits;
}

void SectionCache::encode_large(Format format, NumberedGroups groups) {
  std::erase_if(groups,
                [&](NumberedGroup group) { return large_.contains(key_of(format, group)); });
  if (groups.empty()) return;
  const auto encoded = encode_later(format, groups, executor_);
  for (std::size_t i = 0; i < groups.size(); ++i) large_[key_of(format, groups[i])] = encoded[i];
}

std::shared_ptr<const SharedFrames> SectionCache::large(Format format, NumberedGroup group) const {
  const auto found = large_.find(key_of(format, group));
  return found != large_.end() ? found->second : nullptr;
}

}  // namespace tickwire::detail
