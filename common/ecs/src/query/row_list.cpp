#include "query/row_list.hpp"

#include <algorithm>

namespace tickwire::detail {

void RowList::fill(const Visit& visit, const ParallelFunction& function) {
  parameters_ = function.parameters;
  size_ = 0;
  columns_.resize(function.needs.size());
  batches_.clear();
  values_.clear();
  entities_.clear();
  Cursor cursor(visit, function.needs, columns_.data());
  for (std::size_t count = 0; (count = cursor.next(count)) != 0; size_ += count) {
    const bool is_run = cursor.is_run();
    batches_.push_back(
        {size_, count, values_.size(), is_run ? cursor.entities() : nullptr, entities_.size()});
    if (!is_run) entities_.insert(entities_.end(), cursor.entities(), cursor.entities() + count);
    for (std::size_t row = 0; row < (is_run ? 1 : count); ++row) {
      for (const Column& column : columns()) {
        const Need::Kind kind = column.need->kind;
        const bool differs = kind == Need::Kind::required || kind == Need::Kind::optional;
        values_.push_back(differs && !is_run ? column.gathered[row] : column.first);
      }
    }
  }
}

void RowList::redirect_reads(const ValuesBefore& before) {
  for (std::size_t i = 0; i < parameters_; ++i) {
    if (columns_[i].need->writes || !before.has(columns_[i].pool)) continue;
    for (std::size_t at = i; at < values_.size(); at += parameters_) {
      if (values_[at] != nullptr) values_[at] = before.copy_of(*columns_[i].pool, values_[at]);
    }
  }
}

void RowList::mark_followed() {
  for (const Column& column : columns()) {
    if (!column.need->writes || column.pool == nullptr || !column.pool->marks().followed())
      continue;
    Pool& pool = *column.pool;
    if (is_most_of(size_, pool.size())) pool.marks().add_all();
    for (auto batch = batches_.begin(); batch != batches_.end() && pool.marks().wanted(); ++batch) {
      for (const std::uint32_t index : std::span(entities_of(*batch), batch->count)) {
        if (pool.position(index) != Pool::none) pool.mark(index);
      }
    }
  }
}

void RowList::visit(const Visit& visit, const ParallelFunction& function, ParallelLane& lane,
                    std::uint64_t seed, std::size_t begin, std::size_t end) const {
  auto batch = std::ranges::upper_bound(batches_, begin, {}, &Batch::first_row) - 1;
  for (; batch != batches_.end() && batch->first_row < end; ++batch) {
    function.run({visit, lane, seed, batch->first_row, entities_of(*batch), batch->run != nullptr,
                  values_.data() + batch->values,
                  std::max(begin, batch->first_row) - batch->first_row,
                  std::min(end - batch->first_row, batch->count)});
  }
}

}  // namespace tickwire::detail
