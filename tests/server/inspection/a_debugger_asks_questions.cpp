#include <cmath>

#include "feed_bench.hpp"
#include "games/quarry.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Sailor {
  std::string name;
  std::vector<int> marks;
};
struct Hail {
  std::vector<EntityId> to;
  std::string by;
};
BOOST_DESCRIBE_STRUCT(Sailor, (), (name, marks))
BOOST_DESCRIBE_STRUCT(Hail, (), (to, by))

constexpr std::uint64_t hailing_ticks = 1500;

// In every tick "sailor 1" or "sailor 2" hails one of the three. Sailor 3 goes at tick 1199, and
// sailor 1 has a spike in its second mark at tick 777.
std::string record_hails(const std::string& path) {
  Schema schema{"hails"};
  schema.component<Sailor>("Sailor");
  schema.event<Hail>("Hail");
  const auto set_up = [](Room& room) {
    room.on_start([&room] {
      for (const char* name : {"sailor 1", "sailor 2", "sailor 3"}) {
        room.registry().create(Sailor{name, {0}});
      }
    });
    room.systems().add("hail", [&room] {
      const std::uint64_t tick = room.tick();
      room.send(Hail{{EntityId(1 + tick % 3)}, tick % 100 == 0 ? "sailor 1" : "sailor 2"});
      if (tick == 1199) room.registry().find(EntityId(3)).value().destroy();
      if (tick < 300) return;
      room.registry().find(EntityId(1)).value().get<Sailor>().marks = {0, tick == 777 ? 50 : 5};
    });
  };
  Harness harness({schema, set_up}, {.last_tick = hailing_ticks, .record = path});
  for (std::uint64_t i = 0; i < hailing_ticks; ++i) harness.tick();
  return path;
}

v1::Hello paused_hello(std::uint32_t see_as = 0) {
  v1::Hello hello = debugger_hello(see_as);
  hello.mutable_playback()->set_paused(true);
  return hello;
}

v1::Inquiry search_by(const std::function<void(v1::Inquiry::Search&)>& narrow = [](auto&) {}) {
  v1::Inquiry inquiry;
  narrow(*inquiry.mutable_search());
  return inquiry;
}

v1::Inquiry chart_of(std::uint64_t entity, const std::string& component, const std::string& field) {
  v1::Inquiry inquiry;
  inquiry.mutable_chart()->set_entity(entity);
  inquiry.mutable_chart()->set_component(component);
  inquiry.mutable_chart()->set_field(field);
  return inquiry;
}

using Happenings = std::vector<std::pair<std::uint64_t, v1::Moment::Kind>>;

Happenings happenings_in(const std::vector<Json>& lines, bool with_drops) {
  Happenings all;
  for (const Json& line : lines) {
    const auto tick = line.at("tick").get<std::uint64_t>();
    for (const Json& input : line.value("inputs", Json::array())) {
      if (input.contains("join") ||
          (with_drops ? input.contains("presence") : input.value("presence", "") == "resumed")) {
        all.emplace_back(tick, v1::Moment::KIND_PRESENCE);
      } else if (input.contains("command") && input.contains("rejected")) {
        all.emplace_back(tick, v1::Moment::KIND_REJECTION);
      }
    }
    all.insert(all.end(), line.value("events", Json::array()).size(),
               {tick, v1::Moment::KIND_EVENT});
  }
  return all;
}

TEST(Search, ItFindsWhatTheReplayToolPrintsForEveryoneAndForAPlayer) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const ScratchFolder folder;
    const std::string path = quarry::record(folder / "room.rec", 200, {}, seed);
    FeedBench replay(path);
    for (const std::uint32_t player : {0U, 1U, 2U}) {
      Words words{"replay", path, "--json", "--inputs"};
      if (player != 0) words.insert(words.end(), {"--as", "#" + std::to_string(player)});
      std::vector<Json> lines = json_lines(run(client(words)).out);
      FeedBench::Guest& guest = replay.admit(paused_hello(player));
      const v1::Matches matches = guest.ask(search_by()).matches();

      // What an absent player sent last is on a line of its own, which is no tick of its view.
      if (lines.back().size() == 2 && lines.back().contains("inputs") && player != 0)
        lines.pop_back();
      Happenings found;
      std::string texts;
      for (const v1::Moment& moment : matches.page()) {
        found.emplace_back(moment.tick(), moment.kind());
        texts += moment.text() + '\n';
      }
      EXPECT_EQ(found, happenings_in(lines, player == 0))
          << "seed " << seed << ", player " << player;
      EXPECT_EQ(matches.total(), found.size());
      EXPECT_THAT(texts, HasSubstr("; rejected: too deep"));
      EXPECT_THAT(texts, HasSubstr(player == 2 ? "\"bob\" joined\n" : "\"ann\" joined\n"));
    }
  }
}

