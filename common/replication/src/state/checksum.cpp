#include "state/checksum.hpp"

#include <xxhash.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

namespace tickwire::detail {

std::uint64_t entity_hash(EntityId id, const Key& uid) {
  std::string input(8, '\0');
  boost::endian::store_little_u64(reinterpret_cast<unsigned char*>(input.data()), id.value());
  put_key(input, uid);
  return XXH64(input.data(), input.size(), 0);
}

PartHasher::PartHasher(const Part& part) {
  std::string name;
  put_part(name, part);
  seed_ = XXH64(name.data(), name.size(), 0);
}

std::uint64_t PartHasher::operator()(EntityId id, std::span<const std::int64_t> lanes,
                                     std::string_view bytes) {
  input_.resize(8 + 8 * lanes.size() + bytes.size());
  unsigned char* at = input_.data();
  boost::endian::store_little_u64(at, id.value());
  for (const std::int64_t lane : lanes) boost::endian::store_little_s64(at += 8, lane);
  std::ranges::copy(bytes, at + 8);
  return XXH64(input_.data(), input_.size(), seed_);
}

}  // namespace tickwire::detail
