#include "storage.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/detail/footprint.hpp"

namespace tickwire::detail {

std::size_t Storage::footprint() const {
  static_assert(pool_page_footprint == sizeof(std::uint32_t) << Pool::page_bits);
  std::size_t bytes = 0;
  for (const auto& each : pools_) {
    if (!each) continue;
    bytes += sizeof(Pool) + each->flat_.size() * sizeof(std::uint32_t) +
             each->capacity_ * (each->type().size + sizeof(std::uint32_t)) +
             each->pages_.capacity() * sizeof(void*);
    for (const std::uint32_t* page : each->pages_) bytes += page ? pool_page_footprint : 0;
  }
  for (const auto& each : edges_.labels()) {
    if (!each) continue;
    bytes += sizeof(EdgeLabel) + (each->origins.bucket_count() + each->targets.bucket_count()) * 9 +
             each->edge_count * (edge_footprint + (each->type ? each->type->size : 0));
  }
  return bytes;
}

std::size_t footprint(const Registry& registry) {
  return Storage::of(Access::core(registry)).footprint();
}

}  // namespace tickwire::detail
