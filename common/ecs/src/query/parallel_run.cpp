#include "query/parallel_run.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

namespace tickwire::detail {
namespace {

// Waking another thread costs about this much, so a system that is done sooner wakes none.
constexpr std::chrono::microseconds time_alone{100};

}  // namespace

void ParallelRun::run(const Visit& visit, const ParallelFunction& function, Random& random) {
  Storage& storage = Storage::of(*visit.core);
  storage.require_no_pass("run a parallel system");
  const std::uint64_t seed = function.wants_random ? random() : 0;
  const std::uint64_t undrawn = random.state();
  if (lanes_.empty()) lanes_.emplace_back();
  rows_.fill(visit, function);
  visit_frozen(storage, visit, function, seed);
  rows_.mark_followed();

  std::exception_ptr failure;
  std::size_t failed_row = rows_.size();
  std::vector<ParallelLane::Entry> entries;
  for (ParallelLane& lane : lanes_) {
    if (lane.failure && lane.failed_row < failed_row) {
      std::tie(failure, failed_row) = std::tie(lane.failure, lane.failed_row);
    }
    lane.failure = nullptr;
    std::ranges::move(lane.deferred, std::back_inserter(entries));
    lane.deferred.clear();
  }
  if (std::exchange(random, Random(undrawn)).state() != undrawn) {
    throw Error("a parallel system cannot use room.random(); take an EntityRandom");
  }
  if (failure) std::rethrow_exception(failure);

  // The changes of one row are side by side, in the order in which they were asked for.
  std::vector<std::pair<std::size_t, std::size_t>> order(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) order[i] = {entries[i].row, i};
  if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
  for (const auto& [row, i] : order) entries[i].change->apply(storage.registry());
}

void ParallelRun::visit_frozen(Storage& storage, const Visit& visit,
                               const ParallelFunction& function, std::uint64_t seed) {
  const Pass pass(storage);
  const auto thaw = [&](ValuesBefore* before) {
    storage.share(Storage::Sharing::none);
    before->withdraw();
  };
  const std::unique_ptr<ValuesBefore, decltype(thaw)> frozen(&before_, thaw);
  for (std::size_t i = 0; i < function.copied.size() && rows_.size() > 0; ++i) {
    Pool* pool = rows_.columns()[i].pool;
    if (function.copied[i] != nullptr && pool != nullptr) {
      before_.put_in_place(*pool, *function.copied[i]);
    }
  }
  rows_.redirect_reads(before_);
  // That writes to the pools, so it cannot wait for a query.
  storage.settle_followers();
  storage.share(Storage::Sharing::frozen);
  share_rows(storage, visit, function, seed);
}

// It starts alone, with ever longer slices. That also fills the registry's caches.
void ParallelRun::share_rows(Storage& storage, const Visit& visit, const ParallelFunction& function,
                             std::uint64_t seed) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const std::size_t size = rows_.size();
  const std::size_t threads = storage.workers().threads();
  std::size_t done = 0;
  while (done < size && (done == 0 || Clock::now() - start < time_alone)) {
    const std::size_t end = threads == 1 ? size : std::min(size, 2 * done + 1);
    rows_.visit(visit, function, lanes_.front(), seed, std::exchange(done, end), end);
  }
  if (done == size) return;

  // Enough jobs to even out the lanes, and few enough that they seldom share a line of the cache.
  const std::size_t job_rows = std::max<std::size_t>((size - done) / (32 * threads), 1);
  while (lanes_.size() < threads) lanes_.emplace_back();
  storage.share(Storage::Sharing::concurrent);
  storage.workers().run(
      (size - done + job_rows - 1) / job_rows, [&](std::size_t job, std::size_t lane) {
        const std::size_t begin = done + job * job_rows;
        rows_.visit(visit, function, lanes_[lane], seed, begin, std::min(size, begin + job_rows));
      });
}

}  // namespace tickwire::detail
