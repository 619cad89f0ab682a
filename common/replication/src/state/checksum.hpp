// The hashes whose sum is a group's checksum. docs/reference/protocol.md specifies them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "replication/state/part.hpp"

namespace tickwire::detail {

std::uint64_t entity_hash(EntityId id, const Key& uid);

/// Hashes one part, for any number of entities.
class PartHasher {
 public:
  explicit PartHasher(const Part& part);

  /// A component gives its lanes and its rest; a link gives its whole value as `bytes`.
  std::uint64_t operator()(EntityId id, std::span<const std::int64_t> lanes,
                           std::string_view bytes);

 private:
  std::uint64_t seed_;
  std::vector<unsigned char> input_;
};

}  // namespace tickwire::detail
