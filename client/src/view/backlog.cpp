#include "view/backlog.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>

namespace tickwire::detail {
namespace {

constexpr double end_of_time = std::numeric_limits<double>::infinity();

using ComponentName = std::tuple<EntityId, const LocalType*, Key>;

ComponentName component_name(const Moment::Edit& edit) {
  return {edit.id, edit.part.type, edit.part.key};
}

double ticks_of(const Moment::Glide& glide) {
  return std::max(static_cast<double>(glide.end - glide.start), 1.0);
}

// Not a sample of a far cell or of a component with a rate.
bool spans_the_delta(const Moment::Glide& glide, const Moment& moment) {
  return glide.delay == 0 && glide.end == moment.tick && glide.end - glide.start == moment.stride;
}

bool has_arrived(const Moment::Glide& glide) { return glide.drawn == 1; }

}  // namespace

ErasedObject& Backlog::scratch_for(const LocalType& type) {
  std::optional<ErasedObject>& scratch = scratch_[type.number];
  return scratch ? *scratch : scratch.emplace(*type.type);
}

void Backlog::draw(double time) {
  std::size_t last_jump = 0;
  for (std::size_t i = shown_; i < moments_.size(); ++i) {
    if (moments_[i].jumps) last_jump = i + 1;
  }
  bool in_order = true;
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    Moment& moment = moments_[i];
    const double at = i < last_jump ? end_of_time : time;
    draw_glides(moment, at);
    if (i < shown_ || !in_order) continue;
    const auto tick = static_cast<double>(moment.tick);
    tell_events(moment, std::min(at, tick - 1));
    in_order = at >= tick;
    if (in_order) show(i);
  }
  if (shown_ == moments_.size() && shown_ > 1 && time > static_cast<double>(shown_tick_)) {
    extrapolate_newest(time);
  }
  // Extrapolation needs the last two.
  while (shown_ > 0 && moments_.size() > 2 &&
         std::ranges::all_of(moments_[0].glides, has_arrived)) {
    moments_.pop_front();
    --shown_;
  }
}

void Backlog::draw_glides(Moment& moment, double time) {
  if (moment.glides.empty()) return;
  const bool is_late = &moment == &moments_.back() && time > static_cast<double>(moment.tick);
  picture_.edit([&] {
    for (Moment::Glide& glide : moment.glides) {
      if (is_late && glide.drawn > 1) continue;
      const double left = static_cast<double>(glide.end + glide.delay) - time;
      const double fraction = std::clamp(1 - left / ticks_of(glide), 0.0, 1.0);
      if (has_arrived(glide) || std::exchange(glide.drawn, fraction) == fraction) continue;
      if (picture_.is_predicted(glide.id, glide.part)) continue;
      const LocalType& type = *glide.part.type;
      const void* value = glide.part.value.value().get();
      if (fraction < 1) {
        void* mixed = scratch_for(type).get();
        blend(*type.info, type.motions, glide.before.get(), value, fraction, mixed,
              ticks_of(glide));
        value = mixed;
      }
      picture_.write(glide.id, glide.part, value);
    }
  });
}

// What this has drawn counts as not arrived, so it is put right once a later tick has come.
void Backlog::extrapolate_newest(double time) {
  Moment& newest = moments_.back();
  const Moment& previous = moments_[moments_.size() - 2];
  if (previous.stride != newest.stride) return;
  std::map<ComponentName, const void*> oldest_values;
  for (const Moment::Glide& glide : previous.glides) {
    if (spans_the_delta(glide, previous)) oldest_values[component_name(glide)] = glide.before.get();
  }
  const double beyond = (time - static_cast<double>(newest.tick)) / newest.stride;
  picture_.edit([&] {
    for (Moment::Glide& glide : newest.glides) {
      const auto oldest = oldest_values.find(component_name(glide));
      if (oldest == oldest_values.end() || !spans_the_delta(glide, newest)) continue;
      if (std::exchange(glide.drawn, 1 + beyond) == 1 + beyond) continue;
      if (picture_.is_predicted(glide.id, glide.part)) continue;
      const LocalType& type = *glide.part.type;
      void* value = scratch_for(type).get();
      extrapolate(*type.info, type.motions,
                  {oldest->second, glide.before.get(), glide.part.value.value().get()}, beyond,
                  value, newest.stride);
      picture_.write(glide.id, glide.part, value);
    }
  });
}

// A component with a rate can still be gliding when a later tick replaces it.
void Backlog::cancel_glides_before(std::size_t position) {
  std::optional<std::set<ComponentName>> replaced;
  for (std::size_t i = 0; i < position; ++i) {
    for (Moment::Glide& glide : moments_[i].glides) {
      if (has_arrived(glide)) continue;
      if (!replaced) {
        replaced.emplace();
        for (const Moment::Edit& edit : moments_[position].put)
          replaced->insert(component_name(edit));
      }
      if (replaced->contains(component_name(glide))) glide.drawn = 1;
    }
  }
}

void Backlog::show(std::size_t position) {
  Moment& moment = moments_[position];
  cancel_glides_before(position);
  if (moment.replaces) picture_.clear();
  picture_.remove(moment.removed);
  picture_.edit([&] {
    if (moment.replaces) {
      const EntityId global = EntityId::global();
      for (const TypedPart& part : parts_of(picture_.registry(), schema_, global)) {
        picture_.take(global, part);
      }
    }
    for (const auto& [id, uid] : moment.created) {
      if (!picture_.hidden().contains(id)) picture_.create(id, uid);
    }
    for (const auto& [id, part] : moment.taken) {
      if (!picture_.is_predicted(id, part)) picture_.take(id, part);
    }
    for (const auto& [id, part] : moment.put) {
      if (!picture_.is_predicted(id, part)) picture_.put(id, part);
    }
  });
  moment.put.clear();
  shown_ = position + 1;
  shown_tick_ = moment.tick;
  tell_events(moment, end_of_time);
}

void Backlog::tell_events(Moment& moment, double until) {
  auto event = moment.events.begin();
  for (; event != moment.events.end() && static_cast<double>(event->tick) <= until; ++event) {
    event_hooks_[event->type->number].run(picture_.thrown(), event->value.get());
  }
  moment.events.erase(moment.events.begin(), event);
}

}  // namespace tickwire::detail