class HailsRecorded : public testing::Test {
 protected:
  ScratchFolder folder_;
  std::string path_ = record_hails(folder_ / "hails.rec");
  FeedBench replay_{path_};
  FeedBench::Guest& guest_ = replay_.admit(paused_hello());
};

TEST_F(HailsRecorded, APageLiesAroundATickOrAPositionAndMarksCoverAll) {
  const auto page = [&](const std::function<void(v1::Inquiry::Search&)>& place) {
    const v1::Matches matches = guest_.ask(search_by(place)).matches();
    EXPECT_EQ(matches.total(), hailing_ticks);
    EXPECT_EQ(matches.marks_size(), 1000);
    return std::vector{matches.earlier(), matches.page(0).tick(), matches.page().rbegin()->tick()};
  };
  EXPECT_THAT(page([](auto&) {}), ElementsAre(0, 1, 500));
  EXPECT_THAT(page([](auto& search) { search.set_tick(800); }), ElementsAre(550, 551, 1050));
  EXPECT_THAT(page([](auto& search) { search.set_position(500); }), ElementsAre(250, 251, 750));
  EXPECT_THAT(page([](auto& search) { search.set_tick(9999); }), ElementsAre(1000, 1001, 1500));
}

TEST_F(HailsRecorded, AnEntityIsFoundByItsIdOrItsNameByTheToolToo) {
  std::vector<std::uint64_t> expected;
  for (std::uint64_t tick = 1; tick <= hailing_ticks; ++tick) {
    if (tick % 3 == 0 || tick % 100 == 0) expected.push_back(tick);
  }
  const v1::Matches matches = guest_.ask(search_by([](auto& to) { to.set_entity(1); })).matches();
  EXPECT_EQ(matches.total(), expected.size());
  for (std::size_t i = 0; const v1::Moment& moment : matches.page()) {
    ASSERT_EQ(moment.tick(), expected.at(i++));
  }

  for (const char* id : {"1", "#1", "#1.0"}) {
    std::vector<std::uint64_t> printed;
    for (const Json& line :
         json_lines(run(client({"replay", path_, "--json", "--entity", id})).out)) {
      if (line.contains("events")) printed.push_back(line.at("tick"));
    }
    EXPECT_EQ(printed, expected);
  }
  EXPECT_TRUE(failed_with(run(client({"replay", path_, "--entity", "#7.1"})), 0, "4294967303"));
  for (const char* id : {"0", "#", "7.", "1.2.3", "ann", "4294967296.1"}) {
    EXPECT_TRUE(failed_with(run(client({"replay", path_, "--entity", id})), 2, "such as 7, #7.1"));
  }
}

TEST_F(HailsRecorded, AnEntityHasItsNameUpToTheTickInWhichItGoes) {
  const v1::Matches matches = guest_.ask(search_by([](auto& to) { to.set_entity(3); })).matches();
  ASSERT_EQ(matches.page_size(), 500);
  for (const v1::Moment& moment : matches.page()) {
    const auto name = moment.names().find(3);
    EXPECT_EQ(name == moment.names().end() ? "" : name->second,
              moment.tick() <= 1199 ? "sailor 3" : "");
  }
}

TEST_F(HailsRecorded, AChartKeepsASpikeOfOneTickAndHasGaps) {
  const v1::Curve curve = guest_.ask(chart_of(1, "Sailor", "/marks/1")).curve();
  ASSERT_EQ(curve.lows_size(), 600);
  const auto stretch_of = [](std::uint64_t tick) { return static_cast<int>(tick * 600 / 1501); };
  for (int at = 0; at < 600; ++at) {
    if (at < stretch_of(300)) {
      EXPECT_TRUE(std::isnan(curve.lows(at)) && std::isnan(curve.highs(at))) << at;
    } else {
      EXPECT_EQ(curve.lows(at), 5) << at;
      EXPECT_EQ(curve.highs(at), at == stretch_of(777) ? 50 : 5) << at;
    }
  }
  const v1::Curve gone = guest_.ask(chart_of(3, "Sailor", "/marks/0")).curve();
  EXPECT_EQ(gone.lows(stretch_of(1198)), 0);
  EXPECT_TRUE(std::isnan(gone.lows(stretch_of(1203))));
}

