#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "query/values_before.hpp"
#include "tickwire/systems.hpp"

namespace tickwire::detail {

/// Every row that a parallel system is to visit, so that threads can take any part of them. It
/// keeps its memory from one run to the next.
class RowList {
 public:
  /// Lists the rows, and marks what they can write. It holds until the registry next changes.
  void fill(const Visit& visit, const ParallelFunction& function);
  /// Makes the parameters that only read find the copies, as any other read does.
  void redirect_reads(const ValuesBefore& before);
  /// Marks again what followers were told of before it was written.
  void mark_followed();

  std::size_t size() const { return size_; }
  /// One for each of the function's parameters.
  std::span<const Column> columns() const { return std::span(columns_).first(parameters_); }

  /// Calls the function for the rows from `begin` to `end`.
  void visit(const Visit& visit, const ParallelFunction& function, ParallelLane& lane,
             std::uint64_t seed, std::size_t begin, std::size_t end) const;

 private:
  struct Batch {
    std::size_t first_row;
    std::size_t count;
    /// Where its values start in `values_`.
    std::size_t values;
    /// A run has its entities in its pool. Any other has them in `entities_`, from `gathered` on.
    const std::uint32_t* run;
    std::size_t gathered;
  };

  const std::uint32_t* entities_of(const Batch& batch) const {
    return batch.run != nullptr ? batch.run : entities_.data() + batch.gathered;
  }

  std::size_t parameters_ = 0;
  std::size_t size_ = 0;
  std::vector<Column> columns_;
  std::vector<Batch> batches_;
  std::vector<void*> values_;
  std::vector<std::uint32_t> entities_;
};

}  // namespace tickwire::detail
