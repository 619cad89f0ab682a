#include "client/session/client_session.hpp"
#include "limits_fixture.hpp"
#include "replication/state/state_json.hpp"
#include "schema/wire/proto_output.hpp"
#include "support/lane_tables.hpp"
#include "support/pipeline.hpp"
#include "support/scripted_transport.hpp"
#include "support/stream_reader.hpp"
#include "tickwire/client.hpp"

namespace tickwire::test {
namespace {

class LimitedClient : public Client {
 public:
  explicit LimitedClient(std::unique_ptr<detail::ClientTransport> transport)
      : Client(slab_schema(), std::move(transport), {}, {.memory_limit = small_limit}) {}
  using Client::session;
};

class HostileStream : public testing::Test {
 protected:
  HostileStream() {
    v1::ServerMessage message;
    *message.mutable_welcome() = slab_welcome();
    transport.deliver(detail::frame_of(message));
    client.poll();
  }

  static std::string frame(const v1::Tick& tick) {
    v1::ServerMessage message;
    *message.mutable_tick() = tick;
    return detail::frame_of(message);
  }

  void receive(const std::string& bytes) {
    transport.deliver(bytes);
    if (!client.poll()) throw Error(client.close_reason()->text);
  }

  std::string refusal(const std::string& bytes, std::size_t times = 1) {
    return refusal_of([&] {
      for (std::size_t i = 0; i < times; ++i) receive(bytes);
    });
  }

  /// Sends tick after tick, each of which `fill` makes.
  std::string refusal(const std::function<void(v1::Tick&, std::uint32_t)>& fill) {
    return refusal_of([&] {
      receive(frame(empty_snapshot()));
      for (std::uint32_t number = 1; number < 8000; ++number) {
        v1::Tick tick;
        tick.set_tick(number);
        fill(tick, number);
        receive(frame(tick));
      }
    });
  }

