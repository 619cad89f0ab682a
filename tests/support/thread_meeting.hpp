#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace tickwire::test {

/// Makes sure that a parallel system is really shared. Its first entity takes long enough for the
/// rest to be worth other threads, and the next waits until a second thread has come.
class ThreadMeeting {
 public:
  /// Call it for each entity.
  void attend() {
    using Clock = std::chrono::steady_clock;
    const std::thread::id self = std::this_thread::get_id();
    if (!begun_.exchange(true)) {
      first_ = self;
      for (const auto end = Clock::now() + std::chrono::milliseconds(1); Clock::now() < end;) {
      }
      return;
    }
    if (self != first_) met_ = true;
    for (const auto end = Clock::now() + std::chrono::minutes(1); !met_ && Clock::now() < end;) {
      std::this_thread::yield();
    }
    late_ = late_ || !met_;
    met_ = true;
  }
  bool was_shared() const { return met_ && !late_; }

 private:
  std::atomic<bool> begun_ = false;
  std::atomic<bool> met_ = false;
  std::atomic<bool> late_ = false;
  std::thread::id first_;
};

}  // namespace tickwire::test
