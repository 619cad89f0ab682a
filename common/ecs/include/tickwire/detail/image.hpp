#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tickwire/detail/component_type.hpp"
#include "tickwire/key.hpp"

namespace tickwire::detail {

/// All that decides a registry's future, except the values of components and links. Entities are
/// named by index. Alignment follows from the order of the pools, and tags, relations and links are
/// always kept sorted, so neither has state of its own. Hooks and cascades are code, not state.
struct Image {
  struct Uid {
    std::uint32_t entity;
    Key uid;
  };
  struct Components {
    ComponentType type;
    Key name;
    /// In storage order: `entities[i]` has the value `Pool::at(i)`.
    std::vector<std::uint32_t> entities;
  };
  struct Tagged {
    Key tag;
    std::vector<std::uint32_t> entities;
  };
  /// An origin and a target.
  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  struct Relations {
    Key tag;
    std::vector<Pair> pairs;
  };
  struct Links {
    ComponentType type;
    Key name;
    std::vector<Pair> pairs;
  };

  /// For each index, the generation of its entity, or of its next one if it is free. A retired
  /// index has `EntityId::max_generation + 1`. Every other index is alive.
  std::vector<std::uint32_t> generations;
  /// The last is used first.
  std::vector<std::uint32_t> free;
  std::vector<Uid> uids;
  /// None of these is empty after `capture`. They are sorted by type name and key.
  std::vector<Components> pools;
  std::vector<Tagged> tags;
  std::vector<Relations> relations;
  std::vector<Links> links;
};

}  // namespace tickwire::detail
