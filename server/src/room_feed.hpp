// A live room as a feed: it turns what sessions send into the game's inputs, and each tick of the
// game into bytes for them, for relays, for the recording and for the save.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client_log.hpp"
#include "feed.hpp"
#include "game.hpp"
#include "game_advice.hpp"
#include "logging.hpp"
#include "replicator.hpp"
#include "seat.hpp"

namespace tickwire::v1 {
class Welcome;
}

namespace tickwire::detail {

class Publishers;
class RoomPublisher;
class RoomRecorder;
class RoomSaver;

/// What takes the place of a result when RoomOptions::last_tick ends a room.
std::string last_tick_reason(std::uint64_t tick);

class RoomFeed final : public Feed {
 public:
  /// Starts or resumes the room, and only then creates its recording. Throws OptionError for wrong
  /// usage and Error for the rest. `executor` encodes large snapshots: once a job of it has run,
  /// sessions have more to send. Without `publishers`, a published room has a connection of its
  /// own.
  RoomFeed(const Simulation& simulation, RoomOptions options, Logger log, Executor executor,
           Publishers* publishers = nullptr);
  ~RoomFeed() override;

  Room& room() { return game_.room(); }
  GameAdvice& advice() { return advice_; }
  const WireSchema& schema() const { return game_.client_types().wire(); }
  /// The groups that a player receives now; with no player, all of them.
  std::vector<const Group*> groups_of(std::optional<PlayerId> player) const;

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const v1::ClientMessage& message) override;
  void release(Session& session) override;
  std::optional<double> pace() const override;
  bool ready() override;
  void tick() override;
  bool ended() const override { return ending_.has_value(); }
  void stop() override;
  void close() override;
  std::optional<std::string> finish() override;
  FeedFigures figures() const override;

 private:
  struct Ending {
    CloseCode code;
    std::string reason;
  };

  RoomFeed(const Simulation& simulation, RoomOptions& options, Logger& log, Executor& executor,
           Publishers* publishers, const Origin& origin);

  // room_admission.cpp
  void restore_seats();
  Seat* find_resumed_seat(const v1::Hello& hello);
  Seat& seat_new_player(const v1::Hello& hello, CommandReader& reader);
  void welcome(Seat& seat);
  void queue_command(Seat& seat, const v1::ClientMessage& message);
  void release_commands(Seat& seat);
  void dismiss(Seat& seat);
  void queue_presence(const Seat& seat, int presence);
  void remove_seat(const Departure& departure);

  // room_feed.cpp
  bool skips_nobody() const { return options_.fast || options_.lockstep; }
  void run_tick();
  void note_outcomes(const v1::Inputs& inputs);
  void update_subscriptions();
  void send_tick(Seat& seat, bool must_arrive);
  void save(bool on_exit);
  void end(CloseCode code, std::string reason);

  RoomOptions options_;
  Logger log_;
  ClientLog departures_log_;
  Game game_;
  GameAdvice advice_{game_, log_};
  Replicator replicator_;
  SnapshotCache snapshots_;
  Subscription everything_;
  TickWriter writer_;
  std::string news_;
  std::uint64_t run_;
  std::vector<std::uint64_t> continues_;
  std::unique_ptr<v1::Welcome> welcome_;

  std::map<PlayerId, Seat> players_;
  std::map<const Session*, Seat> spectators_;
  boost::unordered_flat_map<const Session*, Seat*> seats_;
  std::map<std::string, PlayerId> players_by_secret_hash_;
  std::set<PlayerId> absent_;
  std::unique_ptr<v1::Inputs> inputs_;
  // Players who have joined or resumed since the last tick.
  std::size_t arrivals_ = 0;

  bool released_ = false;
  std::optional<Ending> ending_;
  std::optional<std::string> error_;
  std::unique_ptr<RoomSaver> saver_;
  std::unique_ptr<RoomRecorder> recorder_;
  std::unique_ptr<RoomPublisher> publisher_;
};

}  // namespace tickwire::detail
