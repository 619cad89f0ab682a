#include "storage/inherited_changes.hpp"

#include <algorithm>

namespace tickwire::detail {

void InheritedChanges::watch(const RegistryHook& hook, const ComponentType* copyable) {
  if (hook.pool == nullptr) {
    ++(hook.kind == HookKind::tag ? tag_hooks_ : relation_hooks_);
  } else if (const auto found = std::ranges::find(pools_, hook.pool, &Watched::pool);
             found != pools_.end()) {
    ++found->hooks;
  } else {
    pools_.push_back({hook.pool, copyable, 1});
  }
}

void InheritedChanges::unwatch(const RegistryHook& hook) {
  if (hook.pool == nullptr) {
    --(hook.kind == HookKind::tag ? tag_hooks_ : relation_hooks_);
    return;
  }
  const auto found = std::ranges::find(pools_, hook.pool, &Watched::pool);
  if (--found->hooks == 0) pools_.erase(found);
}

bool InheritedChanges::watches(const EdgeLabel& label) const {
  if (label.kind == EdgeKind::link) return false;
  return (label.kind == EdgeKind::tag ? tag_hooks_ : relation_hooks_) > 0;
}

InheritedChanges::Subject InheritedChanges::subject_of(const EdgeLabel& label, std::uint32_t origin,
                                                       std::uint32_t target) const {
  return {entities_.id_at(origin), nullptr, &label,
          target == no_entity ? EntityId() : entities_.id_at(target)};
}

bool InheritedChanges::holds(std::uint32_t index, const Subject& subject) const {
  if (subject.pool != nullptr) return subject.pool->find(index) != nullptr;
  if (!subject.target) return edges_.find(*subject.label, index, no_entity) != nullptr;
  return entities_.alive(subject.target) &&
         edges_.find(*subject.label, index, subject.target.index()) != nullptr;
}

EntityId InheritedChanges::source_of(const Subject& subject) const {
  for (std::uint32_t at = subject.entity.index(); at != no_entity; at = edges_.parent(at)) {
    if (holds(at, subject)) return entities_.id_at(at);
  }
  return {};
}

// Every watched pool, and the watched edges of `first_holder` and its ancestors, once each.
std::vector<InheritedChanges::Subject> InheritedChanges::subjects_of(
    std::uint32_t index, std::uint32_t first_holder) const {
  std::vector<Subject> subjects;
  subjects.reserve(pools_.size());
  for (const Watched& watched : pools_) {
    subjects.push_back({entities_.id_at(index), watched.pool, nullptr, {}});
  }
  if (tag_hooks_ == 0 && relation_hooks_ == 0) return subjects;
  for (std::uint32_t at = first_holder; at != no_entity; at = edges_.parent(at)) {
    for (const EdgeKind kind : {EdgeKind::tag, EdgeKind::relation}) {
      for (const auto& [label, target] : edges_.sorted(at, false, kind)) {
        if (!watches(*label)) continue;
        if (source_of(subject_of(*label, first_holder, target)).index() != at) continue;
        subjects.push_back(subject_of(*label, index, target));
      }
    }
  }
  return subjects;
}

InheritedChanges::Note InheritedChanges::read(const Subject& subject) const {
  Note found{source_of(subject), nullptr};
  const auto watched = std::ranges::find(pools_, subject.pool, &Watched::pool);
  if (found.source && watched != pools_.end()) {
    found.value = std::make_shared<ValueBox>(
        ValueBox::copy_of(*watched->copyable, subject.pool->find(found.source.index())));
  }
  return found;
}

// For the entity, and for those of its heirs that read the same as it does.
void InheritedChanges::note(const Subject& subject, bool written) {
  const Note before = read(subject);
  std::vector<std::uint32_t> readers{subject.entity.index()};
  for (std::size_t i = 0; i < readers.size(); ++i) {
    const std::uint32_t index = readers[i];
    edges_.any_end(edges_.inheritance(), index, true, [&](std::uint32_t heir) {
      if (!holds(heir, subject)) readers.push_back(heir);
      return false;
    });
    if (entities_.is(index, EntityTable::announced)) continue;
    Subject reader = subject;
    reader.entity = entities_.id_at(index);
    const auto [at, is_new] = notes_.try_emplace(reader, before);
    at->second.written |= written;
    if (is_new) order_.push_back(reader);
  }
}

void InheritedChanges::before_writing(std::uint32_t index, Pool& pool) {
  if (std::ranges::count(pools_, &pool, &Watched::pool) == 0) return;
  note({entities_.id_at(index), &pool, nullptr, {}}, true);
}

void InheritedChanges::before_reparenting(std::uint32_t child, std::uint32_t parent) {
  for (const Subject& subject : subjects_of(child, parent)) {
    if (!holds(child, subject)) note(subject, false);
  }
}

void InheritedChanges::before_edge(const EdgeLabel& label, std::uint32_t origin,
                                   std::uint32_t target) {
  if (idle()) return;
  if (watches(label)) note(subject_of(label, origin, target), false);
  if (&label == &edges_.inheritance()) before_reparenting(origin, target);
}

void InheritedChanges::before_erasing(std::uint32_t index) {
  if (idle()) return;
  for (const auto& [label, origin] : edges_.sorted(index, true, EdgeKind::relation)) {
    before_edge(*label, origin, index);
  }
}

void InheritedChanges::after_creating(std::uint32_t index) {
  if (idle()) return;
  for (const Subject& subject : subjects_of(index, index)) {
    if (notes_.try_emplace(subject).second) order_.push_back(subject);
  }
}

// `source` holds it now, or is null.
void InheritedChanges::fire(const Subject& subject, const Note& before, EntityId source,
                            std::exception_ptr& failure) {
  HookEvent event{.entity = {entities_, subject.entity}, .scope = HookScope::inherited};
  if (subject.pool != nullptr) {
    if (source == before.source && !(source && before.written)) return;
    event.before = before.value ? before.value->get() : nullptr;
    event.after = source ? subject.pool->find(source.index()) : nullptr;
    return hooks_.fire(HookKind::change, subject.pool, event, failure);
  }
  event.added = static_cast<bool>(source);
  if (event.added == static_cast<bool>(before.source)) return;
  event.key = &subject.label->key;
  event.target = {entities_, subject.target};
  hooks_.fire(subject.target ? HookKind::relation : HookKind::tag, nullptr, event, failure);
}

// What a hook changes is reported after it has returned, by the loop that is running.
void InheritedChanges::report(std::exception_ptr& failure) {
  if (std::exchange(reporting_, true)) return;
  while (!order_.empty()) {
    const Subject subject = order_.front();
    order_.pop_front();
    const auto found = notes_.find(subject);
    if (found == notes_.end()) continue;
    const Note before = std::move(found->second);
    notes_.erase(found);
    if (entities_.alive(subject.entity)) fire(subject, before, source_of(subject), failure);
  }
  reporting_ = false;
}

void InheritedChanges::report_losses(EntityId dying, std::exception_ptr& failure) {
  if (idle()) return;
  std::vector<Subject> subjects = subjects_of(dying.index(), dying.index());
  // It may have lost a tag or a relation of which the hooks have not heard yet.
  const auto held = std::ssize(subjects);
  for (auto at = notes_.lower_bound({dying, nullptr, nullptr, {}});
       at != notes_.end() && at->first.entity == dying; ++at) {
    if (at->first.pool == nullptr && !source_of(at->first)) subjects.push_back(at->first);
  }
  std::sort(subjects.begin() + held, subjects.end(), [](const Subject& a, const Subject& b) {
    return a.label == b.label ? a.target < b.target : label_before(*a.label, *b.label);
  });
  std::vector<Note> heard;
  for (const Subject& subject : subjects) {
    const auto found = notes_.find(subject);
    heard.push_back(found != notes_.end() ? found->second : read(subject));
    notes_.erase(subject);
  }
  for (std::size_t i = 0; i < subjects.size(); ++i) fire(subjects[i], heard[i], {}, failure);
}

void InheritedChanges::forget() {
  notes_.clear();
  order_.clear();
}

}  // namespace tickwire::detail
