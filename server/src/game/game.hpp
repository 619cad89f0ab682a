// A room's own state and rules, with no network, protocol or files: the same start and inputs
// always give the same history. Room and Player are handles to it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "game/controls.hpp"
#include "game/game_input.hpp"
#include "game/past.hpp"
#include "game/settings.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::detail {

/// All that a game needs in order to go on, besides its registry.
struct GameState {
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t random_state = 0;
  /// The highest player number that was given out.
  std::uint32_t last_player = 0;
  std::optional<std::string> result;
  Settings::Values settings;
  /// Whether each system, by name, is enabled.
  std::vector<std::pair<std::string, bool>> systems;
  std::map<PlayerId, PlayerState> players;
};

/// Throws OptionError unless a room can tick at this rate.
double checked_tick_rate(double rate);

/// The game's schema, and the components that every room has.
Schema with_room_types(Schema schema);

class Game {
 public:
  /// Runs the game's set-up, with the seed and the settings of a `saved` game if there is one. Then
  /// call one of the next three. Each throws what the game throws.
  Game(const Simulation& simulation, const RoomOptions& options, const GameState* saved);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void start();
  /// The caller has filled the registry from a scene.
  void start_at(std::uint64_t tick);
  /// The caller has filled the registry from that save. Returns the systems that it no longer has.
  std::vector<std::string> resume(const GameState& saved);
  GameState state() const;

  Room& room() { return room_; }
  const Room& room() const { return room_; }
  const Systems& systems() const { return systems_; }
  const Schema& schema() const { return schema_; }
  /// The types that clients know, and those that posted inputs are in.
  const LocalSchema& client_types() const { return client_.local; }
  const LocalSchema& posted_types() const { return posted_.local; }
  const Settings& settings() const { return settings_; }
  std::uint64_t seed() const { return seed_; }
  const VisibilityRules& visibility_rules() const { return visibility_rules_; }
  double view_radius(const PlayerState& player) const;
  /// Beyond that radius, cells are sampled once in so many ticks.
  double near_radius() const { return near_radius_; }
  std::uint64_t far_period() const { return far_period_; }
  bool asks_for_threads() const { return threads_ != 0; }
  double tick_rate() const { return tick_rate_; }
  const std::map<PlayerId, PlayerState>& players() const { return players_; }
  std::uint64_t grace_ticks() const { return grace_ticks_; }
  /// Set once the game has called `finish`.
  const std::optional<std::string>& result() const { return result_; }
  /// One for each History. Whoever replicates the game has them capture each tick.
  std::deque<Past>& pasts() { return pasts_; }
  const std::deque<Past>& pasts() const { return pasts_; }

  /// A number for a player who is about to join.
  PlayerId next_player_id() { return PlayerId{++last_player_}; }
  /// Moves what was posted since the last call to the end of `inputs`.
  void take_posted(std::vector<GameInput>& inputs);

  /// Where it learns of a player's connection when the game's code asks. The answers are inputs,
  /// and each step's result has those that a rerun needs.
  void measure_links_by(std::function<LinkFigures(PlayerId)> measure) {
    measure_link_ = std::move(measure);
  }
  /// In place of that, for a rerun.
  void set_link(PlayerId id, const LinkFigures& link) { links_[id] = link; }

  /// Runs one tick. If the game throws, so does this, with the tick in the message; the game cannot
  /// go on, and `last_step` has the outcomes so far.
  /// With `saving`, the tick ends with `prepare_save`.
  const StepResult& step(std::span<const GameInput> inputs, bool saving = false);
  const StepResult& last_step() const { return step_; }

  /// Runs the `on_save` handlers, and returns why the room cannot be saved if one throws.
  std::optional<std::string> prepare_save();

 private:
  friend class Rewinder;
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

  void begin(const std::deque<std::function<void()>>& handlers);
  void reset_world();
  void require_writable() const;
  const PlayerState& player(PlayerId id) const;
  /// Throws inside a parallel system.
  PlayerState& changing_player(PlayerId id);
  LinkFigures link_of(PlayerId id);
  std::optional<ViewTime> seen_by(PlayerId id) const;
  void run_systems();
  std::optional<Exposure> exposure_of(EntityId id) const;
  void apply(const GameInput& input, Outcome& outcome);
  void answer(const GameInput& input, Outcome& outcome, const std::function<void()>& handler);
  void join(const GameInput& input, Outcome& outcome);
  void call_handlers(Types& types, const GameInput& input, Outcome& outcome);
  void change_presence(const GameInput& input);
  void remove_player(PlayerId id, CloseCode code, std::string reason);
  void remove_players_due();

  Schema schema_;
  Types client_;
  Types posted_;
  std::string name_;
  std::uint64_t seed_;
  std::size_t threads_;
  Settings settings_;
  Registry registry_;
  Systems systems_;
  Room room_{*this};
  bool set_up_ = false;
  bool resetting_ = false;

  VisibilityRules visibility_rules_;
  double view_radius_ = 0;
  double near_radius_ = 0;
  std::uint64_t far_period_ = 1;
  double tick_rate_;
  std::uint64_t grace_ticks_;
  Controls controls_{registry_, client_.local, tick_rate_};
  std::deque<Past> pasts_;
  bool has_stepped_ = false;
  std::map<PlayerId, PlayerState> players_;
  std::uint32_t last_player_ = 0;
  // False only while no player is kicked or away.
  bool may_have_leavers_ = true;
  // Each kick lowers it to that player.
  PlayerId first_kicked_{};
  std::optional<std::string> result_;

  // Deques, so that a running handler stays in place if it adds another.
  std::deque<std::function<void()>> on_start_;
  std::deque<std::function<void()>> on_restore_;
  std::deque<std::function<void()>> on_save_;
  std::deque<JoinHandler> on_join_;
  std::deque<std::function<void(Player)>> on_leave_;
  std::deque<std::function<void(Player)>> on_drop_;
  std::deque<std::function<void(Player)>> on_resume_;

  // Of the input whose handler is running.
  Outcome* answering_ = nullptr;
  PlayerId answering_player_{};
  std::optional<ViewTime> answering_seen_;
  // Set once the game has begun.
  std::optional<Visibility> visibility_;
  std::vector<SentEvent> new_events_;
  std::function<LinkFigures(PlayerId)> measure_link_;
  // The answers that the last step left, or that a rerun is to give.
  std::map<PlayerId, LinkFigures> links_;
  bool stepping_ = false;
  StepResult step_;

  std::mutex posted_mutex_;
  std::vector<GameValue> waiting_posts_;
};

}  // namespace tickwire::detail
