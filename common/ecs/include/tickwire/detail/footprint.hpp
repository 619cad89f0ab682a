#pragma once

#include <cstddef>

namespace tickwire {
class Registry;
}

namespace tickwire::detail {

/// About how many bytes a tag, a relation or a link takes, without its key and its value.
inline constexpr std::size_t edge_footprint = 256;
/// A pool takes this much to find any of 1024 neighbouring entities.
inline constexpr std::size_t pool_page_footprint = 4096;

/// About how many bytes a registry's pools and edges take, without what components and keys own.
/// It visits pools, their pages and labels, but no entity.
std::size_t footprint(const Registry& registry);

}  // namespace tickwire::detail
