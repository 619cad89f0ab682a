#include <gmock/gmock.h>

#include "replication/codec/tick_piece.hpp"
#include "support/stream_reader.hpp"
#include "tickwire/random.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {
namespace {

// One field of a ServerMessage: mostly a tick, and sometimes another member or an unknown one.
std::string random_server_field(Random& random) {
  if (random.chance(0.1)) return "\x7b\x08\x01\x7b\x7c\x7c";
  v1::ServerMessage message;
  if (random.chance(0.15)) {
    random.chance(0.5) ? message.mutable_pong()->set_stamp(1)
                       : message.mutable_close()->set_reason("r");
    return message.SerializeAsString();
  }
  if (random.chance(0.15)) {
    message.set_compact(random.chance(0.5) ? "short" : "");
    return message.SerializeAsString();
  }
  v1::Tick& tick = *message.mutable_tick();
  if (random.chance(0.3)) tick.set_compact("long");
  tick.set_tick(random.integer(0, 3));
  tick.set_more(random.chance(0.3));
  if (random.chance(0.3)) tick.mutable_snapshot();
  while (random.chance(0.4)) tick.add_dropped(random.integer(0, 300));
  while (random.chance(0.5)) tick.add_sections()->set_group(random.integer(0, 300));
  while (random.chance(0.3)) tick.add_events()->set_value("event");
  return message.SerializeAsString();
}

TEST(TickPieces, AreReadAsProtobufReadsTheirFrames) {
  Random random(1);
  int ticks = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string body = random_server_field(random);
    while (random.chance(0.5)) body += random_server_field(random);
    v1::ServerMessage message;
    ASSERT_TRUE(message.ParseFromString(body));
    const auto piece = detail::TickPiece::in_frame(body);
    ASSERT_EQ(piece.has_value(), tick_in(message).has_value()) << round;
    if (!piece) continue;
    ++ticks;
    v1::Tick tick = tick_in(message).value();
    EXPECT_EQ(std::tuple(piece->tick(), piece->more(), piece->is_snapshot(), piece->drops_groups()),
              std::tuple(tick.tick(), tick.more(), tick.has_snapshot(), !tick.dropped().empty()));
    v1::Tick whole;
    ASSERT_TRUE(whole.ParseFromString(std::string(piece->fields())));
    EXPECT_EQ(whole.SerializeAsString(), tick.SerializeAsString());
    v1::Tick rest;
    ASSERT_TRUE(rest.ParseFromString(piece->without_state()));
    tick.clear_sections();
    tick.clear_compact();
    EXPECT_EQ(rest.SerializeAsString(), tick.SerializeAsString());
  }
  EXPECT_GT(ticks, 500);
}

}  // namespace
}  // namespace tickwire::test
