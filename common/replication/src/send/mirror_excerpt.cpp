#include "replication/send/mirror_excerpt.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

bool is_selected(MirrorExcerpt::Selection groups, GroupId number) {
  return groups == nullptr || groups->contains(number);
}

}  // namespace

MirrorExcerpt::MirrorExcerpt(const WireState& state, Selection groups, Executor executor)
    : departures_(state.schema()),
      channels_(state.schema(), departures_),
      encoder_(state.schema()),
      cache_(departures_, std::move(executor), {}) {
  for (const Group* group : state.groups()) {
    if (is_selected(groups, group->id())) excerpt_.note_all(*group);
  }
  settle(state, groups);
}

void MirrorExcerpt::settle(const WireState& state, Selection groups) {
  excerpt_.settle([&](EntityId id, Layer layer) -> std::optional<Excerpt::Original> {
    const auto [group, slot] = state.locate(id, layer);
    if (group == nullptr || !is_selected(groups, group->id())) return std::nullopt;
    return {{{group, slot}, {static_cast<std::int32_t>(group->id() / 2), 0}}};
  });
  reader_.update(channels_, {.sees_all = true});
}

void MirrorExcerpt::follow(const WireState& state, const ChangeLog& log, Formats formats,
                           Selection groups, std::span<const GroupId> reselected) {
  channels_.begin_tick();
  departures_.begin_tick(formats[Format::compact]);
  cache_.clear();
  for (const auto& [id, number, destroyed] : log.touched) {
    const Layer layer = layer_of(number);
    if (destroyed && is_selected(groups, number) && state.locate(id, layer).first == nullptr) {
      excerpt_.destroy(id, layer, nullptr);
    } else {
      excerpt_.note(id, layer);
    }
  }
  for (const GroupId number : std::set(reselected.begin(), reselected.end())) {
    if (const Group* group = state.find_group(number)) excerpt_.note_all(*group);
  }
  settle(state, groups);
  for (const ChangeLog::Column& column : log.columns) {
    excerpt_.mark(std::span(log.column_ids).subspan(column.first, column.count),
                  layer_of(column.group), column.part);
  }
  for (Channel* channel : channels_.active()) {
    const auto number = static_cast<GroupId>(2 * channel->key.cell.x) + channel->group.id() % 2;
    if (channel->has_turnover || channel->group.has_marks()) channel->is_far = log.is_far(number);
    encoder_.add(*channel, {formats, channel->checksum_due(
                                         log.tick / log.stride,
                                         std::max(default_checksum_interval / log.stride, 1U))});
  }
  encoder_.encode(rows_, nullptr);
}

}  // namespace tickwire::detail
