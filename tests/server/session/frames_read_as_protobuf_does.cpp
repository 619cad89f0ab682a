#include <gmock/gmock.h>

#include <array>

#include "schema/wire/proto_output.hpp"
#include "server/session/client_frame.hpp"
#include "tickwire/random.hpp"

namespace tickwire::test {
namespace {

// An unknown group, an unknown number, and field 2 with the wrong wire type.
std::string random_unknown_field(Random& random) {
  const std::array fields{"\x7b\x08\x01\x7c", "\x78\x01", "\x15\x01\x02\x03\x04"};
  return fields.at(random.integer<std::size_t>(0, fields.size() - 1));
}

std::string random_command_fields(Random& random) {
  v1::Command command;
  if (random.chance(0.7)) command.set_sequence(UINT64_MAX >> random.integer(0U, 63U));
  command.set_held(random.chance(0.3));
  if (random.chance(0.5)) command.mutable_value()->set_type(random.integer(0, 300));
  if (random.chance(0.5))
    command.mutable_value()->set_value(std::string(random.integer<std::size_t>(0, 200), 'v'));
  if (random.chance(0.3)) command.mutable_seen()->set_tick(random.integer(0, 300));
  if (random.chance(0.3)) command.mutable_seen()->set_stride(random.integer(0, 3));
  if (random.chance(0.3)) command.mutable_seen()->set_later(random.integer(0, 3));
  if (random.chance(0.3)) command.mutable_seen()->set_behind(random.chance(0.5) ? -1.5F : 0.25F);
  return command.SerializeAsString() + (random.chance(0.1) ? random_unknown_field(random) : "");
}

// One field of a ClientMessage: mostly a command, and sometimes another member or an unknown one.
std::string random_client_field(Random& random) {
  if (random.chance(0.05)) return random_unknown_field(random);
  std::string bytes;
  if (random.chance(0.6)) {
    detail::put_bytes(bytes, v1::ClientMessage::kCommandFieldNumber, random_command_fields(random));
    return bytes;
  }
  v1::ClientMessage message;
  if (random.chance(0.6)) {
    message.set_confirmed(random.integer(0, 300));
  } else {
    random.chance(0.5) ? message.set_answered(1) : message.mutable_ping()->set_stamp(1);
  }
  return message.SerializeAsString();
}

void expect_same(const detail::SentCommand& sent, const v1::Command& expected) {
  const auto [type, bytes] = sent.value.value_or(detail::SentValue());
  EXPECT_EQ(
      std::tuple(sent.sequence, sent.held, sent.value.has_value(), sent.seen.has_value()),
      std::tuple(expected.sequence(), expected.held(), expected.has_value(), expected.has_seen()));
  EXPECT_EQ(type, expected.value().type());
  EXPECT_EQ(bytes, expected.value().value());
  EXPECT_EQ(sent.seen.value_or(v1::ViewTime()).SerializeAsString(),
            expected.seen().SerializeAsString());
}

TEST(ClientFrames, AreReadAsProtobufReadsThem) {
  Random random(1);
  int commands = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = random_client_field(random);
    while (random.chance(0.5)) bytes += random_client_field(random);
    v1::ClientMessage expected;
    ASSERT_TRUE(expected.ParseFromString(bytes));
    SCOPED_TRACE(round);
    const detail::ClientFrame frame(bytes);
    ASSERT_EQ(frame.command().has_value(), expected.has_command());
    if (const auto& command = frame.command()) {
      ++commands;
      expect_same(*command, expected.command());
    }
    expected.clear_command();
    ASSERT_EQ(frame.message().SerializeAsString(), expected.SerializeAsString());
  }
  EXPECT_GT(commands, 1000);
}

TEST(ClientFrames, ThatAreCutShortInsideACommandAreRefused) {
  const auto read = [](std::string_view bytes) { const detail::ClientFrame frame(bytes); };
  // In the command, in its value, and in its view time.
  for (const char* bytes :
       {"\x12\x01\x08", "\x12\x04\x12\x02\x12\x05", "\x12\x04\x22\x02\x1d\x01"}) {
    EXPECT_THAT(
        [&] { read(bytes); },
        testing::ThrowsMessage<Error>(testing::HasSubstr("not a valid tickwire.v1.ClientMessage")));
  }
}

}  // namespace
}  // namespace tickwire::test
