// All that a game's server needs: rooms, the Server that hosts them, and a command line for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/server_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire {

/// Hosts one room or many over TCP, WebSocket and QUIC, for a program with its own `main`. It
/// installs no signal handlers.
class Server {
 public:
  /// Opens the ports, and only then starts or resumes the one room. Throws if either fails. Clients
  /// can connect from now on, and are answered once `run` is called.
  explicit Server(Simulation simulation, const ServerOptions& options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// `run` must have returned.
  ~Server();

  /// `tcp://host:port` or `tls://host:port`, with the real port. Empty if it does not listen.
  std::string address() const;
  /// 0 if it does not listen.
  std::uint16_t port() const;
  /// `http://host:port` or `https://host:port`, with the real port. Empty if HTTP is off.
  std::string http_address() const;
  /// The port of the viewer and of `ws://` clients. 0 if HTTP is off.
  std::uint16_t http_port() const;
  /// The one room. While `run` is running, other threads may use it only to `post`. Throws if the
  /// server hosts many.
  Room& room();

  /// From any thread: starts or resumes one more room, on the caller's thread. Use the result only
  /// to `post`, which is safe even after the room has closed. Throws if the room cannot start, if
  /// its name is taken, or if RoomPoolOptions::limit leaves no place for it.
  std::shared_ptr<Room> open_room(const RoomOptions& options);
  /// From any thread. Null if no such room is running. Use the result only to `post`.
  std::shared_ptr<Room> find_room(std::string_view name);
  /// From any thread: makes a room save, tell its clients and close. False if there is none.
  bool close_room(std::string_view name);
  /// From any thread: the rooms that have not yet closed, in order.
  std::vector<std::string> room_names() const;

  /// Serves until `stop` is called or the one room ends. That room runs on this thread, and many
  /// rooms run on a pool. It then tells the clients why and finishes the files. After the one
  /// room's own end, it stays to tell the players who are away, until their grace period is over.
  /// Throws if the one room failed, if a file could not be finished, or if the server has run
  /// before.
  void run();
  /// From any thread, at any time: makes `run` stop after the current tick.
  void stop();
  /// From any thread, at any time: reads the files of the certificate and of the tokens' keys
  /// again, for new connections. Throws if one is faulty, and then keeps what it had from that.
  void reload();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Is a server's `main`: it reads the command line, hosts the game until it ends or gets SIGINT
/// or SIGTERM, and returns the exit status. SIGHUP stops it too, unless it has a certificate or a
/// key to read again. `run` is the default command, and its flags override `defaults`.
int server_main(int argc, const char* const* argv, const Schema& schema,
                std::function<void(Room&)> set_up, const RoomOptions& defaults = {});
int server_main(int argc, const char* const* argv, const Simulation& simulation,
                const RoomOptions& defaults = {});

/// The same, for a program that offers several games. Each goes by the name in its schema.
int server_main(int argc, const char* const* argv, const std::vector<Simulation>& simulations,
                const RoomOptions& defaults = {});

}  // namespace tickwire
