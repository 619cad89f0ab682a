// All that a game's server needs: rooms, the Server that hosts one, and a command line for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tickwire/room.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire {

/// Hosts one room over TCP and WebSocket, for a program with its own `main`. It installs no signal
/// handlers.
class Server {
 public:
  /// Opens the ports, and only then starts or resumes the room. Throws if either fails. Clients can
  /// connect from now on, and are answered once `run` is called.
  explicit Server(Simulation simulation, const ServerOptions& options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// `run` must have returned.
  ~Server();

  /// `tcp://host:port`, with the real port. Empty if it does not listen.
  std::string address() const;
  /// 0 if it does not listen.
  std::uint16_t port() const;
  /// `http://host:port`, with the real port. Empty if HTTP is off.
  std::string http_address() const;
  /// The port of the viewer and of `ws://` clients. 0 if HTTP is off.
  std::uint16_t http_port() const;
  /// While `run` is running, other threads may use the room only to `post`.
  Room& room();

  /// Runs the game and serves its clients on this thread, until the room finishes or `stop` is
  /// called. It then tells the clients why and finishes the files. Throws if the game failed, if a
  /// file could not be written, or if the server has run before.
  void run();
  /// From any thread, at any time: makes `run` stop after the current tick.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Is a server's `main`: it reads the command line, hosts the game until it ends or gets SIGINT or
/// SIGTERM, and returns the exit status. `run` is the default command.
int server_main(int argc, const char* const* argv, const Schema& schema,
                std::function<void(Room&)> set_up);

/// The same, for a program that offers several games. Each goes by the name in its schema.
int server_main(int argc, const char* const* argv, const std::vector<Simulation>& simulations);

}  // namespace tickwire
