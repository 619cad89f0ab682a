#pragma once

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "replication/send/channel.hpp"
#include "replication/send/departures.hpp"
#include "replication/send/interest_index.hpp"

namespace tickwire::detail {

/// Open channels, by number, by key and by who receives them.
class Channels {
 public:
  /// `departures` is told who leaves them. Channels that share it have distinct serials.
  Channels(WireSchema schema, Departures& departures)
      : schema_(std::move(schema)), departures_(departures) {}
  Channels(const Channels&) = delete;
  Channels& operator=(const Channels&) = delete;

  /// Finds or opens the channel with this key.
  Channel& open(const GroupKey& key);
  /// Null if no open channel has this number.
  Channel* find(GroupId id) const { return id < by_id_.size() ? by_id_[id].get() : nullptr; }
  Channel* find(const GroupKey& key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? found->second : nullptr;
  }
  Channel& operator[](GroupId id) const { return *by_id_[id]; }
  /// By number, with nulls between them.
  const std::vector<std::unique_ptr<Channel>>& all() const { return by_id_; }
  /// Those with a team or a player in their audience, in no order.
  std::vector<Channel*> of_member(Member member) const;
  /// Changes whenever a channel opens or closes.
  std::uint64_t version() const { return version_; }
  const InterestIndex<Channel*>& by_interest() const { return by_interest_; }

  /// Takes a slot for an entity, which the caller then puts there. For one channel a free slot is
  /// `given` always or never.
  Slot admit(Channel& channel, std::optional<Slot> given = {});
  void release(Channel& channel, Slot slot, bool destroyed);

  /// Notes that a channel has work, or bytes to forget, in this tick.
  void activate(Channel& channel) {
    if (!std::exchange(channel.active, true)) active_.push_back(&channel);
  }
  const std::vector<Channel*>& active() const { return active_; }
  /// Forgets the last tick's bytes, and closes the channels that it emptied or abandoned.
  void begin_tick();

 private:
  void close(Channel& channel);

  WireSchema schema_;
  Departures& departures_;
  std::vector<std::unique_ptr<Channel>> by_id_;
  // Emptied, and kept for the next that opens. So a ChannelRef can still look at them.
  std::vector<std::unique_ptr<Channel>> closed_;
  boost::unordered_flat_map<GroupKey, Channel*> by_key_;
  InterestIndex<Channel*> by_interest_;
  GroupNumbers numbers_;
  std::vector<Channel*> active_;
  std::uint64_t version_ = 0;
};

/// Points to a channel that may close. Its owner must outlast it.
class ChannelRef {
 public:
  explicit ChannelRef(Channel& channel) : channel_(&channel), serial_(channel.serial) {}

  Serial serial() const { return serial_; }
  /// Null once it has closed.
  Channel* if_open() const { return channel_->serial == serial_ ? channel_ : nullptr; }
  /// Only while it is open.
  Channel& operator*() const { return *channel_; }
  Channel* operator->() const { return channel_; }

 private:
  Channel* channel_;
  Serial serial_;
};

}  // namespace tickwire::detail
