// A game whose state shows exactly which commands were applied, and in what order.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <tickwire/matchers.hpp>
#include <utility>
#include <vector>

namespace ledger {

using namespace std::chrono_literals;
using namespace tickwire;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::ThrowsMessage;

struct Ledger {
  std::vector<int> entries;
};
/// A negative amount is rejected.
struct Enter {
  int amount;
};
struct Remark {
  std::string text;
  double weight = 0;
};
struct Notice {
  int number;
};
struct Ticket {
  std::string code = "none";
};
struct Interest {
  int amount;
};
BOOST_DESCRIBE_STRUCT(Ledger, (), (entries))
BOOST_DESCRIBE_STRUCT(Enter, (), (amount))
BOOST_DESCRIBE_STRUCT(Remark, (), (text, weight))
BOOST_DESCRIBE_STRUCT(Notice, (), (number))
BOOST_DESCRIBE_STRUCT(Ticket, (), (code))
BOOST_DESCRIBE_STRUCT(Interest, (), (amount))

inline Schema schema() {
  Schema s{"ledger"};
  s.component<Ledger>("Ledger");
  s.component<Remark>("Remark");
  s.command<Enter>("Enter");
  s.command<Remark>("Remark");
  s.event<Notice>("Notice");
  s.join<Ticket>("Ticket");
  s.input<Interest>("Interest");
  return s;
}

inline void rules(Room& room) {
  room.on_join([](Player player) { player.entity().set(Ledger{}); });
  room.on_command([](Player player, const Enter& enter) {
    if (enter.amount < 0) return player.reject("no debts");
    player.entity().get<Ledger>().entries.push_back(enter.amount);
  });
  room.on_command([](Player player, const Remark& remark) { player.entity().set(remark); });
}

inline std::vector<int> entries_of(const Client& client) {
  return client.entity().value().get<Ledger>().entries;
}

inline auto ClosedWith(CloseCode code, const std::string& text = {}) {
  return testing::Property(
      "close_reason", &Client::close_reason,
      testing::Optional(AllOf(testing::Field("code", &CloseReason::code, code),
                              testing::Field("text", &CloseReason::text, HasSubstr(text)))));
}

/// All that a client's hooks report.
struct Heard {
  explicit Heard(Client& client) {
    client.on_state([this](ClientState state) { states.push_back(state); });
    client.on_event([this](const Notice& notice) { notices.push_back(notice.number); });
    client.on_rejected([this](std::uint64_t command, std::string_view reason) {
      rejections.emplace_back(command, reason);
    });
    client.on_skip(
        [this](std::uint64_t first, std::uint64_t last) { skips.emplace_back(first, last); });
    client.on_rollback([this](const Rollback& rollback) { rollbacks.push_back(rollback); });
    client.on_create([this](ConstEntity entity) { created.push_back(entity); });
    client.on_remove([this](ConstEntity entity) { removed.push_back(entity); });
    client.on_change<Ledger>([this](ConstEntity entity, const Ledger* before, const Ledger* after) {
      if (before && after) changed.push_back(entity);
    });
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  }
  Heard(const Heard&) = delete;

  std::vector<ClientState> states;
  std::vector<int> notices;
  std::vector<std::pair<std::uint64_t, std::string>> rejections;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> skips;
  std::vector<Rollback> rollbacks;
  std::vector<EntityId> created;
  std::vector<EntityId> removed;
  std::vector<EntityId> changed;
};

/// Ticks until a client that has lost its connection follows the room again.
inline void await_return(Harness& game, TestClient& client) {
  client.network().offline = false;
  game.tick();
  ASSERT_TRUE(game.tick_until([&] { return client.state() != ClientState::reconnecting; }));
}

inline void go_offline(TestClient& client) {
  client.network().offline = true;
  client.drop();
}

}  // namespace ledger
