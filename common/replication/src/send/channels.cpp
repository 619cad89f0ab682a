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
  by_interest_.add(key, channel);
  ++version_;
  return *channel;
}

void Channels::close(Channel& channel) {
  by_interest_.remove(channel.key, &channel);
  by_key_.erase(channel.key);
  const GroupId id = channel.group.id();
  numbers_.give_back(id);
  channel = {Group(id, schema_)};
  closed_.push_back(std::move(by_id_[id]));
  ++version_;
}

std::vector<Channel*> Channels::of_member(Member member) const {
  std::vector<Channel*> found;
  by_interest_.find({&member, 1}, nullptr, found);
  return found;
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
  std::size_t kept = 0;
  each_fetched(
      active_, [](const Channel* channel) { fetch_early(channel, sizeof(Channel)); },
      [&](Channel* channel) {
        if (channel->group.size() == 0 || channel->abandoned) return close(*channel);
        channel->begin_tick();
        channel->active = channel->unchecked || channel->awaits_sample;
        if (channel->active) active_[kept++] = channel;
      });
  active_.resize(kept);
}

}  // namespace tickwire::detail