TEST_F(HailsRecorded, AWrongInquiryIsToldWhy) {
  EXPECT_THAT(guest_.ask(chart_of(1, "Tailor", "")).failure(), HasSubstr("known: Sailor"));
  EXPECT_THAT(guest_.ask(chart_of(1, "Sailor", "marks")).failure(), HasSubstr("JSON Pointer"));
  EXPECT_THAT(guest_.ask({}).failure(), HasSubstr("does not know"));
  EXPECT_EQ(replay_.admit(debugger_hello(1)).last_word().value().cause(), "player");
  v1::ClientMessage garbage;
  garbage.set_inquiry("\xff");
  guest_.send(garbage);
  EXPECT_THAT(guest_.last_word().value().reason(), HasSubstr("Inquiry"));
}

TEST_F(HailsRecorded, ADebuggerWaitsAtTheEndWhereAnyOtherClientIsClosed) {
  v1::Hello plain = debugger_hello();
  plain.clear_inspects();
  const FeedBench::Guest& other = replay_.admit(plain);
  FeedBench::Guest& debugger = replay_.admit(debugger_hello());
  while (replay_.tick()) {
  }
  v1::Finding end;
  detail::parse_frame(debugger.findings().at(0), end);
  EXPECT_EQ(end.end(), other.last_word().value().reason());
  EXPECT_EQ(debugger.ask(search_by()).matches().total(), hailing_ticks);
}

TEST_F(HailsRecorded, AFileThatWasReplacedIsNotSearched) {
  std::filesystem::rename(quarry::record(folder_ / "other.rec", 5), path_);
  EXPECT_THAT(guest_.ask(search_by()).failure(), HasSubstr("another recording"));
}

TEST(Search, ItTellsOfDamageAndADebuggerStepsOverEveryGap) {
  const ScratchFolder folder;
  const std::string path = quarry::record(folder / "room.rec", 200);
  EXPECT_FALSE(FeedBench(path).admit(paused_hello()).ask(search_by()).damaged());
  std::string bytes = folder.read("room.rec");
  bytes.replace(bytes.size() / 2, 16, 16, 'x');
  FeedBench replay(folder.write("damaged.rec", bytes));
  for (const std::uint32_t player : {0U, 1U}) {
    const FeedBench::Guest& playing = replay.admit(debugger_hello(player));
    FeedBench::Guest& stepping = replay.admit(paused_hello(player));
    EXPECT_TRUE(stepping.ask(search_by()).damaged());
    while (replay.tick()) {
    }
    ASSERT_LT(playing.shown.size(), 195);
    for (const auto& [tick, shown] : playing.shown) {
      ASSERT_EQ(stepping.tick(), tick);
      ASSERT_EQ(stepping.state(), shown.state);
      v1::ClientMessage forward;
      forward.mutable_playback()->set_seek(tick + 1);
      stepping.send(forward);
      replay.tick();
    }
  }
}

TEST(Census, ItListsClientsAndPlayersAndWhatHoldsTheRoom) {
  FeedBench live(quarry::simulation(), {.wait_for = 3});
  FeedBench::Guest& debugger = live.admit(debugger_hello());
  v1::Inquiry inquiry;
  inquiry.set_serial(7);
  inquiry.mutable_census();
  live.admit(hello_of_player("ann"));
  EXPECT_EQ(debugger.ask(inquiry).census().hold(),
            "the room is waiting for clients: it has 2 of 3");
  EXPECT_THAT(debugger.ask(search_by()).failure(), HasSubstr("only a served recording"));

  for (int i = 0; i < 249; ++i) live.admit(hello_of_player("bob"));
  live.tick();
  const v1::Finding finding = debugger.ask(inquiry);
  const v1::Census& census = finding.census();
  EXPECT_EQ(finding.serial(), 7);
  EXPECT_EQ(census.hold(), "");
  EXPECT_EQ(census.client_count(), 251);
  ASSERT_EQ(census.clients_size(), 200);
  EXPECT_TRUE(census.clients(0).asker());
  EXPECT_EQ(census.clients(1).player(), 1);
  EXPECT_EQ(census.clients(1).age(), 16);
  EXPECT_GT(census.clients(1).bytes(), 100);
  ASSERT_EQ(census.players_size(), 250);
  EXPECT_EQ(census.players(0).name(), "ann");

  // Its work counts against the asker's rate.
  v1::ClientMessage message;
  message.set_inquiry(inquiry.SerializeAsString());
  for (int i = 0; i < 1000; ++i) debugger.send(message);
  EXPECT_EQ(debugger.last_word().value().cause(), "byte_rate");
}

}  // namespace
}  // namespace tickwire::test
