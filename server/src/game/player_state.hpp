#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tickwire/audience.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

struct PlayerState {
  std::string name;
  EntityId entity;
  std::vector<Team> teams;
  std::optional<std::vector<EntityId>> viewpoints;
  std::optional<double> view_radius;
  std::optional<std::uint64_t> dropped_at;
  std::optional<std::string> kicked;
  /// In bytes a second, or 0.
  std::size_t budget = 0;
};

}  // namespace tickwire::detail
