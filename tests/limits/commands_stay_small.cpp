#include "limits_fixture.hpp"
#include "live/command_reader.hpp"

namespace tickwire::test {
namespace {

TEST(HostileCommand, CannotStandForMegabytes) {
  Schema schema{"slabs"};
  schema.command<std::vector<Slab>>("Stack");
  const detail::LocalSchema local(schema, detail::SchemaForm::client);
  detail::CommandReader reader(local.wire(), local, detail::max_nesting);
  const auto refusal = [&](std::size_t slabs) {
    return refusal_of([&] { reader.read_command(0, repeated({"\x0a\x00", 2}, slabs)); });
  };
  EXPECT_EQ(refusal(30), "it was accepted");
  EXPECT_THAT(refusal(64), HasSubstr("with the fields that it leaves out, it is over the limit"));
  EXPECT_THAT(refusal(4000), HasSubstr("stands for far more data"));
}

}  // namespace
}  // namespace tickwire::test
