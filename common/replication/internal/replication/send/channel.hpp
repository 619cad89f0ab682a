// A channel is a group as the server keeps it: with its key, this tick's changes and their bytes.
#pragma once

#include <array>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "replication/codec/section_writer.hpp"
#include "replication/send/interest.hpp"

namespace tickwire::detail {

/// Hands out the lowest free number, which keeps slots dense and group numbers short.
class NumberPool {
 public:
  std::uint32_t take() {
    if (free_.empty()) return next_++;
    const std::uint32_t number = free_.top();
    free_.pop();
    return number;
  }
  void give_back(std::uint32_t number) { free_.push(number); }

 private:
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
  std::uint32_t next_ = 0;
};

struct Channel {
  Group group;
  GroupKey key;
  /// Tells apart the channels that have had one group number.
  std::uint64_t serial = 0;
  NumberPool slots;

  /// Opened in this tick, so that its delta is also its snapshot.
  bool is_new = true;
  /// In Channels::active().
  bool active = false;
  /// Changed since its last checksum was sent.
  bool unchecked = false;

  std::vector<EntityId> destroyed;
  std::vector<EntityId> departed;
  std::vector<Slot> entered;
  std::vector<std::pair<Slot, Part>> changed;

  /// By Encoding.
  std::array<Sections, 2> delta;
  /// Made when the first client asks for it, and kept until the next tick.
  std::optional<Sections> snapshot;
};

/// The open channels, by number, by key and by who receives them.
class Channels {
 public:
  explicit Channels(WireSchema schema) : schema_(std::move(schema)) {}

  /// Finds or opens the channel with this key.
  Channel& open(const GroupKey& key);
  /// Null if no open channel has this number.
  Channel* find(GroupId id) const { return id < by_id_.size() ? by_id_[id].get() : nullptr; }
  Channel& operator[](GroupId id) const { return *by_id_[id]; }
  /// By number, with nulls between them.
  const std::vector<std::unique_ptr<Channel>>& all() const { return by_id_; }
  /// Changes whenever a channel opens or closes.
  std::uint64_t version() const { return version_; }
  /// Replaces `out` with the channels that `viewer` sees, by number.
  void seen_by(const Viewer& viewer, std::vector<Channel*>& out) const;

  /// Notes that a channel has work, or bytes to forget, in this tick.
  void activate(Channel& channel) {
    if (!std::exchange(channel.active, true)) active_.push_back(&channel);
  }
  const std::vector<Channel*>& active() const { return active_; }
  /// Forgets the last tick's bytes, and closes the channels that it emptied.
  void begin_tick();

 private:
  using Listing = std::tuple<Member, std::int32_t, std::int32_t>;

  void close(Channel& channel);

  WireSchema schema_;
  std::vector<std::unique_ptr<Channel>> by_id_;
  boost::unordered_flat_map<GroupKey, Channel*> by_key_;
  boost::unordered_flat_map<Listing, std::vector<Channel*>> by_member_and_cell_;
  // By layer.
  std::array<NumberPool, 2> numbers_;
  std::vector<Channel*> active_;
  std::uint64_t version_ = 0;
};

}  // namespace tickwire::detail
