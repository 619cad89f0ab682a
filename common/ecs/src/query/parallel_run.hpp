#pragma once

#include <cstdint>
#include <deque>

#include "query/row_list.hpp"
#include "storage/storage.hpp"

namespace tickwire::detail {

/// Runs one parallel system. How the rows are split depends on the clock and on the free cores, and
/// nothing that a game can see depends on the split.
class ParallelRun {
 public:
  /// `random` is the room's generator, or one of the systems' own.
  void run(const Visit& visit, const ParallelFunction& function, Random& random);

 private:
  void visit_frozen(Storage& storage, const Visit& visit, const ParallelFunction& function,
                    std::uint64_t seed);
  void share_rows(Storage& storage, const Visit& visit, const ParallelFunction& function,
                  std::uint64_t seed);

  RowList rows_;
  ValuesBefore before_;
  std::deque<ParallelLane> lanes_;
};

}  // namespace tickwire::detail
