// A room and its clients without sockets, with the bytes and the processor time of each side.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <tickwire/client.hpp>
#include <tickwire/room_options.hpp>
#include <tickwire/simulation.hpp>

namespace tickwire::test {

class MeteredRoom {
 public:
  /// Means for one tick.
  struct Cost {
    /// All that the room does after its systems, up to handing each client its bytes.
    double server_seconds = 0;
    /// The polls of the clients that keep a mirror.
    double mirror_seconds = 0;
    double bytes_per_client = 0;
  };

  /// What a client says in its hello. `packed` is a client of version 1.0. `thinned` is compact,
  /// and lets a budget thin it.
  enum class Speaks { plain, packed, compact, thinned };

  MeteredRoom(const Simulation& simulation, const RoomOptions& options);
  ~MeteredRoom();

  Room& room();
  /// A player or a spectator that keeps a typed mirror.
  const Client& add_mirror(bool player);
  /// A client whose bytes are only counted.
  void add_reader(bool player = true, Speaks speaks = Speaks::compact);
  /// A spectator that never reads.
  void add_stalled();
  /// One whose bytes are also appended to the result.
  std::string& add_tap(bool player, Speaks speaks);

  /// Throws if a mirror is closed, behind, or has failed a checksum.
  Cost run(std::size_t ticks);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire::test
