#include "prediction/forecast.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

const LocalType& predicted_input(const LocalSchema& schema) {
  if (schema.each_tick() == nullptr) {
    throw Error("a view can predict only if the schema has a command with each_tick()");
  }
  if (schema.predicted().empty()) {
    throw Error("a view can predict only if the schema has a component with predicted()");
  }
  return *schema.each_tick();
}

}  // namespace

Forecast::Forecast(Client& client, TypedMirror& mirror, PictureIds& ids,
                   const std::function<void(Systems&)>& add_systems,
                   std::function<bool(ConstEntity)> also_predict)
    : client_(client),
      session_(client.session()),
      mirror_(mirror),
      schema_(mirror.local()),
      ids_(ids),
      input_type_(predicted_input(schema_)),
      decoder_(schema_.wire(), input_type_.number, schema_, input_type_.number),
      also_predict_(std::move(also_predict)),
      shadow_(mirror, ids, add_systems),
      inputs_(session_.inputs().clock().sent(), ErasedObject(*input_type_.type)) {
  for (const LocalType* type : schema_.predicted()) reconcilers_.emplace_back(schema_, *type);
  Encoder(schema_, input_type_.number).encode(ErasedObject(*input_type_.type).get(), at_rest_);
  send_hook_ = client.on_send(std::bind_front(&Forecast::note_input, this));
}

double Forecast::time() const { return session_.inputs().clock().time(); }
TimePoint Forecast::now() const { return session_.now(); }

// From its bytes, since the room gets the input as its precision has rounded it.
void Forecast::note_input(std::uint64_t command, TypeNumber type, std::string_view bytes) {
  if (type != input_type_.number) return;
  ErasedObject value(*input_type_.type);
  decoder_.decode(bytes, value.get());
  inputs_.add(command, std::move(value), schema_.wire().buttons(type, bytes));
}

void Forecast::note_tick(const ChangeLog& log, bool jumps) {
  has_news_ = true;
  const auto is_global = [](EntityId id) { return id == EntityId::global(); };
  // Which prefabs the shadow needs, and which entities are the player's, is settled by a rollback.
  const auto changes_the_cast = [this](const ChangeLog::Change& change) {
    const auto part =
        covers(ids_.of(change.id)) ? TypedPart::of(mirror_, change.part) : std::nullopt;
    return part && (part->type != nullptr ? *part->type->type == stored_type<Controller>()
                                          : part->target && part->key == is_a);
  };
  must_roll_back_ = must_roll_back_ || jumps || log.me.has_value() ||
                    std::ranges::any_of(log.created, is_global) ||
                    std::ranges::any_of(log.removed, is_global, &ChangeLog::Removed::id) ||
                    std::ranges::any_of(log.changes, changes_the_cast);
  if (!must_roll_back_) shadow_.follow(log);
}

void Forecast::predict(const Sent& input, const Sent& previous, bool replayed,
                       std::exception_ptr& thrown) {
  reel_.add(shadow_.step({input.value.get(), previous.value.get(),
                          session_.room_number(input.command), ++tick_, replayed},
                         thrown));
}

Poses Forecast::room_poses() const {
  const Registry& world = mirror_.registry();
  Poses poses;
  const auto add = [&](EntityId id) {
    if (id == EntityId::global() || poses.contains(ids_.of(id))) return;
    poses[ids_.of(id)] = Pose::of(world, schema_, id);
  };
  const auto each_holder = [&](const ComponentType& type, const auto& fn) {
    const Pool* pool = Access::find_pool(world, type);
    for (std::size_t i = 0; pool != nullptr && i < pool->entities().size(); ++i) {
      const std::uint32_t index = pool->entities()[i];
      if (index != Pool::none) fn(world.get(Access::id_at(world, index)));
    }
  };
  if (world.find(mirror_.me())) add(mirror_.me());
  each_holder(stored_type<Controller>(), [&](ConstEntity entity) {
    if (entity.get<Controller>().player == player()) add(entity);
  });
  for (std::size_t kind = 0; also_predict_ && kind < schema_.predicted().size(); ++kind) {
    each_holder(*schema_.predicted()[kind]->type, [&](ConstEntity entity) {
      if (also_predict_(entity)) add(entity);
    });
  }
  return poses;
}

