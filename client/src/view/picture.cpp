#include "view/picture.hpp"

#include "client/prediction/smoothing.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

template <class Step>
void Picture::guarded(const Step& step) {
  try {
    step();
  } catch (...) {
    if (!thrown_) thrown_ = std::current_exception();
  }
}

void Picture::edit(const std::function<void()>& edits) {
  Access::defer_hooks(registry_);
  guarded(edits);
  guarded([&] { Access::run_deferred_hooks(registry_); });
}

void Picture::create(EntityId id, const Key& uid) {
  if (!has(id)) Access::create(registry_, id, !uid.empty() && registry_.find(uid) ? Key() : uid);
}

Picture::Easing* Picture::easing_of(EntityId id, const TypedPart& name) {
  const auto found = name.is_predicted() ? easings_.find({id, name.type}) : easings_.end();
  return found != easings_.end() ? &found->second : nullptr;
}

void Picture::put(EntityId id, const TypedPart& part) {
  if (easing_of(id, part) != nullptr) return write(id, part, part.value.value().get());
  part.put(registry_, id);
}

void Picture::take(EntityId id, const TypedPart& part) {
  if (part.is_predicted()) easings_.erase({id, part.type});
  part.remove(registry_, id);
}

void Picture::write(EntityId id, const TypedPart& name, const void* value) {
  if (Easing* easing = easing_of(id, name)) {
    return name.type->info->assign(easing->value.get(), value);
  }
  draw(id, name, value);
}

void Picture::draw(EntityId id, const TypedPart& name, const void* value) {
  const ComponentType& type = *name.type->type;
  Pool* pool = name.key.empty() ? Access::core(registry_).unnamed_pool(type)
                                : Access::find_pool(registry_, type, name.key);
  void* held = pool != nullptr && has(id) ? pool->find(id.index()) : nullptr;
  if (held == nullptr) return;
  pool->mark(id.index());
  if (!Access::has_hooks(*pool)) return name.type->info->assign(held, value);
  ErasedObject copy(type, value);
  Access::set(registry_, id, *pool, copy.get());
}

void Picture::ease(EntityId id, const LocalType& type, const void* value) {
  const void* drawn = TypedPart{&type}.find(registry_, id);
  if (drawn == nullptr) return;
  auto found = easings_.find({id, &type});
  if (found == easings_.end()) {
    found = easings_.emplace(std::pair(id, &type), Easing{ErasedObject(*type.type, drawn)}).first;
  }
  Easing& easing = found->second;
  if (!easing.from) easing.from.emplace(*type.type, value != nullptr ? value : easing.value.get());
}

void Picture::smooth(double kept) {
  for (auto entry = easings_.begin(); entry != easings_.end();) {
    const auto [id, type] = entry->first;
    Easing& easing = entry->second;
    if (const auto from = std::exchange(easing.from, std::nullopt)) {
      const Reals jump = way_between(*type->info, type->motions, easing.value.get(), from->get());
      easing.offset.resize(jump.size());
      for (std::size_t i = 0; i < jump.size(); ++i) easing.offset[i] += jump[i];
      easing.left = 1;
    }
    for (double& real : easing.offset) real *= kept;
    easing.left *= kept;
    const bool goes_on = easing.left > Smoothing::unnoticed_part && has(id);
    ErasedObject drawn(*type->type, easing.value.get());
    if (goes_on) displace(*type->info, type->motions, easing.offset, 1, drawn.get());
    draw(id, {type}, drawn.get());
    entry = goes_on ? std::next(entry) : easings_.erase(entry);
  }
}

void Picture::remove(const std::vector<std::pair<EntityId, Removal>>& entities) {
  for (const auto& gone : entities) {
    if (has(gone.first))
      guarded([&] { Access::announce_removal(registry_, gone.first, gone.second); });
  }
  edit([&] {
    for (const auto& [id, why] : entities) {
      ahead_.erase(id);
      easings_.erase(easings_.lower_bound({id, nullptr}),
                     easings_.lower_bound({EntityId(id.value() + 1), nullptr}));
      Access::erase(registry_, id);
    }
  });
}

void Picture::clear() {
  std::vector<std::pair<EntityId, Removal>> all;
  for (const EntityId id : Access::entities(registry_)) {
    if (id != EntityId::global()) all.emplace_back(id, Removal::destroyed);
  }
  remove(all);
  hidden_.clear();
}

}  // namespace tickwire::detail
