#include "replication/thin/strides.hpp"

#include <algorithm>

namespace tickwire::detail {

void Stride::begin_round(std::uint64_t number, std::uint32_t checksum_interval) {
  round_ = {.number = number, .checksum_interval = std::max(checksum_interval, 1U)};
}

void Stride::end_round() {
  baselines_.begin_round(false);
  departures_.begin_tick(true);
  cache_.clear();
}

void Strides::begin_tick(std::uint64_t tick) {
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    if (strides_[i] && is_due(1U << i)) strides_[i]->end_round();
  }
  previous_ = std::exchange(tick_, tick);
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    if (strides_[i]) begin_round(*strides_[i], 1U << i);
  }
}

void Strides::begin_round(Stride& shared, std::uint32_t stride) const {
  shared.begin_round(tick_ / stride, checksum_interval_ / stride);
}

Stride& Strides::at(std::uint32_t stride) {
  std::unique_ptr<Stride>& shared = strides_.at(static_cast<std::size_t>(std::countr_zero(stride)));
  if (!shared) {
    shared = make_private();
    begin_round(*shared, stride);
  }
  return *shared;
}

std::unique_ptr<Stride> Strides::make_private() const {
  return std::make_unique<Stride>(schema_, executor_, workers_);
}

std::size_t Strides::copied_entities() const {
  std::size_t entities = 0;
  for (const auto& shared : strides_) {
    if (!shared) continue;
    for (const auto& baseline : shared->channels().all()) {
      if (baseline) entities += baseline->group.size();
    }
  }
  return entities;
}

}  // namespace tickwire::detail
