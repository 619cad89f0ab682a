#include "game/controls.hpp"

#include <algorithm>
#include <cmath>

#include "schema/typed/controller.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

std::uint32_t longest_input_repeat(double tick_rate) {
  return static_cast<std::uint32_t>(std::clamp(std::ceil(tick_rate / 4), 4.0, 128.0));
}

Controls::Controls(Registry& registry, const LocalSchema& schema, double tick_rate)
    : registry_(registry),
      schema_(schema),
      input_(schema_.each_tick()),
      longest_repeat_(longest_input_repeat(tick_rate)) {
  if (input_ != nullptr) decoder_.emplace(schema_.wire(), input_->number, schema_, input_->number);
}

Controls::Stick& Controls::stick_of(PlayerId player) {
  auto found = sticks_.find(player);
  if (found == sticks_.end()) {
    found = sticks_.emplace(player, Stick{ErasedObject(*input_->type), ErasedObject(*input_->type)})
                .first;
  }
  return found->second;
}

void Controls::take(const GameInput& input) { stick_of(input.player).next = input; }

void Controls::advance(Stick& stick) const {
  input_->info->assign(stick.previous.get(), stick.value.get());
  if (const auto next = std::exchange(stick.next, std::nullopt)) {
    decoder_.value().decode(next->value.value().bytes, stick.value.get());
    stick.sequence = next->sequence;
    stick.repeats_left = next->held ? longest_repeat_ : 0;
    stick.seen = next->seen;
  } else if (stick.repeats_left > 0) {
    --stick.repeats_left;
    ++stick.sequence;
    if (stick.seen) ++stick.seen->tick;
  } else if (std::exchange(stick.sequence, 0) != 0) {
    stick.value = ErasedObject(*input_->type);
    stick.seen.reset();
  }
}

std::vector<EntityId> Controls::holders_of(const ComponentType& type) const {
  std::vector<EntityId> ids;
  if (const Pool* pool = Access::find_pool(registry_, type)) {
    for (const std::uint32_t index : pool->entities())
      ids.push_back(Access::id_at(registry_, index));
  }
  return ids;
}

std::optional<PlayerId> Controls::controller_of(EntityId id) const {
  const auto entity = std::as_const(registry_).find(id);
  if (!entity || !entity->owns<Owner>() || !predicted_kind(schema_, registry_, id)) return {};
  return entity->get<Owner>().player;
}

void Controls::hand_out(const std::map<PlayerId, PlayerState>& players) {
  if (input_ == nullptr) return;
  const InputType& type = *input_->input;
  const auto give = [&](PlayerId player, EntityId id) {
    const Stick& stick = stick_of(player);
    if (const auto entity = registry_.find(id)) {
      type.give(*entity, stick.value.get(), stick.previous.get(), player);
    }
  };
  Pool& inputs = Access::pool(registry_, *type.info().cpp);
  for (const EntityId id : holders_of(inputs.type())) {
    const void* input = registry_.find(id) ? inputs.find(id.index()) : nullptr;
    if (input == nullptr || type.player_of(input) == PlayerId()) continue;
    const auto player = players.find(type.player_of(input));
    if (player != players.end() &&
        (player->second.entity == id || controller_of(id) == player->first)) {
      continue;
    }
    Access::remove(registry_, id, inputs);
  }
  for (const auto& [player, state] : players) advance(stick_of(player));
  if (!schema_.predicted().empty()) {
    for (const EntityId id : holders_of(stored_type<Owner>())) {
      const auto player = controller_of(id);
      if (player && players.contains(*player)) give(*player, id);
    }
    birth_hook_ = registry_.on_create([this](Entity entity) { born_.push_back(entity); });
  }
  for (const auto& [player, state] : players) give(player, state.entity);
}

void Controls::mark_entities() {
  if (schema_.predicted().empty()) return;
  birth_hook_.remove();
  std::map<PlayerId, BirthCounter> counters;
  for (const EntityId id : std::exchange(born_, {})) {
    const auto player = controller_of(id);
    const auto stick = player ? sticks_.find(*player) : sticks_.end();
    if (stick == sticks_.end() || stick->second.sequence == 0) continue;
    BirthCounter& counter =
        counters.try_emplace(stick->first, stick->second.sequence).first->second;
    registry_.get(id).set(
        Controller{stick->first, counter.next(predicted_kind(schema_, registry_, id).value())});
  }
  for (const EntityId id : holders_of(stored_type<Controller>())) {
    const auto entity = registry_.find(id);
    if (entity && !controller_of(id)) entity->remove<Controller>();
  }
  for (const EntityId id : holders_of(stored_type<Owner>())) {
    const auto player = controller_of(id);
    if (player && !predicts(*player, id)) registry_.get(id).set(Controller{*player});
  }
}

std::optional<ViewTime> Controls::seen_by(PlayerId player) const {
  const auto found = sticks_.find(player);
  return found != sticks_.end() ? found->second.seen : std::nullopt;
}

bool Controls::predicts(PlayerId player, EntityId id) const {
  const ConstEntity entity = registry_.get(id);
  return entity.owns<Controller>() && entity.get<Controller>().player == player;
}

}  // namespace tickwire::detail
