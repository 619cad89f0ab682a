#include "purse_game.hpp"

namespace tickwire::test {
namespace {

struct Said {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Said, (), (text))

}  // namespace

Schema purse_schema() {
  Schema schema{"purses"};
  schema.component<Purse>("Purse");
  schema.join<Stake>("Stake");
  schema.command<Add>("Add");
  schema.command<Point>("Point");
  schema.command<Say>("Say");
  schema.event<Said>("Said");
  return schema;
}

PurseServer::PurseServer(const RoomOptions& room)
    : server_({purse_schema(), [this](Room& hosted) { set_up(hosted); }},
              {.listen = "127.0.0.1:0", .room = room, .log_level = "off"}),
      running_(std::async(std::launch::async, [this] { server_.run(); })) {}

PurseServer::~PurseServer() { server_.stop(); }

const PurseServer::Seen& PurseServer::stop() {
  server_.stop();
  running_.get();
  return seen_;
}

void PurseServer::set_up(Room& room) {
  room.systems().add("fuse", [this] {
    if (crashes_) throw Error("the fuse blew");
  });
  room.on_start([&room] { room.registry()["bank"].set(Purse{1000, 0}); });
  room.on_join([](Player player, const Stake& stake) {
    if (player.name() == "banned") return player.reject("not you");
    player.entity().set(Purse{stake.coins, 0});
  });
  room.on_leave([this](Player) { ++seen_.leaves; });
  room.on_command([this](Player player, const Add& add) {
    seen_.added_by[player.name()].push_back(add.coins);
    ++(add.coins < 0 ? seen_.rejected : seen_.accepted);
    if (add.coins < 0) return player.reject("no withdrawals");
    auto& purse = player.entity().get<Purse>();
    purse = {purse.coins + add.coins, purse.weight + add.weight};
  });
  room.on_command([this](Player, const Point& point) {
    ++seen_.accepted;
    ++seen_.pointed_at[point.at];
  });
  room.on_command([this, &room](Player, const Say& say) {
    ++seen_.accepted;
    crashes_ = say.text == "crash";
    if (say.text == "bye") room.finish("all went home");
    room.send(Said{say.text});
  });
}

}  // namespace tickwire::test
