#include "replication/thin/thinned_reader.hpp"

#include <algorithm>
#include <bit>

namespace tickwire::detail {
namespace {

// The values are equal, and only the compact format has steps that may differ.
void write_succession(GroupId number, Channel& from, const Channel& to, int shift,
                      SectionCache& cache, TickWriter& out) {
  if (out.format() == Format::compact) out.add(number, cache.succession(from, to, shift));
}

// What moves steadily gets so much further in a delta of `next` ticks than in one of `last`.
int shift_between(std::uint64_t last, std::uint64_t next) {
  return static_cast<int>(std::bit_width(next)) - static_cast<int>(std::bit_width(last));
}

}  // namespace

ThinnedReader::ThinnedReader(const HeldGroups& view, Strides& strides, std::uint32_t stride,
                             TickWriter& out)
    : stride_(stride) {
  change_over(view, view, strides.at(stride), shift_between(1, stride), out);
}

void ThinnedReader::prepare(const HeldGroups& view, Strides& strides, Format format) {
  view.list_deaths(deaths_);
  if (strides.is_due(stride_)) follow(view, strides.at(stride_), format);
}

void ThinnedReader::follow(const HeldGroups& view, Stride& shared, Format format) {
  // The global entity goes whenever it is empty, and can come back.
  std::erase(deaths_, EntityId::global());
  std::ranges::sort(deaths_);
  shared.wants(format);
  held_.begin_tick();
  held_.keep_only(
      [&](const HeldGroups::Held& held) {
        const HeldGroups::Held* now = view.find(held.number);
        return now != nullptr && now->channel.serial() == held.original.serial();
      },
      [&](const Channel& baseline) {
        if (format == Format::compact) shared.departures().remember_all(baseline);
        std::vector<Occupant> dead;
        const std::span<const EntityId> ids = baseline.group.ids();
        for (Slot slot = 0; !deaths_.empty() && slot < ids.size(); ++slot) {
          if (std::ranges::binary_search(deaths_, ids[slot])) dead.push_back({slot, ids[slot]});
        }
        return dead;
      });
  // Those that it has kept are in the view's order.
  const std::size_t kept = held_.all().size();
  std::size_t next = 0;
  for (const HeldGroups::Held& now : view.all()) {
    if (next < kept && held_.all()[next].number == now.number) {
      shared.follow(*held_.all()[next++].channel, *now.channel);
    } else {
      held_.add(now.number, ChannelRef(shared.follow(*now.channel)), now.channel);
    }
  }
  if (held_.all().size() != kept) held_.sort();
}

void ThinnedReader::write_delta(const DeltaHead& head, const HeldGroups& view, Strides& strides,
                                std::uint32_t next, TickWriter& out) {
  std::unique_ptr<Stride> own;
  if (!strides.is_due(stride_)) {
    own = strides.make_private();
    move_to_private(*own);
    follow(view, *own, out.format());
  }
  Stride& shared = own ? *own : strides.at(stride_);
  shared.catch_up();
  held_.write_delta(head, shared.cache(), out, deaths_);
  deaths_.clear();
  if (std::exchange(stride_, next) == next) return;
  const int shift = shift_between(head.stride, next);
  if (next != 1) return change_over(std::exchange(held_, {}), view, strides.at(next), shift, out);
  for (std::size_t i = 0; i < view.all().size(); ++i) {
    const HeldGroups::Held& held = held_.all()[i];
    write_succession(held.number, *held.channel, *view.all()[i].channel, shift, shared.cache(),
                     out);
  }
  held_ = {};
}

void ThinnedReader::move_to_private(Stride& own) {
  const HeldGroups shared = std::exchange(held_, {});
  for (const HeldGroups::Held& held : shared.all()) {
    const Channel* baseline = held.channel.if_open();
    if (baseline == nullptr) continue;
    held_.add(held.number, ChannelRef(own.seed(*baseline, 0)), held.original);
  }
}

// A baseline that nobody had starts with the reader's own steps, and then this costs next to
// nothing.
void ThinnedReader::change_over(const HeldGroups& from, const HeldGroups& view, Stride& shared,
                                int shift, TickWriter& out) {
  for (std::size_t i = 0; i < view.all().size(); ++i) {
    Channel& baseline = shared.seed(*from.all()[i].channel, shift);
    shared.follow(*view.all()[i].channel);
    held_.add(view.all()[i].number, ChannelRef(baseline), view.all()[i].channel);
  }
  shared.catch_up();
  for (std::size_t i = 0; i < view.all().size(); ++i) {
    const HeldGroups::Held& held = held_.all()[i];
    write_succession(held.number, *from.all()[i].channel, *held.channel, shift, shared.cache(),
                     out);
  }
}

}  // namespace tickwire::detail
