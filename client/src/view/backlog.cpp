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
  forget_arrivals();
}

void Backlog::finish() {
  for (std::size_t i = 0; i < shown_; ++i) draw_glides(moments_[i], end_of_time);
}

// Extrapolation needs the last two moments whole.
void Backlog::forget_arrivals() {
  const std::size_t done =
      std::min(shown_, moments_.size() - std::min<std::size_t>(moments_.size(), 2));
  const auto end = moments_.begin() + static_cast<std::ptrdiff_t>(done);
  for (auto moment = moments_.begin(); moment != end; ++moment) {
    if (std::erase_if(moment->glides, has_arrived) > moment->glides.size())
      moment->glides.shrink_to_fit();
  }
  const auto kept =
      std::remove_if(moments_.begin(), end, [](const Moment& each) { return each.glides.empty(); });
  shown_ -= static_cast<std::size_t>(end - kept);
  moments_.erase(kept, end);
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

// Of a predicted birth: what it was born with, and the room's entity has not come with.
void Backlog::take_guessed_parts(EntityId id, const Moment& moment) {
  for (const TypedPart& part : parts_of(picture_.registry(), schema_, id)) {
    const auto is_it = [&](const Moment::Edit& edit) {
      return edit.id == id && edit.part.type == part.type && edit.part.key == part.key &&
             edit.part.target == part.target;
    };
    if (picture_.is_predicted(id, part) || std::ranges::any_of(moment.put, is_it)) continue;
    picture_.take(id, part);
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
      if (picture_.has(id)) take_guessed_parts(id, moment);
      if (!picture_.hidden().contains(id)) picture_.create(id, uid);
    }
    for (const auto& [id, part] : moment.taken) {
      if (!picture_.is_predicted(id, part)) picture_.take(id, part);
    }
    for (const auto& [id, part] : moment.put) {
      if (!picture_.is_predicted(id, part)) picture_.put(id, part);
    }
  });
  moment = {.tick = moment.tick,
            .stride = moment.stride,
            .glides = std::move(moment.glides),
            .events = std::move(moment.events)};
  shown_ = position + 1;
  shown_tick_ = moment.tick;
  tell_events(moment, end_of_time);
}

void Backlog::tell_events(Moment& moment, double until) {
  auto event = moment.events.begin();
  for (; event != moment.events.end() && static_cast<double>(event->tick) <= until; ++event) {
    HookList<const void*>& hooks = event_hooks_[event->type->number];
    if (hooks.empty()) continue;
    void* value = scratch_for(*event->type).get();
    try {
      event->decoder.decode(event->bytes, value);
      hooks.run(picture_.thrown(), value);
    } catch (...) {
      if (!picture_.thrown()) picture_.thrown() = std::current_exception();
    }
  }
  moment.events.erase(moment.events.begin(), event);
}

}  // namespace tickwire::detail
