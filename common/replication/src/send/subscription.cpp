#include "replication/send/subscription.hpp"

#include <algorithm>
#include <tuple>

#include "replication/thin/far_cells.hpp"

namespace tickwire::detail {

void Subscription::update(const Channels& channels, const Viewer& viewer) {
  if (!begin_tick(channels.version(), viewer, {})) return;
  std::vector<Channel*> seen;
  if (viewer.sees_all) {
    for (const auto& channel : channels.all()) {
      if (channel) seen.push_back(channel.get());
    }
  } else {
    channels.by_interest().find({viewer.members.data(), viewer.members.size()}, &viewer.region,
                                seen);
  }
  take(std::move(seen), nullptr);
}

void Subscription::update(const Channels& channels, const Viewer& viewer, const Channels& excerpts,
                          std::span<const Member> granted, const FarCells* far_cells) {
  if (!numbers_) numbers_.emplace();
  const bool changed = begin_tick(channels.version() + excerpts.version(), viewer, granted);
  if (changed) {
    std::vector<Channel*> seen;
    const Region* region = viewer.sees_all ? nullptr : &viewer.region;
    channels.by_interest().find({&everyone, 1}, region, seen);
    excerpts.by_interest().find(granted, region, seen);
    take(std::move(seen), far_cells);
  }
  if (far_cells != nullptr && (changed || (awaits_sample_ && far_cells->sampled())))
    sort_by_distance(*far_cells);
}

bool Subscription::begin_tick(std::uint64_t version, const Viewer& viewer,
                              std::span<const Member> granted) {
  for (const auto& farewell : held_.farewells()) numbers_.value().give_back(farewell.number);
  held_.begin_tick();
  if (version_ == version && viewer_ == viewer && std::ranges::equal(granted_, granted))
    return false;
  version_ = version;
  viewer_ = viewer;
  granted_.assign(granted.begin(), granted.end());
  return true;
}

void Subscription::keep_seen() {
  held_.keep_only(
      [&](const HeldGroups::Held& held) {
        return std::ranges::binary_search(serials_, held.original.serial());
      },
      [&](const Channel& channel) {
        std::vector<Occupant> dead;
        for (std::size_t i = 0; i < channel.destroyed_from.size(); ++i) {
          if (viewer_.sees(*channel.destroyed_from[i])) dead.push_back(channel.destroyed[i]);
        }
        return dead;
      });
  if (!numbers_) return;
  for (const GroupId number : held_.dropped()) numbers_->give_back(number);
  for (const GroupId number : held_.closed()) numbers_->give_back(number);
}

void Subscription::take(std::vector<Channel*> channels, const FarCells* far_cells) {
  std::vector<Serial> serials(channels.size());
  std::ranges::transform(channels, serials.begin(), &Channel::serial);
  std::ranges::sort(serials);
  if (serials == serials_) return;
  const std::vector<Serial> before = std::exchange(serials_, std::move(serials));
  keep_seen();
  std::erase_if(channels, [&](const Channel* channel) {
    return std::ranges::binary_search(before, channel->serial);
  });
  if (numbers_ && channels.size() > 1) {
    // What is public comes first, and then the excerpts in the order in which they were granted.
    boost::container::small_vector<std::pair<Member, std::size_t>, 4> ranks{{everyone, 0}};
    for (const Member member : granted_) ranks.emplace_back(member, ranks.size());
    std::ranges::sort(ranks);
    std::ranges::sort(channels, {}, [&](const Channel* channel) {
      const GroupKey& key = channel->key;
      const auto rank =
          std::ranges::lower_bound(ranks, std::pair(key.audience.front(), std::size_t{0}));
      return std::tuple(rank->second, key.layer, key.cell.y, key.cell.x);
    });
  }
  for (Channel* channel : channels) {
    const bool is_far = far_cells != nullptr && !viewer_.is_near(channel->key.cell);
    held_.add(numbers_ ? numbers_->take(channel->key.layer) : channel->group.id(),
              ChannelRef(is_far ? far_cells->copy_of(*channel) : *channel), ChannelRef(*channel));
  }
  held_.sort();
}

// Between two samples a far cell is older than what the reader has, and must not take its place.
void Subscription::sort_by_distance(const FarCells& far_cells) {
  awaits_sample_ = false;
  for (HeldGroups::Held& held : held_.all()) {
    const bool is_near = viewer_.is_near(held.original->key.cell);
    if (is_near != held.channel->is_far) continue;
    if (is_near || far_cells.sampled()) {
      held_.change_over(held, is_near ? *held.original : far_cells.copy_of(*held.original));
    } else {
      awaits_sample_ = true;
    }
  }
}

}  // namespace tickwire::detail
