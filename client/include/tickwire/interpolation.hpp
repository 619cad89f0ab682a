#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <utility>

#include "tickwire/detail/timeline.hpp"
#include "tickwire/mirror.hpp"

namespace tickwire {

template <class T>
struct InterpolationOptions {
  /// For a named component.
  Key name;
  /// How many ticks are remembered. Memory goes with the number of changes in that many.
  std::uint64_t history = 64;
  /// Gives the value a fraction of the way from one tick's to the next one's. By default every
  /// number in T moves in a straight line, or as the schema's `angle`, `quaternion` and `snap_over`
  /// say, and all else keeps its old value until the next tick.
  std::function<T(const T& from, const T& to, double fraction)> blend;
};

/// Remembers the recent values of one component on a mirror, to give its value between ticks:
///
///     Interpolation<Body> bodies{client};
///     draw(bodies.at(entity, client.render_time()));
///
/// It never changes the mirror, and must not outlive it.
template <class T>
class Interpolation {
 public:
  explicit Interpolation(Mirror& mirror, InterpolationOptions<T> options = {})
      : registry_(mirror.registry()),
        options_(std::move(options)),
        timeline_(mirror, detail::checked_type<T>(), options_.history,
                  [this](std::size_t count) {
                    for (; count > 0; --count) before_.pop_front();
                  }),
        hook_(mirror.on_change<T>(options_.name,
                                  [this](ConstEntity entity, const T* before, const T* after) {
                                    if (!before || !after) return timeline_.forget(entity);
                                    // The copy first, since it is the game's code and may throw.
                                    before_.push_back(*before);
                                    timeline_.add(entity);
                                  })) {}
  Interpolation(const Interpolation&) = delete;
  Interpolation& operator=(const Interpolation&) = delete;
  ~Interpolation() { hook_.remove(); }

  /// The component at a time in ticks. Past the mirror's tick it is the mirror's value. Before the
  /// component appeared, the mirror jumped or the history begins, it is the first value since.
  /// One with a `rate` is a sample later than that time, so that there is a next one to glide to.
  /// Throws if the entity is gone or lacks the component.
  T at(EntityId id, double time) const {
    ConstEntity holder = registry_.get(id);
    const T& now = options_.name.empty() ? holder.get<T>() : holder.get<T>(options_.name);
    while (!holder.owns<T>(options_.name)) holder = *holder.target(is_a);
    const detail::Timeline::Span span = timeline_.locate(holder, time);
    const auto [from, to, fraction, ticks] = span;
    if (!from) return now;
    if (fraction == 0) return before_[*from];
    const T& next = to ? before_[*to] : now;
    if (options_.blend) return options_.blend(before_[*from], next, fraction);
    T result{};
    timeline_.mix(detail::type_of<T>(), &before_[*from], &next, span, &result);
    return result;
  }

 private:
  const Registry& registry_;
  InterpolationOptions<T> options_;
  // For each change on the timeline, the value that it replaced.
  std::deque<T> before_;
  detail::Timeline timeline_;
  Hook hook_;
};

}  // namespace tickwire
