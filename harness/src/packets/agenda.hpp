#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// What is to happen on one link, in the order of virtual time.
class Agenda {
 public:
  explicit Agenda(TimePoint start) : now_(start) {}

  /// The time of the event that runs, or that ran last.
  TimePoint now() const { return now_; }
  void add(TimePoint at, std::function<void()> event) {
    events_.emplace(std::max(at, now_), std::move(event));
  }

  /// Returns false if nothing is due by then.
  bool run_next(TimePoint until) {
    if (events_.empty() || events_.begin()->first > until) return false;
    const auto event = events_.extract(events_.begin());
    now_ = event.key();
    event.mapped()();
    return true;
  }

 private:
  TimePoint now_;
  std::multimap<TimePoint, std::function<void()>> events_;
};

}  // namespace tickwire::detail
