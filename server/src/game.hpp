// A room's own state and rules, with no network and no files: the same start and inputs always give
// the same history. Room and Player are handles to it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "decoder.hpp"
#include "encoder.hpp"
#include "interest.hpp"
#include "local_schema.hpp"
#include "settings.hpp"
#include "tickwire/close_code.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::v1 {
class Input;
class Inputs;
class SavedRoom;
class Value;
}  // namespace tickwire::v1

namespace tickwire::detail {

/// What a room starts from.
struct Origin {
  enum class Kind { fresh, scene, save };

  Kind kind = Kind::fresh;
  /// The scene's text or the save's bytes.
  std::string contents;
  /// The file, for messages.
  std::string source;
};

struct PlayerState {
  std::string name;
  EntityId entity;
  std::vector<Team> teams;
  std::optional<std::vector<EntityId>> viewpoints;
  std::optional<double> view_radius;
  std::optional<std::uint64_t> dropped_at;
  std::optional<std::string> kicked;
};

struct Departure {
  PlayerId player;
  CloseCode code;
  std::string reason;
};

struct SentEvent {
  /// An encoded `events` field of v1::Tick.
  std::string field;
  GroupKey audience;
  /// If this is alive at the end of the tick, those who then see it are the audience.
  EntityId seen;
};

/// The game's schema, and the components that every room has.
Schema with_room_types(Schema schema);

class Game {
 public:
  /// Sets the game up, and starts or restores it. Throws if any of that fails.
  Game(const Simulation& simulation, const RoomOptions& options, const Origin& origin);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  Room& room() { return room_; }
  const Room& room() const { return room_; }
  const Systems& systems() const { return systems_; }
  const Schema& schema() const { return schema_; }
  /// The types that clients know, and those that posted inputs are in.
  const LocalSchema& client_types() const { return client_.local; }
  const LocalSchema& posted_types() const { return posted_.local; }
  const Settings& settings() const { return settings_; }
  std::uint64_t seed() const { return seed_; }
  const std::optional<Grid>& grid() const { return grid_; }
  double view_radius(const PlayerState& player) const;
  const std::map<PlayerId, PlayerState>& players() const { return players_; }
  /// Set once the game has called `finish`.
  const std::optional<std::string>& result() const { return result_; }

  /// The room as its save had it; null for another origin.
  const v1::SavedRoom* restored() const { return restored_.get(); }
  /// What that save had and this version of the game has no place for.
  const std::vector<std::string>& dropped_from_save() const { return dropped_from_save_; }
  /// Fills in all that the game knows of.
  void save(v1::SavedRoom& out) const;

  /// A number for a player who is about to join.
  PlayerId next_player_id() { return PlayerId{++last_player_}; }
  /// Says where clients have an entity, for events that go to those who see it.
  void locate_entities_with(std::function<GroupKey(EntityId)> key_of) {
    key_of_ = std::move(key_of);
  }
  /// Moves what was posted since the last call to the end of `inputs`.
  void take_posted(v1::Inputs& inputs);

  /// Runs one tick, and writes each input's outcome into it. If the game throws, so does this, with
  /// the tick in the message; the game cannot go on.
  void step(v1::Inputs& inputs);
  /// Those of the last tick, and those sent between it and the one before.
  std::vector<SentEvent>& events() { return events_; }
  /// Since they were last cleared.
  std::vector<Departure>& departures() { return departures_; }

 private:
  friend class tickwire::Player;
  friend class tickwire::Room;

  /// One form of the schema, with a way to write and read each type, and its handlers.
  struct Types {
    struct Entry {
      Encoder encoder;
      Decoder decoder;
      std::deque<Room::Handler> handlers;
    };

    Types(const Schema& schema, SchemaForm form);

    LocalSchema local;
    std::vector<Entry> entries;
  };
  struct JoinHandler {
    std::optional<TypeNumber> type;
    Room::Handler call;
  };

  void load_scene(const Origin& origin, MemoryLimit limit);
  void restore_room();
  PlayerState& player(PlayerId id);
  void apply(v1::Input& input);
  void answer(v1::Input& input, const std::function<void()>& handler);
  void join(v1::Input& input);
  void call_handlers(Types& types, const v1::Value& value, PlayerId from);
  void change_presence(const v1::Input& input);
  void remove_player(PlayerId id, CloseCode code, std::string reason);
  void remove_players_due();

  Schema schema_;
  Types client_;
  Types posted_;
  std::string name_;
  std::uint64_t seed_;
  std::unique_ptr<v1::SavedRoom> restored_;
  std::vector<std::string> dropped_from_save_;
  Settings settings_;
  Registry registry_;
  Systems systems_;
  Room room_{*this};
  bool set_up_ = false;

  std::optional<Grid> grid_;
  double view_radius_ = 0;
  std::uint64_t grace_ticks_;
  std::map<PlayerId, PlayerState> players_;
  std::uint32_t last_player_ = 0;
  std::optional<std::string> result_;

  // Deques, so that a running handler stays in place if it adds another.
  std::deque<std::function<void()>> on_start_;
  std::deque<std::function<void()>> on_restore_;
  std::deque<JoinHandler> on_join_;
  std::deque<std::function<void(Player)>> on_leave_;
  std::deque<std::function<void(Player)>> on_drop_;
  std::deque<std::function<void(Player)>> on_resume_;

  // The input whose handler is running.
  v1::Input* answering_ = nullptr;
  std::function<GroupKey(EntityId)> key_of_;
  std::vector<SentEvent> events_;
  std::vector<SentEvent> new_events_;
  std::vector<Departure> departures_;

  std::mutex posted_mutex_;
  std::vector<std::pair<TypeNumber, std::string>> waiting_posts_;
};

}  // namespace tickwire::detail
