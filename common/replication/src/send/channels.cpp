#include "replication/send/channels.hpp"

#include <algorithm>

namespace tickwire::detail {

Channel& Channels::open(const GroupKey& key) {
  if (Channel* found = find(key)) return *found;
  const GroupId id = numbers_.take(key.layer);
  if (id >= by_id_.size()) by_id_.resize(id + 1);
  Channel fresh{Group(id, schema_), key, this, departures_.next_serial()};
  if (closed_.empty()) {
    by_id_[id] = std::make_unique<Channel>(std::move(fresh));
  } else {
    by_id_[id] = std::move(closed_.back());
    closed_.pop_back();
    *by_id_[id] = std::move(fresh);
  }
  Channel* channel = by_id_[id].get();
  by_key_.emplace(key, channel);
  for (const Member member : key.audience) {
    by_member_and_cell_[{member, key.cell.x, key.cell.y}].push_back(channel);
    by_member_[member].insert(channel);
  }
  ++version_;
  return *channel;
}

void Channels::close(Channel& channel) {
  for (const Member member : channel.key.audience) {
    const auto listed = by_member_and_cell_.find({member, channel.key.cell.x, channel.key.cell.y});
    std::erase(listed->second, &channel);
    if (listed->second.empty()) by_member_and_cell_.erase(listed);
    const auto all = by_member_.find(member);
    all->second.erase(&channel);
    if (all->second.empty()) by_member_.erase(all);
  }
  by_key_.erase(channel.key);
  const GroupId id = channel.group.id();
  numbers_.give_back(id);
  channel = {Group(id, schema_)};
  closed_.push_back(std::move(by_id_[id]));
  ++version_;
}

std::vector<Channel*> Channels::of_member(Member member) const {
  const auto found = by_member_.find(member);
  if (found == by_member_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

void Channels::seen_by(const Viewer& viewer, std::vector<Channel*>& out) const {
  double cells = 1;
  for (const CellRange& range : viewer.ranges) cells += range.area();
  if (viewer.sees_all || viewer.everywhere || cells >= static_cast<double>(by_id_.size())) {
    for (const auto& channel : by_id_) {
      if (channel && viewer.sees(channel->key)) out.push_back(channel.get());
    }
    return;
  }
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  const auto add_cell = [&](Cell cell) {
    for (const Member member : viewer.members) {
      const auto listed = by_member_and_cell_.find({member, cell.x, cell.y});
      if (listed == by_member_and_cell_.end()) continue;
      out.insert(out.end(), listed->second.begin(), listed->second.end());
    }
  };
  add_cell({});
  for (const CellRange& range : viewer.ranges) {
    for (std::int32_t y = range.low.y; y <= range.high.y; ++y) {
      for (std::int32_t x = range.low.x; x <= range.high.x; ++x) add_cell({x, y});
    }
  }
  std::ranges::sort(out.begin() + first, out.end());
  out.erase(std::unique(out.begin() + first, out.end()), out.end());
}

Slot Channels::admit(Channel& channel, std::optional<Slot> given) {
  activate(channel);
  channel.has_turnover = true;
  if (given) channel.slots.reset();
  return channel.entered.emplace_back(given ? *given : channel.slots.value().take());
}

void Channels::release(Channel& channel, Slot slot, bool destroyed) {
  activate(channel);
  channel.has_turnover = true;
  (destroyed ? channel.destroyed : channel.departed).push_back({slot, channel.group.ids()[slot]});
  if (!destroyed) departures_.remember(channel, slot);
  channel.group.leave(slot);
  if (channel.slots) channel.slots->give_back(slot);
}

void Channels::begin_tick() {
  std::erase_if(active_, [this](Channel* channel) {
    if (channel->group.size() == 0 || channel->abandoned) {
      close(*channel);
      return true;
    }
    channel->begin_tick();
    channel->active = channel->unchecked || channel->awaits_sample;
    return !channel->active;
  });
}

}  // namespace tickwire::detail
