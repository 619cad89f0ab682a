#include "replication/send/subscription.hpp"

namespace tickwire::detail {
namespace {

// Past this, encoding would hold up the tick for more than about a millisecond.
constexpr std::size_t inline_snapshot_weight = std::size_t{128} << 10U;

std::vector<const Group*> groups_of(std::span<Channel* const> channels) {
  std::vector<const Group*> groups;
  groups.reserve(channels.size());
  for (const Channel* channel : channels) groups.push_back(&channel->group);
  return groups;
}

}  // namespace

void SnapshotCache::add(std::span<Channel* const> channels, TickWriter& out) {
  std::size_t weight = 0;
  for (const Channel* channel : channels) weight += channel->snapshot ? 0 : channel->group.weight();
  if (weight > inline_snapshot_weight) {
    const auto [large, is_new] = large_.try_emplace(groups_of(channels));
    if (is_new) large->second = encode_later(large->first, executor_);
    out.add(large->second);
    return;
  }
  for (Channel* channel : channels) {
    if (!channel->snapshot) {
      channels_.activate(*channel);
      writer_.snapshot(channel->group);
      writer_.finish(channel->snapshot.emplace());
    }
    out.add(*channel->snapshot);
  }
}

void Subscription::update(const Channels& channels, const Viewer& viewer) {
  dropped_.clear();
  added_.clear();
  closed_.clear();
  joined_.clear();
  if (version_ == channels.version() && viewer_ == viewer) return;
  version_ = channels.version();
  viewer_ = viewer;
  channels.seen_by(viewer, channels_);

  auto old = held_.begin();
  const auto let_go = [&] {
    const Channel* channel = channels.find(old->id);
    (channel != nullptr && channel->serial == old->serial ? dropped_ : closed_).push_back(old->id);
    ++old;
  };
  for (Channel* channel : channels_) {
    const GroupId id = channel->group.id();
    while (old != held_.end() && old->id <= id && old->serial != channel->serial) let_go();
    if (old != held_.end() && old->serial == channel->serial) {
      ++old;
      continue;
    }
    added_.push_back(id);
    if (!channel->is_new) joined_.push_back(channel);
  }
  while (old != held_.end()) let_go();
  held_.clear();
  for (const Channel* channel : channels_) held_.push_back({channel->group.id(), channel->serial});
}

std::vector<const Group*> Subscription::groups() const { return groups_of(channels_); }

void Subscription::write_delta(Encoding encoding, SnapshotCache& snapshots, TickWriter& out) const {
  auto joined = joined_.begin();
  for (const Channel* channel : channels_) {
    if (joined != joined_.end() && *joined == channel) {
      ++joined;
    } else {
      out.add(channel->delta[static_cast<int>(encoding)]);
    }
  }
  snapshots.add(joined_, out);
}

void Subscription::write_snapshot(SnapshotCache& snapshots, TickWriter& out) const {
  snapshots.add(channels_, out);
}

}  // namespace tickwire::detail
