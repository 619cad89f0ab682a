#include "c/mirror/untyped_mirror.hpp"

#include <algorithm>

#include "c/api/border.hpp"

namespace tickwire::detail {

UntypedMirror::UntypedMirror() : standpoint_{[this]() -> const WireState& { return state(); }} {}

const WireState& UntypedMirror::state() const {
  if (!schema_) throw StatusError(TW_NOT_READY, "no tick has come yet; poll until one has");
  const WireState* state = is_torn_ ? nullptr : whole_state();
  if (state == nullptr) {
    throw StatusError(TW_NOT_READY,
                      "the last tick could not be applied, so the mirror has no state");
  }
  return *state;
}

void UntypedMirror::watch(const std::string& type) {
  notices_.watch(type, schema_ ? &*schema_ : nullptr);
}

ValueTree& UntypedMirror::new_value() {
  ValueTree& value = given().value;
  value.start(state().limit());
  return value;
}

tw_column& UntypedMirror::open_column(std::string component, RowLayout layout, bool smooth) {
  std::unique_ptr<tw_column> opened(
      new tw_column{*this, {std::move(component), std::move(layout), smooth, index_, standpoint_}});
  if (schema_) opened->column.start();
  return *columns_.emplace_back(std::move(opened));
}

void UntypedMirror::close_column(const tw_column& column) {
  std::erase_if(columns_, [&](const auto& each) { return each.get() == &column; });
}

bool UntypedMirror::needs_changed_numbers() const {
  return notices_.watches_any() ||
         std::ranges::any_of(columns_, [](const auto& each) { return each->column.is_smooth(); });
}

void UntypedMirror::show(const ShownTick& tick) {
  if (is_torn_ && !tick.replaced) throw Error("an earlier tick could not be applied");
  is_torn_ = has_moved_ = true;
  if (tick.replaced) schema_ = tick.state.schema();
  standpoint_.tick = tick.log.tick;
  standpoint_.tick_rate = tick.tick_rate;
  stride_ = tick.log.stride;
  notices_.follow(tick, index_);
  index_.follow(tick);
  is_torn_ = false;
  for (const auto& each : columns_) each->column.follow(tick);
}

tw_status UntypedMirror::end_move(double render_time, bool has_ended) {
  standpoint_.render_time = render_time;
  const bool moved = std::exchange(has_moved_, false);
  if (const auto error = notices_.take_wrong_name()) throw_invalid(*error);
  if (moved) return TW_OK;
  return has_ended ? TW_ENDED : TW_NONE;
}

void UntypedMirror::get_info(tw_info& info) {
  Texts& texts = given().texts;
  describe(info, texts);
  info.entity = index_.contains(standpoint_.me) ? standpoint_.me.value() : 0;
  info.tick = standpoint_.tick;
  info.tick_rate = standpoint_.tick_rate;
  info.render_time = standpoint_.render_time;
  info.acked = standpoint_.acked;
  info.stride = stride_;
  info.close_text = texts.close_text.c_str();
  info.close_cause = texts.close_cause.c_str();
  info.room_name = texts.room_name.c_str();
  info.transport = texts.transport.c_str();
  info.secret = texts.secret.c_str();
  info.problems = texts.problems.c_str();
}

}  // namespace tickwire::detail
