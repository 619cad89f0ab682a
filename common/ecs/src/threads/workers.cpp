#include "ecs/threads/workers.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <string>
#include <utility>

#include "ecs/threads/cores.hpp"
#include "threads/arena.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// For the whole process, as its cores are.
std::atomic<std::size_t> busy_threads = 0;
thread_local std::size_t busy_depth = 0;

// The lanes take the jobs one by one. ThreadSanitizer cannot see into oneTBB, so `lanes_left_` also
// shows it what happens before the jobs and what after.
class JobQueue final : public Arena::Work {
 public:
  JobQueue(std::size_t count, const Workers::Job& job, std::size_t lanes)
      : count_(count), job_(job) {
    lanes_left_.store(lanes, std::memory_order_release);
  }

  void run_lane(std::size_t lane) noexcept override {
    static_cast<void>(lanes_left_.load(std::memory_order_acquire));
    take_jobs(lane);
    lanes_left_.fetch_sub(1, std::memory_order_release);
  }

  void finish() {
    static_cast<void>(lanes_left_.load(std::memory_order_acquire));
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void take_jobs(std::size_t lane) {
    const Workers::Busy busy;
    for (std::size_t number = 0;
         (number = next_.fetch_add(1, std::memory_order_relaxed)) < count_;) {
      try {
        job_(number, lane);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (failure_ && failed_job_ < number) continue;
        failure_ = std::current_exception();
        failed_job_ = number;
      }
    }
  }

  std::size_t count_;
  const Workers::Job& job_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> lanes_left_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::size_t failed_job_ = 0;
};

}  // namespace

Workers::Busy::Busy() {
  if (busy_depth++ == 0) busy_threads.fetch_add(1, std::memory_order_relaxed);
}

Workers::Busy::~Busy() {
  if (--busy_depth == 0) busy_threads.fetch_sub(1, std::memory_order_relaxed);
}

Workers::Workers() = default;
Workers::~Workers() = default;

void Workers::set_threads(std::size_t threads) {
  if (threads > most_threads) {
    throw Error("the number of threads must be from 1 to " + std::to_string(most_threads) +
                ", or 0 for one on each core");
  }
  if (std::exchange(threads_, threads) != threads) arena_.reset();
}

std::size_t Workers::threads() const { return threads_ != 0 ? threads_ : usable_cores(); }

void Workers::run(std::size_t count, const Job& job) {
  const Busy busy;
  const std::size_t others = std::min(busy_threads.load(std::memory_order_relaxed), threads()) - 1;
  std::size_t lanes = std::min(count, threads() - others);
  if (lanes > 1 && !arena_) arena_ = Arena::make(threads());
  if (lanes == 0 || !arena_) lanes = 1;
  JobQueue queue(count, job, lanes);
  lanes == 1 ? queue.run_lane(0) : arena_->run(lanes, queue);
  queue.finish();
}

}  // namespace tickwire::detail
