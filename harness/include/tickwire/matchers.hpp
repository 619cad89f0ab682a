// For GoogleTest. Only this header needs it: link GTest::gmock yourself.
#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "tickwire/harness.hpp"

namespace tickwire {

/// Matches a TestClient whose mirror equals all that it may see of the room's registry, and
/// explains each difference: `EXPECT_THAT(ann, tickwire::InSync())`.
class InSync {
 public:
  using is_gtest_matcher = void;

  bool MatchAndExplain(const TestClient& client, std::ostream* out) const {
    const auto differences = client.differences();
    for (const std::string& line : differences) {
      if (out != nullptr) *out << "\n  " << line;
    }
    return differences.empty();
  }
  void DescribeTo(std::ostream* out) const { *out << "mirrors what the room shows it"; }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "differs from what the room shows it";
  }
};

}  // namespace tickwire
