#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/replay.hpp>

#include "games/fussy_game.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using fussy::Grade;
using fussy::Report;
using testing::HasSubstr;

class ThrowingAdapter : public testing::TestWithParam<std::pair<int, std::string>> {
 protected:
  void expect_closed_with_the_reason() {
    harness.tick();
    ASSERT_TRUE(client.close_reason());
    EXPECT_THAT(client.close_reason()->text, HasSubstr(GetParam().second));
    EXPECT_FALSE(client.poll());

    harness.stop();
    Replay replay{fussy::schema(), folder / "match"};
    replay.step();
    for (int tries = 0; tries < 2; ++tries) {
      EXPECT_THAT([&] { replay.step(); },
                  testing::ThrowsMessage<Error>(HasSubstr(GetParam().second)));
    }
  }

  ScratchFolder folder;
  const Report bad{Grade(GetParam().first)};
  Harness harness{fussy::schema(),
                  [](Room& room) { room.registry()["old"].set(Report{}); },
                  {.record = folder / "match"}};
  TestClient& client = harness.spectate();
};

TEST_P(ThrowingAdapter, InANewComponent) {
  harness.room().registry().create(bad);
  expect_closed_with_the_reason();
}

TEST_P(ThrowingAdapter, InAChange) {
  harness.room().registry()["old"].set(bad);
  expect_closed_with_the_reason();
}

TEST_P(ThrowingAdapter, InAnEvent) {
  client.on_event([](const Report&) {});
  harness.room().send(bad);
  harness.tick();
  EXPECT_THAT(client.close_reason().value().text, HasSubstr(GetParam().second));
}

INSTANTIATE_TEST_SUITE_P(
    Throwing, ThrowingAdapter,
    testing::Values(std::pair<int, std::string>(fussy::out_of_range_when_read, "no such grade"),
                    std::pair<int, std::string>(fussy::text_when_read, "an unreadable grade"),
                    std::pair<int, std::string>(fussy::number_when_read, "an unknown type")),
    [](const auto& each) { return std::to_string(each.param.first); });

}  // namespace
}  // namespace tickwire::test
