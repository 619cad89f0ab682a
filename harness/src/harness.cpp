#include "tickwire/harness.hpp"

#include "client/session/client_session.hpp"
#include "virtual_transport.hpp"

namespace tickwire {

struct Harness::State {
  State(Simulation game, RoomOptions room_options)
      : simulation(std::move(game)), options(std::move(room_options)) {
    options.checksum_interval = 1;
    // A game's mistakes are worth a warning, and the trouble that a test makes for clients is not.
    server.log = detail::make_logger("warning");
    server.admission.emplace(ServerOptions{.room = options}, detail::make_logger("error"),
                             &simulation);
    server.step = [this](const detail::VirtualTransport& waiting) { step(true, &waiting); };
    start();
  }

  void start() {
    server.feed =
        detail::LiveRoom::open(simulation, options, server.log, [](const auto& job) { job(); });
    server.listening = true;
  }

  // Every client is polled even if a hook throws. By number, since a hook may add a client.
  std::exception_ptr try_exchange(const detail::VirtualTransport* unpolled) {
    std::exception_ptr thrown;
    for (const auto& client : clients) client->transport_->pump();
    for (std::size_t i = 0; i < clients.size(); ++i) {
      try {
        if (clients[i]->transport_ != unpolled) clients[i]->poll();
      } catch (...) {
        if (!thrown) thrown = std::current_exception();
      }
    }
    return thrown;
  }

  void exchange(const detail::VirtualTransport* unpolled = nullptr) {
    if (const std::exception_ptr thrown = try_exchange(unpolled)) std::rethrow_exception(thrown);
  }

  void step(bool may_tick, const detail::VirtualTransport* unpolled = nullptr) {
    // This poll answers the last tick, now that the test has had its turn.
    if (options.lockstep) exchange(unpolled);
    for (const auto& client : clients) {
      if (may_tick) client->session().send_due_inputs();
    }
    server.now += std::chrono::round<detail::TimePoint::duration>(
        std::chrono::duration<double>(1 / options.tick_rate));
    for (const auto& client : clients) client->transport_->pump();
    const bool ticks = may_tick && server.feed && server.feed->ready();
    if (ticks) {
      // On which ticks the room saves must not depend on the speed of the disk.
      server.feed->wait_for_disk();
      server.feed->tick(server.now);
    }
    const std::exception_ptr thrown = try_exchange(unpolled);
    if (ticks && server.feed->ended()) finish();
    if (thrown) std::rethrow_exception(thrown);
    if (!ticks) return;
    if (const auto error = server.feed->take_handler_error()) throw Error(*error);
  }

  void finish() {
    if (const auto error = server.feed->finish()) throw Error(*error);
  }

  Simulation simulation;
  RoomOptions options;
  detail::VirtualServer server;
  std::vector<std::unique_ptr<TestClient>> clients;
};

Harness::Harness(const Schema& schema, std::function<void(Room&)> set_up,
                 const RoomOptions& options)
    : Harness(Simulation{schema, std::move(set_up)}, options) {}

Harness::Harness(const Simulation& simulation, const RoomOptions& options)
    : state_(std::make_unique<State>(simulation, options)) {}

Harness::~Harness() {
  if (state_->server.feed && !state_->server.feed->ended()) state_->server.feed->finish();
}

Room& Harness::room() {
  if (!state_->server.feed) throw Error("the room has crashed; restart() starts it again");
  return state_->server.feed->room();
}

TestClient& Harness::connect(const ClientOptions& options, const Network& network) {
  return connect(state_->simulation.schema, options, network);
}

TestClient& Harness::connect(const Schema& schema, const ClientOptions& options,
                             const Network& network) {
  auto& clients = state_->clients;
  auto* transport = new detail::VirtualTransport(state_->server, network, clients.size() + 1);
  clients.push_back(std::unique_ptr<TestClient>(new TestClient(schema, transport, options)));
  return *clients.back();
}

TestClient& Harness::join(std::string_view name, const Network& network) {
  return wait_until_in(connect({.name = std::string(name)}, network));
}

TestClient& Harness::spectate(const Network& network) {
  return wait_until_in(connect({}, network));
}

TestClient& Harness::wait_until_in(TestClient& client) {
  state_->exchange();
  if (!tick_until([&] { return client.state() != ClientState::connecting; })) {
    throw Error("the room never let the client in; if it waits for more, use connect()");
  }
  if (client.close_reason()) throw Error("the client is closed: " + client.close_reason()->text);
  return client;
}

void Harness::tick(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) state_->step(true);
}

bool Harness::tick_until(const std::function<bool()>& done, std::size_t limit) {
  for (; !done(); --limit) {
    if (limit == 0) return false;
    tick();
  }
  return true;
}

void Harness::settle() {
  state_->exchange();
  // Heartbeats and reconnections can keep a slow network busy for ever, so each client is waited
  // for only until it has once been quiet, and for a minute at most.
  std::vector<const detail::VirtualTransport*> busy;
  for (const auto& client : state_->clients) busy.push_back(client->transport_);
  const auto limit = state_->server.now + std::chrono::minutes(1);
  for (;; state_->step(false)) {
    std::erase_if(busy,
                  [](const detail::VirtualTransport* transport) { return !transport->busy(); });
    if (busy.empty() || state_->server.now >= limit) return;
  }
}

void Harness::stop() {
  state_->server.listening = false;
  if (!state_->server.feed || state_->server.feed->ended()) return;
  state_->finish();
  settle();
}

void Harness::crash() {
  for (const auto& client : state_->clients) client->transport_->cut("the server crashed");
  state_->server.feed.reset();
}

void Harness::restart() {
  stop();
  crash();
  state_->start();
}

}  // namespace tickwire
