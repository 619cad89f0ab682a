#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/client.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"
#include "tickwire/verify.hpp"

namespace tickwire {
namespace detail {
class LocalSchema;
class VirtualTransport;
}  // namespace detail

/// What lies between one client and the room. It can be changed at any time.
struct Network {
  /// Each way, so a round trip takes twice this.
  std::chrono::microseconds latency{};
  /// Each send is late by up to this much more, though never out of order.
  std::chrono::microseconds jitter{};
  /// From the room to the client; 0 is no limit.
  std::size_t bytes_per_second = 0;
  /// Cuts both streams into pieces of a random size up to this; 0 leaves them as they were sent.
  std::size_t largest_piece = 0;
  /// Nothing leaves the room's queue, as for a client that has stopped reading.
  bool stalled = false;
  /// New connections are refused.
  bool offline = false;
  /// What `bytes_per_second` holds back waits on the way, without limit, as in a proxy. Otherwise
  /// it waits in the room's queue, and a link that has been idle lets a second's worth pass at
  /// once.
  bool buffered = false;

  /// The share of packets that is lost, each way, from 0 to 1.
  double loss = 0;
  /// If set, that loss comes in outages of this mean length, and not packet by packet.
  std::chrono::microseconds burst{};
  /// The shares of packets that are held up by 0 to 30 ms while others pass, and that come twice.
  double reordered = 0;
  double duplicated = 0;
  /// `quic` runs the real repair code. A change takes effect with the next connection.
  enum class Transport { tcp, quic };
  Transport transport = Transport::tcp;
};

/// A client of a Harness, which polls it.
class TestClient : public Client {
 public:
  Network& network();
  /// Cuts the connection, and loses what was on its way. The client reconnects by itself.
  void drop();
  /// Every byte that has reached it, for tests of size and of secrets.
  const std::string& received() const;
  /// What the link has been given to carry to it: those bytes, with the headers from IP up, parity,
  /// and all that was sent again.
  std::uint64_t link_bytes() const;
  /// How its mirror differs from the room's registry as that is now, as far as this client may see
  /// it: a line each, the first twenty.
  std::vector<std::string> differences() const;

  friend std::ostream& operator<<(std::ostream& out, const TestClient& client);

 private:
  friend class Harness;
  TestClient(const Schema& schema, detail::VirtualTransport* transport,
             const ClientOptions& options);

  detail::VirtualTransport* transport_;
  std::string name_;
  std::shared_ptr<const detail::LocalSchema> types_;
};

/// A room and its clients in one process, on virtual time, through the real replication code and
/// with a checksum on every tick. The same calls always give the same result.
class Harness {
 public:
  /// Starts the room, or throws.
  Harness(const Schema& schema, std::function<void(Room&)> set_up, const RoomOptions& options = {});
  explicit Harness(const Simulation& simulation, const RoomOptions& options = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness();

  /// What a test changes here between ticks goes out with the next one. Throws while the room is
  /// gone after `crash`.
  Room& room();

  /// Adds a player, and ticks until it is in: once, without latency. Throws if it is refused.
  TestClient& join(std::string_view name, const Network& network = {});
  /// The same for a spectator, which needs no tick without latency.
  TestClient& spectate(const Network& network = {});
  /// Only starts to connect, so that hooks can be added before the first tick arrives. With a
  /// `schema`, the client is another version of the game.
  TestClient& connect(const ClientOptions& options = {}, const Network& network = {});
  TestClient& connect(const Schema& schema, const ClientOptions& options = {},
                      const Network& network = {});

  /// Each time: lets one time step pass, ticks the room unless it is held or has ended, and polls
  /// every client. Throws what a client's hook or a faulty handler throws, after the tick, and
  /// once if the game fails.
  void tick(std::size_t count = 1);
  /// Ticks until `done` holds, `limit` times at most. Returns whether it does.
  [[nodiscard]] bool tick_until(const std::function<bool()>& done, std::size_t limit = 10'000);
  /// Lets time pass without ticking, until all that is on its way has arrived.
  void settle();

  /// Stops the room cleanly, tells its clients, and finishes its files. Throws if one failed. New
  /// connections are refused from then on.
  void stop();
  /// Loses the room as a killed server would, with no save and no word to its clients.
  void crash();
  /// Stops the room if it still runs, and starts it again, from its save if it has one.
  void restart();

 private:
  struct State;

  TestClient& wait_until_in(TestClient& client);

  std::unique_ptr<State> state_;
};

}  // namespace tickwire
