#include "replication/thin/baselines.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tickwire::detail {
namespace {

EntityId occupant_of(const Group& group, Slot slot) {
  return slot < group.ids().size() ? group.ids()[slot] : EntityId();
}

}  // namespace

class Baselines::SameSlotRows final : public RowSource {
 public:
  explicit SameSlotRows(std::span<const Progress> progress) : progress_(progress) {}

  void read(const Channel& baseline, const Table& table, std::span<const Slot> slots,
            std::int64_t* lanes) const override {
    std::array<const std::int64_t*, batch_rows> rows;
    original_of(baseline).find_table(table.part())->find_rows(slots, rows.data());
    with_lane_count(table.lanes(), [&](auto count) {
      for (std::size_t i = 0; i < slots.size(); ++i) {
        for (std::size_t lane = 0; lane < count; ++lane) *lanes++ = rows[i][lane];
      }
    });
  }
  std::string_view rest(const Channel& baseline, const Table& table, Slot slot,
                        std::string&) const override {
    return original_of(baseline).kept_bytes(slot, table.part());
  }

 private:
  const Group& original_of(const Channel& baseline) const {
    return progress_[baseline.group.id()].original->group;
  }

  std::span<const Progress> progress_;
};

void Baselines::begin_round(bool keeps_all) {
  for (std::size_t id = 0; !keeps_all && id < channels_.all().size(); ++id) {
    Channel* baseline = channels_.all()[id].get();
    if (baseline == nullptr || progress_[id].original != nullptr) continue;
    baseline->abandoned = true;
    channels_.activate(*baseline);
  }
  for (const Channel* baseline : followed_) progress_of(*baseline).original = nullptr;
  followed_.clear();
  caught_up_ = 0;
  channels_.begin_tick();
}

Channel& Baselines::open(const GroupKey& key) {
  Channel& baseline = channels_.open(key);
  channels_.activate(baseline);
  baseline.slots.reset();
  progress_.resize(channels_.all().size());
  progress_of(baseline) = {};
  return baseline;
}

Channel& Baselines::follow(const GroupKey& key, Channel& original) {
  Channel* found = channels_.find(key);
  Channel& baseline = found != nullptr ? *found : open(key);
  follow(baseline, original);
  return baseline;
}

void Baselines::follow(Channel& baseline, Channel& original) {
  if (std::exchange(progress_of(baseline).original, &original) == nullptr) {
    followed_.push_back(&baseline);
  }
}

Channel& Baselines::seed(const GroupKey& key, const Channel& like, int shift) {
  if (Channel* found = channels_.find(key)) return *found;
  Channel& baseline = open(key);
  baseline.group = Group(baseline.group.id(), like.group);
  for (Table& table : baseline.group.tables()) table.shift_steps(shift);
  baseline.is_new = false;
  return baseline;
}

// All leavers go first, so that an entity which comes from another baseline finds its old self.
void Baselines::catch_up(const Round& round) {
  if (caught_up_ == followed_.size()) return;
  const auto behind = std::span(followed_).subspan(std::exchange(caught_up_, followed_.size()));
  for (Channel* baseline : behind) release_leavers(*baseline, round.tells_deaths);
  for (Channel* baseline : behind) {
    Progress& progress = progress_of(*baseline);
    Channel& original = *progress.original;
    const bool known = std::exchange(progress.serial, original.serial) == original.serial;
    if (!original.history) {
      const std::size_t types = original.group.schema().types().size();
      original.history = Channel::History{.values = std::vector<ChangeStamps>(types)};
    }
    progress.shapes = original.history->version;
    if (!known) {
      progress.values = original.history->version;
      for (Table& table : baseline->group.tables()) table.mark_all();
      channels_.activate(*baseline);
    }
    match_shapes(*baseline);
    if (round.takes_values) mark_values(*baseline);
    baseline->is_far = original.is_far || baseline->key.has(from_afar);
    if (!baseline->active) continue;
    encoder_.add(*baseline,
                 {round.formats, baseline->checksum_due(round.number, round.checksum_interval)});
  }
  encoder_.encode(SameSlotRows(progress_), workers_);
}

void Baselines::release_leavers(Channel& baseline, bool tells_deaths) {
  Progress& progress = progress_of(baseline);
  const Channel& original = *progress.original;
  progress.reshaped.clear();
  if (progress.serial == original.serial) {
    const Channel::History& history = original.history.value();
    history.shapes.each_since(progress.shapes, history.version,
                              [&](Slot slot) { progress.reshaped.push_back(slot); });
  } else {
    progress.reshaped.resize(std::max(baseline.group.ids().size(), original.group.ids().size()));
    std::iota(progress.reshaped.begin(), progress.reshaped.end(), Slot{0});
  }
  if (tells_deaths) {
    for (const Occupant& dead : original.destroyed) channels_.release(baseline, dead.slot, true);
    baseline.destroyed_from = original.destroyed_from;
  }
  for (const Slot slot : progress.reshaped) {
    const EntityId own = occupant_of(baseline.group, slot);
    if (own && own != occupant_of(original.group, slot)) channels_.release(baseline, slot, false);
  }
}

void Baselines::match_shapes(Channel& baseline) {
  Progress& progress = progress_of(baseline);
  const Group& original = progress.original->group;
  for (const Slot slot : progress.reshaped) {
    if (occupant_of(baseline.group, slot)) {
      channels_.activate(baseline);
      baseline.match_parts(slot, {&original, slot}, false);
    } else if (occupant_of(original, slot)) {
      admit(baseline, slot);
    }
  }
}

void Baselines::admit(Channel& baseline, Slot slot) {
  const Group& original = progress_of(baseline).original->group;
  baseline.group.enter_copy(channels_.admit(baseline, slot), original, slot, false);
  for (const auto& [origin, was_in] :
       departures_.copies_of(original.ids()[slot], baseline.key.layer)) {
    // The way that it came through another audience's cell is that audience's secret.
    if (origin->owner != &channels_ || origin->key.audience != baseline.key.audience) continue;
    return baseline.carry_over(slot, origin->key.cell, {&departures_.group(), was_in});
  }
}

// An entity that has left and come back, or whose component has, may have any new value.
void Baselines::mark_values(Channel& baseline) {
  Progress& progress = progress_of(baseline);
  const Channel::History& history = progress.original->history.value();
  const ChangeStamps::Version seen = std::exchange(progress.values, history.version);
  TableSet& tables = baseline.group.tables();
  const auto mark_all_at = [&](Slot slot) {
    tables.each_at(slot, [&](Table& table) { table.mark(slot); });
  };
  history.shapes.each_since(seen, history.version, mark_all_at);
  if (tables.are_many()) {
    for (const ChangeStamps& stamps : history.values)
      stamps.each_since(seen, history.version, mark_all_at);
  } else {
    for (Table& table : tables) {
      history.values[table.part().type].each_since(seen, history.version, [&](Slot slot) {
        if (table.contains(slot)) table.mark(slot);
      });
    }
  }
  if (baseline.group.has_marks()) channels_.activate(baseline);
}

}  // namespace tickwire::detail
