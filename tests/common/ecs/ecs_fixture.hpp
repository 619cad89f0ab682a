#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tickwire/detail/access.hpp"
#include "tickwire/ecs.hpp"

namespace tickwire::test {

using detail::Access;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Body {
  int x = 0;
};
struct Speed {
  int x = 0;
};
struct Health {
  int amount = 0;
};
struct Dead {};

using Log = std::vector<std::string>;

/// The message of the Error that `fn` throws.
template <class Fn>
std::string error_of(Fn fn) {
  try {
    fn();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// A registry whose indexes are checked when the test ends.
class RegistryTest : public testing::Test {
 protected:
  void TearDown() override { Access::check_invariants(registry); }

  std::vector<Entity> create_bodies(int count) {
    std::vector<Entity> entities;
    entities.reserve(count);
    for (int i = 0; i < count; ++i) entities.push_back(registry.create(Body{i}));
    return entities;
  }
  std::vector<Entity> found(const Query& query) { return registry.query(query).entities(); }

  Registry registry;
  Systems systems;
  Log log;
};

}  // namespace tickwire::test
