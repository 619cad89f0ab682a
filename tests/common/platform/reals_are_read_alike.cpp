#include <gtest/gtest.h>

#include "platform/read_real.hpp"

namespace tickwire::detail {
namespace {

TEST(ReadReal, TakesWholeFiniteNumbersWithOrWithoutFromChars) {
  for (const auto read : {read_real, read_real_by_stream}) {
    EXPECT_EQ(read("0.1"), 0.1);
    EXPECT_EQ(read("-.5"), -0.5);
    EXPECT_EQ(read("7.038531e-26"), 7.038531e-26);
    EXPECT_EQ(read("1E+3"), 1000);
    EXPECT_EQ(read("5e-324"), 5e-324);
    for (const char* text :
         {"", "-", "+1", " 1", "1 ", "1,5", "1e", "1-2", "0x10", "1e999", "inf", "nan"}) {
      EXPECT_EQ(read(text), std::nullopt) << text;
    }
  }
}

}  // namespace
}  // namespace tickwire::detail
