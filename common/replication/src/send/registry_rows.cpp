#include "replication/send/registry_rows.hpp"

#include <algorithm>

namespace tickwire::detail {

void RegistryRows::read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                        std::int64_t* lanes) {
  const Pool& pool = routes_.pool(table.part());
  const EntityId* const ids = channel.group.ids().data();
  // Local, so that the compiler need not reload the pool after each store.
  std::array<const void*, batch_rows> objects;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    objects[i] = pool.find(ids[slots[i]].index());
    fetch_early(objects[i]);
  }
  encoder_ = &routes_.encoder(table.part().type);
  encoder_->read_lanes(objects.data(), slots.size(), lanes);
  if (table.has_rest()) std::copy_n(objects.begin(), slots.size(), objects_.begin());
}

std::string_view RegistryRows::rest(std::size_t row) {
  rest_.clear();
  encoder_->write_rest(objects_[row], rest_);
  return rest_;
}

}  // namespace tickwire::detail
