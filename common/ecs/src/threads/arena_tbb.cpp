#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

#include "threads/arena.hpp"

namespace tickwire::detail {
namespace {

class TbbArena final : public Arena {
 public:
  explicit TbbArena(int threads) : arena_(threads) {
    // Only to raise the pool's size. A lower limit would also hold for a game's own use of oneTBB.
    if (threads > tbb::info::default_concurrency()) {
      larger_pool_.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  void run(std::size_t lanes, Work& work) override {
    arena_.execute([&] {
      tbb::parallel_for(
          std::size_t{0}, lanes, [&work](std::size_t lane) { work.run_lane(lane); },
          tbb::simple_partitioner());
    });
  }

 private:
  std::optional<tbb::global_control> larger_pool_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Arena> Arena::make(std::size_t threads) {
  return std::make_unique<TbbArena>(static_cast<int>(threads));
}

}  // namespace tickwire::detail
