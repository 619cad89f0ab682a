// One test, on the harness and on real servers.
#pragma once

#include <deque>
#include <set>

#include "games/ledger_game.hpp"
#include "support/live_client.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {

/// A room of the ledger's schema, and its clients.
class Venue {
 public:
  virtual ~Venue() = default;

  /// Returns once the client is in.
  virtual Client& connect(const ClientOptions& options) = 0;
  /// Cuts its connection. It stays away until `await_return`.
  virtual void send_away(Client& client) = 0;
  /// Lets the room and the clients that are present go on. Throws if it takes too long.
  virtual void await(const std::function<bool()>& done) = 0;
  /// Stops the server cleanly, and starts another in its place.
  virtual void restart() = 0;

  /// Until it follows the room again, or has closed.
  void await_return(Client& client) {
    let_back(client);
    await([&] { return client.state() != ClientState::reconnecting; });
  }

 private:
  virtual void let_back(Client& client) = 0;
};

class HarnessVenue final : public Venue {
 public:
  HarnessVenue(const Simulation& game, const RoomOptions& options) : harness_(game, options) {}

  Client& connect(const ClientOptions& options) override {
    Client& client = harness_.connect(options);
    await([&] { return client.state() != ClientState::connecting; });
    return client;
  }
  void send_away(Client& client) override {
    ledger::go_offline(static_cast<TestClient&>(client));
    client.poll();
  }
  void await(const std::function<bool()>& done) override {
    try {
      if (!harness_.tick_until(done)) throw std::runtime_error("it took too long");
    } catch (const Error&) {
      // The room has failed, which its clients will tell.
      await(done);
    }
  }
  void restart() override { harness_.restart(); }

 private:
  void let_back(Client& client) override {
    static_cast<TestClient&>(client).network().offline = false;
  }

  Harness harness_;
};

class ServerVenue final : public Venue {
 public:
  /// With a port for HTTP, the clients use WebSocket.
  ServerVenue(Simulation game, ServerOptions options)
      : game_(std::move(game)), options_(std::move(options)) {
    RunningServer& first = server_.emplace(game_, options_);
    options_.listen = "127.0.0.1:" + std::to_string(first->port());
    if (options_.http != "off") options_.http = "127.0.0.1:" + std::to_string(first->http_port());
  }

  RunningServer& server() { return server_.value(); }

  Client& connect(const ClientOptions& options) override {
    Client& client = clients_.emplace_back(
        game_.schema, options_.http != "off" ? "ws://" + options_.http : options_.listen, options);
    await([&] { return client.state() != ClientState::connecting; });
    return client;
  }
  void send_away(Client& client) override {
    static_cast<DroppingClient&>(client).drop();
    away_.insert(&client);
  }
  void await(const std::function<bool()>& done) override {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (!done()) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it took too long");
      for (Client& client : clients_) {
        if (!away_.contains(&client)) client.wait(std::chrono::milliseconds{2});
      }
    }
  }
  void restart() override {
    server_.reset();
    server_.emplace(game_, options_);
  }

 private:
  void let_back(Client& client) override { away_.erase(&client); }

  Simulation game_;
  ServerOptions options_;
  std::optional<RunningServer> server_;
  std::deque<DroppingClient> clients_;
  std::set<const Client*> away_;
};

}  // namespace tickwire::test
