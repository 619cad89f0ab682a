#include "replication/send/registry_rows.hpp"

#include <array>

namespace tickwire::detail {

void RegistryRows::read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                        std::int64_t* lanes) const {
  const Pool& pool = routes_.pool(table.part());
  const EntityId* const ids = channel.group.ids().data();
  std::array<const void*, batch_rows> objects;
  // In two loops, so that the look-ups of rows that are far apart wait for memory together.
  std::array<std::uint32_t, batch_rows> indices;
  for (std::size_t i = 0; i < slots.size(); ++i) indices[i] = ids[slots[i]].index();
  const std::span<const std::uint32_t> flat = pool.index().flat();
  const std::byte* const values = pool.values();
  const std::size_t size = pool.type().size;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const std::uint32_t index = indices[i];
    objects[i] = values + size * (index < flat.size() ? SparseIndex::position_in(flat[index])
                                                      : pool.position(index));
    fetch_early(objects[i]);
  }
  routes_.encoder(table.part().type).read_lanes(objects.data(), slots.size(), lanes);
}

std::string_view RegistryRows::rest(const Channel& channel, const Table& table, Slot slot,
                                    std::string& scratch) const {
  const void* object = routes_.pool(table.part()).find(channel.group.ids()[slot].index());
  scratch.clear();
  routes_.encoder(table.part().type).write_rest(object, scratch);
  return scratch;
}

}  // namespace tickwire::detail