  ScriptedTransport& transport = *new ScriptedTransport;
  LimitedClient client{std::unique_ptr<detail::ClientTransport>(&transport)};
  v1::Tick snapshot = empty_snapshot();
};

TEST_F(HostileStream, AHugeLengthIsRefusedBeforeItsBytesCome) {
  EXPECT_THAT(refusal("\xff\xff\xff\xff\x0f"),
              HasSubstr("a frame of 4294967295 bytes is over the limit of 131072"));
}

TEST_F(HostileStream, PaddingBesideAPieceCountsTowardsItsTick) {
  snapshot.set_more(true);
  v1::ServerMessage message;
  *message.mutable_tick() = snapshot;
  std::string body = message.SerializeAsString();
  detail::put_bytes(body, 100, std::string(100'000, 'p'));
  std::string padded;
  detail::put_delimited(padded, [&] { padded += body; });
  EXPECT_THAT(refusal(padded, 100), HasSubstr("a tick" + over_the_limit));
}

TEST_F(HostileStream, AHugeIdIsRefused) {
  add_part(add_entity(snapshot, 60'000'000, 0), int_type);
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("entity 60000000" + over_the_limit));
  EXPECT_EQ(client.close_reason()->code, CloseCode::protocol);
}

TEST_F(HostileStream, AHugeSlotIsRefused) {
  add_part(add_entity(snapshot, 1, 60'000'000), int_type);
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("slot of entity 1" + over_the_limit));
}

TEST_F(HostileStream, HighSlotsInManyGroupsAreRefused) {
  for (std::uint32_t i = 1; i < 1000; ++i) add_entity(snapshot, i, 8000, 2 * i);
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("the mirror" + over_the_limit));
}

TEST_F(HostileStream, AHugeCountOfEmptyMessagesIsRefusedBeforeItIsParsed) {
  for (int i = 0; i < 60'000; ++i) snapshot.add_sections();
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("ServerMessage stand for" + over_the_limit));
}

TEST_F(HostileStream, ATickWithoutEndIsRefused) {
  snapshot.set_more(true);
  EXPECT_THAT(refusal(frame(snapshot), 1'000'000), HasSubstr("a tick" + over_the_limit));
}

TEST_F(HostileStream, AWorldThatGrowsWithoutEndIsRefused) {
  EXPECT_THAT(refusal([](v1::Tick& tick, std::uint32_t number) {
                add_entity(tick, number, number)
                    .add_parts()
                    ->mutable_key()
                    ->set_text(std::string(10'000, 't'));
              }),
              HasSubstr("the mirror" + over_the_limit));
}

TEST_F(HostileStream, EmptyValuesOfALargeComponentAreRefused) {
  for (std::uint32_t i = 1; i < 2000; ++i) add_part(add_entity(snapshot, i, i), slab_type);
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("the registry" + over_the_limit));
}

TEST_F(HostileStream, AHugeCountOfLargeItemsIsRefused) {
  add_part(add_entity(snapshot, 1, 0), slabs_type, repeated({"\x0a\x00", 2}, 5000));
  EXPECT_THAT(refusal(frame(snapshot)), HasSubstr("stands for far more data"));
}

TEST_F(HostileStream, LargeItemsSpreadOverEntitiesAreRefused) {
  EXPECT_THAT(refusal([](v1::Tick& tick, std::uint32_t number) {
                add_part(add_entity(tick, number, number), slabs_type, {"\x0a\x00", 2});
              }),
              HasSubstr("what the registry's components hold" + over_the_limit));
}

// A few bits name a run of rows.
v1::Tick tick_of_repeated_columns(int sections) {
  detail::Group group(0, lane_schema());
  const std::vector<std::int64_t> zeros(1000);
  std::vector<detail::Slot> slots;
  v1::Tick tick = empty_snapshot();
  for (detail::Slot slot = 0; slot < zeros.size(); ++slot) {
    add_part(add_entity(tick, slot + 1, slot), int_type);
    group.set_row(slots.emplace_back(slot), {1, {}, {}}, zeros.data(), {});
  }
  detail::ColumnWriter writer(detail::Turns::absent);
  detail::BitString bits;
  write_block(group, 0, slots, zeros.data(), writer, bits);
  for (int i = 0; i < sections; ++i) tick.add_sections()->set_packed(std::string(bits.bytes()));
  return tick;
}

TEST_F(HostileStream, AColumnThatIsRepeatedWithoutEndIsRefused) {
  EXPECT_THAT(refusal(frame(tick_of_repeated_columns(2000))),
              HasSubstr("the mirror" + over_the_limit));
}

// The compact ticks of an honest server, in which a few bits stand for much.
class CompactStream : public HostileStream {
 protected:
  std::string next_frame() { return frame(source.delta(detail::Format::compact)); }

  Registry world;
  Source source{world, slab_schema()};
  std::string start = frame(source.snapshot(detail::Format::compact));
};

TEST_F(CompactStream, AValueThatUnpacksPastTheLimitIsRefused) {
  world.create(std::vector<Slab>(100));
  const std::string tick = next_frame();
  EXPECT_LT(tick.size(), 1000U);
  EXPECT_THAT(refusal(start + tick), HasSubstr("a value" + over_the_limit));
}

TEST_F(CompactStream, ManyValuesThatUnpackPastTheLimitAreRefused) {
  for (int i = 0; i < 60; ++i) world.create(std::vector<Slab>(50));
  EXPECT_THAT(refusal(start + next_frame()), HasSubstr("the mirror" + over_the_limit));
}

TEST_F(CompactStream, ManyEntitiesInAFewBitsAreRefused) {
  for (int i = 0; i < 8000; ++i) {
    const Entity entity = world.create(1);
    for (int tag = 0; tag < 8; ++tag) entity.add_tag(tag);
  }
  const std::string tick = next_frame();
  EXPECT_LT(tick.size(), 4000U);
  EXPECT_THAT(refusal(start + tick), HasSubstr("the mirror" + over_the_limit));
}

TEST_F(CompactStream, ALargeValueThatIsEditedWithoutEndIsRefused) {
  const Entity entity = world.create(std::string(12'000, 't'));
  start += next_frame();
  entity.get<std::string>()[5] = 'u';
  v1::Tick edit = source.delta(detail::Format::compact);
  edit.set_more(true);
  EXPECT_THAT(refusal(start + repeated(frame(edit), 1000) + frame({})),
              HasSubstr("what one tick rewrites" + over_the_limit));
}

TEST_F(HostileStream, AWorldThatChurnsWithinTheLimitIsFollowedForEver) {
  EXPECT_EQ(refusal([](v1::Tick& tick, std::uint32_t number) {
              if (number > 1) tick.add_sections()->add_destroyed(number - 1);
              add_part(add_entity(tick, number, 0), text_type,
                       "\x0a\x80\x10" + std::string(2048, 't'));
            }),
            "it was accepted");
  EXPECT_EQ(client.tick(), 7999U);
}

std::string refusal_to_print(const v1::Tick& tick) {
  detail::WireMirror mirror(detail::WireSchema::from_proto(slab_welcome().schema()),
                            detail::MemoryLimit(small_limit));
  receive_piece(mirror, tick);
  std::string text;
  return refusal_of([&] { detail::append_tick_json(mirror.state(), mirror.changes(), text); });
}

TEST(HostileTick, EmptyEventsThatPrintAsALongLineAreRefused) {
  v1::Tick tick = empty_snapshot();
  for (int i = 0; i < 5000; ++i) tick.add_events()->set_type(slab_event_type);
  EXPECT_THAT(refusal_to_print(tick), HasSubstr("a line of JSON" + over_the_limit));
}

TEST(HostileTick, RepeatedColumnsAreRefusedBeforeTheyAreListed) {
  EXPECT_THAT(refusal_to_print(tick_of_repeated_columns(60)),
              HasSubstr("the list of a tick's changes" + over_the_limit));
}

TEST(HostileTick, APartThatChangesAgainAndAgainIsPrintedOnce) {
  v1::Tick tick = empty_snapshot();
  add_part(add_entity(tick, 1, 0), text_type);
  detail::WireMirror mirror(detail::WireSchema::from_proto(slab_welcome().schema()));
  receive_piece(mirror, tick);
  tick.Clear();
  tick.set_tick(1);
  v1::Entity& entity = *tick.add_sections()->add_changed();
  entity.set_id(1);
  for (const char* letter : {"a", "b", "c"})
    add_part(entity, text_type, std::string("\n\1") + letter);
  receive_piece(mirror, tick);
  std::string text;
  detail::append_tick_json(mirror.state(), mirror.changes(), text);
  EXPECT_EQ(text, R"({"tick": 1, "changed": [{"id": 1, "components": {"Text": "c"}}]})");
}

TEST(HostileSchema, CannotMakeABotInventAHugeCommand) {
  const detail::WireField items{
      {"items"}, {detail::ValueKind::uint8}, detail::FieldShape::array, 0, 16'000'000};
  const detail::WireSchema schema(
      {.game = "huge",
       .types = {{{"Huge"}, detail::TypeKind::command}},
       .messages = {{"Huge", detail::MessageForm::structure, {items}}}});
  EXPECT_THAT(refusal_of([&] { schema.random_message(0, 1, {}); }),
              HasSubstr("stands for far more data"));
}

TEST(MemoryLimit, OfLessThanAMebibyteIsAMistake) {
  EXPECT_THAT(refusal_of([] { detail::MemoryLimit{512}; }), HasSubstr("less than 1 MiB"));
}

}  // namespace
}  // namespace tickwire::test
