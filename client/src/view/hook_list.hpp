#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "tickwire/hooks.hpp"

namespace tickwire::detail {

/// Hooks that are not a registry's, with the same rules: in order, removable at any time, and all
/// run even if one throws.
template <class... Arguments>
class HookList {
 public:
  Hook add(std::function<void(Arguments...)> fn) {
    std::erase_if(entries_, [this](const auto& entry) { return !running_ && entry->removed; });
    entries_.push_back(std::make_shared<Entry>(std::move(fn)));
    return Hook(entries_.back());
  }

  bool empty() const { return entries_.empty(); }

  /// Leaves the first exception in `thrown`, unless that has one.
  void run(std::exception_ptr& thrown, Arguments... arguments) {
    const bool nested = std::exchange(running_, true);
    for (std::size_t i = 0, count = entries_.size(); i < count; ++i) {
      try {
        if (!entries_[i]->removed) entries_[i]->fn(arguments...);
      } catch (...) {
        if (!thrown) thrown = std::current_exception();
      }
    }
    running_ = nested;
  }

 private:
  struct Entry final : HookEntry {
    explicit Entry(std::function<void(Arguments...)> function) : fn(std::move(function)) {}
    void remove() override { removed = true; }

    std::function<void(Arguments...)> fn;
    bool removed = false;
  };

  std::vector<std::shared_ptr<Entry>> entries_;
  bool running_ = false;
};

}  // namespace tickwire::detail