// Leaves in `actual` the best guess at the value that the room has rounded to it.
bool Forecast::agree(std::size_t kind, const void* predicted, ErasedObject& actual) const {
  ErasedObject guess(*schema_.predicted()[kind]->type, predicted);
  const bool agrees = reconcilers_[kind].reconcile(guess, actual.get(), 0);
  actual = std::move(guess);
  return agrees;
}

bool Forecast::reconcile(const Poses* predicted, Poses& actual) const {
  if (predicted == nullptr) return false;
  bool agrees = predicted->size() == actual.size();
  for (auto& [id, pose] : actual) {
    const auto guess = predicted->find(id);
    agrees = agrees && guess != predicted->end();
    for (std::size_t kind = 0; guess != predicted->end() && kind < pose.values.size(); ++kind) {
      const auto& guessed = guess->second.values[kind];
      auto& value = pose.values[kind];
      const bool same = guessed && value ? agree(kind, guessed->get(), *value) : !guessed && !value;
      agrees = agrees && same;
    }
  }
  return agrees;
}

std::optional<Forecast::Rollback> Forecast::update(std::exception_ptr& thrown) {
  if (!player()) return std::nullopt;
  // Gravity and friction go on for a player who has touched nothing yet.
  if (!session_.inputs().holds_one())
    session_.hold_input(schema_.wire(), input_type_.number, at_rest_);
  if (!reel_.empty()) inputs_.predict_new([&](const auto&... step) { predict(step..., thrown); });
  if (!std::exchange(has_news_, false)) return std::nullopt;

  inputs_.forget_answered(session_.acked());
  ids_.note_answers(session_.room_number(session_.acked()));
  Poses actual = room_poses();
  covered_.clear();
  for (const auto& [id, pose] : actual) covered_.insert(id);
  const std::uint64_t step = inputs_.answered_step() + session_.input_level().owed;
  if (!reconcile(reel_.find(step), actual) || must_roll_back_) {
    return roll_back(std::move(actual), thrown);
  }
  reel_.forget_before(inputs_.oldest_needed_step());
  tick_ = mirror_.tick() + (inputs_.newest_step() - step);
  return std::nullopt;
}

Forecast::Rollback Forecast::roll_back(Poses settled, std::exception_ptr& thrown) {
  Rollback rollback{std::exchange(reel_, {})};
  must_roll_back_ = false;
  tick_ = mirror_.tick();
  shadow_.restore(settled, player().value());
  reel_.add(std::move(settled));
  const std::uint64_t depth = inputs_.predict_afresh(
      session_.input_level().owed, [&](const auto&... step) { predict(step..., thrown); });
  reel_.renumber(inputs_.newest_step());
  if (rollback.before.empty()) return rollback;

  find_corrections(rollback);
  session_.predictions().note_rollback(depth, !rollback.corrections.empty());
  return rollback;
}

void Forecast::find_corrections(Rollback& rollback) const {
  for (const auto& [id, pose] : reel_.newest()) {
    const auto old = rollback.before.newest().find(id);
    if (old == rollback.before.newest().end()) continue;
    for (std::size_t kind = 0; kind < pose.values.size(); ++kind) {
      const LocalType& type = *schema_.predicted()[kind];
      const auto& before = old->second.values[kind];
      const auto& after = pose.values[kind];
      if (!before || !after) continue;
      if (ErasedObject copy(*type.type, after->get()); !agree(kind, before->get(), copy)) {
        rollback.corrections.push_back({id, &type, before->get(), after->get()});
      }
    }
  }
}

}  // namespace tickwire::detail
