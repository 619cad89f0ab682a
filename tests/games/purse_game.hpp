// A small game with every kind of message, hosted inside the test.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <string>
#include <tickwire/server.hpp>

namespace tickwire::test {

struct Purse {
  int coins;
  float weight;
};
struct Stake {
  int coins;
};
struct Add {
  int coins;
  float weight;
};
struct Point {
  EntityId at;
};
struct Say {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Purse, (), (coins, weight))
BOOST_DESCRIBE_STRUCT(Stake, (), (coins))
BOOST_DESCRIBE_STRUCT(Add, (), (coins, weight))
BOOST_DESCRIBE_STRUCT(Point, (), (at))
BOOST_DESCRIBE_STRUCT(Say, (), (text))

Schema purse_schema();

/// A player has a purse, which starts with its Stake. Add is rejected if it would take coins away.
/// Say comes back as the event Said, except that "crash" makes a system throw and "bye" finishes
/// the game. The entity "bank" is there from the start. The name "banned" is refused.
class PurseServer {
 public:
  /// What the game's handlers saw.
  struct Seen {
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t leaves = 0;
    std::map<EntityId, std::uint64_t> pointed_at;
    std::map<std::string, std::vector<int>> added_by;
  };

  explicit PurseServer(const RoomOptions& room = {.tick_rate = 200});
  PurseServer(const PurseServer&) = delete;
  PurseServer& operator=(const PurseServer&) = delete;
  ~PurseServer();

  std::string address() const { return server_.address(); }
  /// Stops the server. Throws if its room failed.
  const Seen& stop();

 private:
  void set_up(Room& room);

  Seen seen_;
  bool crashes_ = false;
  Server server_;
  std::future<void> running_;
};

}  // namespace tickwire::test
