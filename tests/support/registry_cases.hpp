#pragma once

// Plays tests/data/registry_cases.jsonl: changes to a registry, and the answers that tcod-ecs 5.5.0
// gave after them. The components are `int`, `std::string` and Vec2, with or without a name.

#include <boost/describe/class.hpp>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "tickwire/registry.hpp"

namespace tickwire::test {

struct Vec2 {
  int x = 0;
  int y = 0;
};
BOOST_DESCRIBE_STRUCT(Vec2, (), (x, y))

/// How one case is played. Each call is given the registry that the changes go to.
struct CasePlayer {
  /// Returns the registry that answers a check, such as a mirror after one more tick. If it is
  /// empty, the changed registry answers.
  std::function<const Registry&(Registry&)> answering;
  /// Saves the registry, and loads the save into it or assigns it the loaded copy. If it is empty,
  /// `save_and_load_image` does.
  std::function<void(Registry&)> save_load;
};

struct CaseResults {
  std::size_t cases = 0;
  std::size_t checks = 0;
  /// One line for each wrong answer, and for each exception, which ends its case.
  std::vector<std::string> failures;
};

/// The file that TICKWIRE_REGISTRY_CASES names, or else the one in tests/data.
std::string registry_cases_path();

/// Plays each case on an empty registry, which it first passes to `start`. The player is destroyed
/// before that registry. Throws if the file cannot be read.
CaseResults play_registry_cases(const std::function<CasePlayer(Registry&)>& start = {},
                                const std::string& path = registry_cases_path());

/// Replaces a registry by a copy made through an Image. Its components must be `std::string`, or
/// trivially copyable.
void save_and_load_image(Registry& registry);

}  // namespace tickwire::test
