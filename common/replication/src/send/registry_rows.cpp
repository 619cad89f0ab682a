#include "replication/send/registry_rows.hpp"

namespace tickwire::detail {

void RegistryRows::read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                        std::int64_t* lanes) {
  const Pool& pool = routes_.pool(table.part());
  const EntityId* const ids = channel.group.ids().data();
  for (std::size_t i = 0; i < slots.size(); ++i) objects_[i] = pool.find(ids[slots[i]].index());
  for (std::size_t i = 0; i < slots.size(); ++i) fetch_early(objects_[i]);
  encoder_ = &routes_.encoder(table.part().type);
  encoder_->read_lanes(objects_.data(), slots.size(), lanes);
}

std::string_view RegistryRows::rest(std::size_t row) {
  rest_.clear();
  encoder_->write_rest(objects_[row], rest_);
  return rest_;
}

}  // namespace tickwire::detail
