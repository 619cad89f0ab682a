#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/logging.hpp"
#include "replication/send/executor.hpp"
#include "schema/typed/local_schema.hpp"
#include "server/session/feed.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::detail {

class Publishers;

/// What takes the place of a result when RoomOptions::last_tick ends a room.
std::string last_tick_reason(std::uint64_t tick);

/// What a game has granted one player, in the game's own terms.
struct Sight {
  EntityId entity;
  std::vector<Team> teams;
  /// These three are for a room with a grid.
  std::optional<double> cell_size;
  std::vector<EntityId> viewpoints;
  double radius = 0;
  /// The relations that visibility follows.
  std::vector<Key> follows;
  /// Beyond that radius, values are sampled once in so many ticks.
  double near_radius = 0;
  std::uint64_t far_period = 1;
};

/// A feed that runs a game: it turns what sessions send into the game's inputs, and each tick of
/// the game into bytes for them, for relays, for the recording and for the save.
class LiveRoom : public Feed {
 public:
  /// Starts or resumes the room, and only then creates its recording. Throws OptionError for wrong
  /// usage and Error for the rest. `executor` encodes large snapshots: once a job of it has run,
  /// sessions have more to send. Without `publishers`, a published room has a connection of its
  /// own.
  static std::unique_ptr<LiveRoom> open(const Simulation& simulation, const RoomOptions& options,
                                        Logger log, const Executor& executor,
                                        Publishers* publishers = nullptr);

  virtual Room& room() = 0;
  virtual const LocalSchema& types() const = 0;
  virtual double tick_rate() const = 0;
  /// How many entities the baselines of its thinned clients hold.
  virtual std::size_t copied_entities() const = 0;
  /// Nothing if the game does not have that player.
  virtual std::optional<Sight> sight_of(PlayerId player) const = 0;
  /// Returns once no save is being written, so that the next one is due on time.
  virtual void wait_for_disk() const = 0;
  /// The first thing that a handler has thrown since the last call.
  virtual std::optional<std::string> take_handler_error() = 0;
};

}  // namespace tickwire::detail
