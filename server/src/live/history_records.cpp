#include "live/history_records.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

using CellNumbers = google::protobuf::RepeatedField<std::int32_t>;

void require_of_history(bool holds, const char* problem) {
  if (!holds) throw Error(problem);
}

void write_ranges(const Region& region, CellNumbers& numbers) {
  for (const auto& [low, high] : region.ranges()) {
    for (const std::int32_t number : {low.x, low.y, high.x, high.y}) numbers.Add(number);
  }
}

Region read_ranges(const CellNumbers& numbers) {
  require_of_history(numbers.size() % 4 == 0, "a range of cells is cut short");
  std::vector<CellRange> ranges;
  for (int i = 0; i < numbers.size(); i += 4) {
    ranges.push_back({{numbers[i], numbers[i + 1]}, {numbers[i + 2], numbers[i + 3]}});
  }
  return Region(ranges);
}

void write_frame(const Past::Frame& frame, const Encoder& encoder, v1::SavedHistory::Frame& out) {
  for (const GroupKey& key : frame.groups) {
    auto& group = *out.add_groups();
    group.mutable_members()->Add(key.audience.begin(), key.audience.end());
    group.set_x(key.cell.x);
    group.set_y(key.cell.y);
  }
  for (const auto& [player, from] : frame.viewers) {
    auto& viewer = *out.add_viewers();
    viewer.set_player(static_cast<std::uint32_t>(player));
    viewer.mutable_members()->Add(from.members.begin(), from.members.end());
    write_ranges(from.region, *viewer.mutable_ranges());
    write_ranges(from.near_region, *viewer.mutable_near_ranges());
  }
  for (const Past::Entry& from : frame.entries) {
    auto& entry = *out.add_entries();
    entry.set_entity(from.id.value());
    entry.set_group(from.group);
    entry.set_relations(from.relations);
    encoder.encode(frame.values[from.value].get(), *entry.mutable_value());
  }
}

Past::Frame read_frame(const v1::SavedHistory::Frame& saved, const ComponentType& type,
                       const Decoder& decoder, const std::function<void(std::size_t)>& charge) {
  Past::Frame frame;
  for (const auto& group : saved.groups()) {
    GroupKey& key = frame.groups.emplace_back(GroupKey{.cell = {group.x(), group.y()}});
    key.audience.assign(group.members().begin(), group.members().end());
    std::ranges::sort(key.audience);
  }
  for (const auto& viewer : saved.viewers()) {
    const PlayerId player{viewer.player()};
    require_of_history(frame.viewers.empty() || frame.viewers.back().first < player,
                       "its players are out of order");
    frame.viewers.emplace_back(player,
                               Viewer{.members = {viewer.members().begin(), viewer.members().end()},
                                      .region = read_ranges(viewer.ranges()),
                                      .near_region = read_ranges(viewer.near_ranges())});
  }
  for (const auto& entry : saved.entries()) {
    const EntityId id(entry.entity());
    require_of_history(frame.entries.empty() || frame.entries.back().id < id,
                       "its entities are out of order");
    require_of_history(entry.group() < frame.groups.size(), "an entity is in no group");
    frame.entries.push_back(
        {id, entry.group(), static_cast<std::uint32_t>(frame.values.size()), entry.relations()});
    charge(type.size + decoder.decode(entry.value(), frame.values.emplace_back(type).get()));
  }
  return frame;
}

}  // namespace

void save_histories(const Game& game, v1::SavedRoom& saved) {
  if (game.pasts().empty()) return;
  game.posted_types().wire().to_proto(*saved.mutable_history_types());
  saved.mutable_history_types()->clear_descriptors();
  for (const Past& past : game.pasts()) {
    const Encoder encoder(game.posted_types(), past.number());
    v1::SavedHistory& history = *saved.add_histories();
    history.set_type(past.number());
    for (const Past::Frame& frame : past.frames())
      write_frame(frame, encoder, *history.add_frames());
  }
}

void restore_histories(const v1::SavedRoom& saved, const std::string& source, MemoryLimit limit,
                       Game& game) try {
  if (saved.histories().empty()) return;
  const WireSchema types = WireSchema::from_proto(saved.history_types());
  const LocalSchema& own = game.posted_types();
  std::size_t bytes = 0;
  const auto charge = [&](std::size_t more) {
    limit.require((bytes += more) <= limit.bytes(), "its values");
  };
  for (Past& past : game.pasts()) {
    const v1::SavedHistory* longest = nullptr;
    for (const v1::SavedHistory& history : saved.histories()) {
      require_of_history(history.type() < types.types().size(), "its type is unknown");
      if (own.wire().match(types, history.type()) != past.number()) continue;
      if (longest == nullptr || history.frames_size() > longest->frames_size()) longest = &history;
    }
    if (longest == nullptr || longest->frames().empty()) continue;
    require_of_history(static_cast<std::uint64_t>(longest->frames_size()) - 1 <= saved.tick(),
                       "it begins before tick 0");
    const Decoder decoder(types, longest->type(), own, past.number(), {.most = limit.bytes()});
    std::deque<Past::Frame> frames;
    for (const auto& frame : longest->frames()) {
      frames.push_back(read_frame(frame, past.type(), decoder, charge));
    }
    past.restore(saved.tick(), std::move(frames));
  }
} catch (const Error& error) {
  throw Error(source + ": a history of the save cannot be read: " + error.what());
}

}  // namespace tickwire::detail
