#include "tickwire/harness.hpp"

#include "virtual_room.hpp"

namespace tickwire {

namespace {

RoomOptions with_every_checksum(RoomOptions options) {
  options.checksum_interval = 1;
  return options;
}

}  // namespace

struct Harness::State {
  State(const Simulation& simulation, const RoomOptions& options)
      : room(simulation, with_every_checksum(options)) {}

  detail::VirtualRoom room;
  std::vector<std::unique_ptr<TestClient>> clients;
};

Harness::Harness(const Schema& schema, std::function<void(Room&)> set_up,
                 const RoomOptions& options)
    : Harness(Simulation{schema, std::move(set_up)}, options) {}

Harness::Harness(const Simulation& simulation, const RoomOptions& options)
    : state_(std::make_unique<State>(simulation, options)) {}

Harness::~Harness() { state_->room.abandon(); }

Room& Harness::room() {
  const auto& feed = state_->room.server().feed;
  if (!feed) throw Error("the room has crashed; restart() starts it again");
  return feed->room();
}

TestClient& Harness::connect(const ClientOptions& options, const Network& network) {
  return connect(state_->room.simulation().schema, options, network);
}

TestClient& Harness::connect(const Schema& schema, const ClientOptions& options,
                             const Network& network) {
  auto& clients = state_->clients;
  auto* transport =
      new detail::VirtualTransport(state_->room.server(), network, clients.size() + 1);
  clients.push_back(std::unique_ptr<TestClient>(new TestClient(schema, transport, options)));
  TestClient& client = *clients.back();
  state_->room.guests().push_back({transport, &client.session(), [&client] { client.poll(); }});
  return client;
}

TestClient& Harness::join(std::string_view name, const Network& network) {
  return wait_until_in(connect({.name = std::string(name)}, network));
}

TestClient& Harness::spectate(const Network& network) {
  return wait_until_in(connect({}, network));
}

TestClient& Harness::wait_until_in(TestClient& client) {
  state_->room.wait_until_in(client.session());
  return client;
}

void Harness::tick(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) state_->room.tick();
}

bool Harness::tick_until(const std::function<bool()>& done, std::size_t limit) {
  for (; !done(); --limit) {
    if (limit == 0) return false;
    tick();
  }
  return true;
}

void Harness::settle() { state_->room.settle(); }
void Harness::stop() { state_->room.stop(); }
void Harness::crash() { state_->room.crash(); }

void Harness::restart() {
  stop();
  crash();
  state_->room.start();
}

}  // namespace tickwire
