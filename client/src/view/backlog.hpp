#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "view/hook_list.hpp"
#include "view/moment.hpp"
#include "view/picture.hpp"

namespace tickwire::detail {

/// The ticks that a mirror has and its picture has not finished with. It draws them at any time
/// from the last one that it drew at, up to a little past the newest tick.
class Backlog {
 public:
  Backlog(Picture& picture, const LocalSchema& schema)
      : picture_(picture),
        schema_(schema),
        event_hooks_(schema.types().size()),
        scratch_(schema.types().size()) {}

  /// The last tick whose births, deaths and other steps the picture has.
  std::uint64_t shown_tick() const { return shown_tick_; }
  /// How many ticks wait for that.
  std::size_t waiting() const { return moments_.size() - shown_; }
  HookList<const void*>& event_hooks(const LocalType& type) { return event_hooks_[type.number]; }

  void add(Moment moment) { moments_.push_back(std::move(moment)); }
  void draw(double time);
  /// No tick will follow, so what is drawn later for its rate comes to its last value.
  void finish();

 private:
  void draw_glides(Moment& moment, double time);
  void extrapolate_newest(double time);
  void forget_arrivals();
  void take_guessed_parts(EntityId id, const Moment& moment);
  void show(std::size_t position);
  void cancel_glides_before(std::size_t position);
  void tell_events(Moment& moment, double until);
  ErasedObject& scratch_for(const LocalType& type);

  Picture& picture_;
  const LocalSchema& schema_;
  std::deque<Moment> moments_;
  // So many at the front have been shown, though some of their values may still be gliding.
  std::size_t shown_ = 0;
  std::uint64_t shown_tick_ = 0;
  // These two are by local type.
  std::vector<HookList<const void*>> event_hooks_;
  std::vector<std::optional<ErasedObject>> scratch_;
};

}  // namespace tickwire::detail
