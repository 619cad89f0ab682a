#include "replication/send/channel.hpp"

#include <algorithm>

namespace tickwire::detail {

Channel& Channels::open(const GroupKey& key) {
  if (const auto found = by_key_.find(key); found != by_key_.end()) return *found->second;
  const auto layer = static_cast<GroupId>(key.layer);
  const GroupId id = 2 * numbers_[layer].take() + layer;
  if (id >= by_id_.size()) by_id_.resize(id + 1);
  by_id_[id] = std::make_unique<Channel>(Channel{Group(id, schema_), key, ++version_});
  Channel* channel = by_id_[id].get();
  by_key_.emplace(key, channel);
  for (const Member member : key.audience) {
    by_member_and_cell_[{member, key.cell.x, key.cell.y}].push_back(channel);
  }
  return *channel;
}

void Channels::close(Channel& channel) {
  for (const Member member : channel.key.audience) {
    const auto listed = by_member_and_cell_.find({member, channel.key.cell.x, channel.key.cell.y});
    std::erase(listed->second, &channel);
    if (listed->second.empty()) by_member_and_cell_.erase(listed);
  }
  by_key_.erase(channel.key);
  const GroupId id = channel.group.id();
  numbers_[id % 2].give_back(id / 2);
  by_id_[id].reset();
  ++version_;
}

void Channels::seen_by(const Viewer& viewer, std::vector<Channel*>& out) const {
  out.clear();
  double cells = 1;
  for (const CellRange& range : viewer.ranges) cells += range.area();
  if (viewer.sees_all || cells >= static_cast<double>(by_id_.size())) {
    for (const auto& channel : by_id_) {
      if (channel && viewer.sees(channel->key)) out.push_back(channel.get());
    }
    return;
  }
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
  std::ranges::sort(out, {}, [](const Channel* channel) { return channel->group.id(); });
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

void Channels::begin_tick() {
  std::erase_if(active_, [this](Channel* channel) {
    if (channel->group.size() == 0) {
      close(*channel);
      return true;
    }
    for (Sections& delta : channel->delta) delta.clear();
    channel->snapshot.reset();
    channel->is_new = false;
    channel->active = channel->unchecked;
    return !channel->active;
  });
}

}  // namespace tickwire::detail
