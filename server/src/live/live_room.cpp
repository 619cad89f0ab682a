#include "server/live/live_room.hpp"

#include <spdlog/logger.h>

#include <algorithm>

#include "admission/secrets.hpp"
#include "game/game_advice.hpp"
#include "inspection/inquiries.hpp"
#include "live/history_records.hpp"
#include "live/room_checks.hpp"
#include "live/room_clients.hpp"
#include "live/room_ending.hpp"
#include "live/room_publisher.hpp"
#include "live/room_recorder.hpp"
#include "live/room_saver.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire::detail {
namespace {

// A client that sleeps through more clean restarts than this is told of a rollback.
constexpr int remembered_runs = 16;

class RoomFeed final : public LiveRoom {
 public:
  RoomFeed(RoomOptions options, Logger log, const Executor& executor, Publishers* publishers,
           std::unique_ptr<SaveSlot> save_slot, const Origin& origin, StartedGame started);

  Room& room() override { return game_->room(); }
  const LocalSchema& types() const override { return game_->client_types(); }
  double tick_rate() const override { return options_.tick_rate; }
  std::size_t copied_entities() const override { return replication_.strides().copied_entities(); }
  std::optional<Sight> sight_of(PlayerId player) const override;
  void wait_for_disk() const override {
    if (saver_) saver_->wait_for_disk();
  }
  std::optional<std::string> take_handler_error() override { return advice_.take_handler_error(); }

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const ClientFrame& frame) override;
  void release(Session& session) override;
  std::optional<double> pace() const override;
  bool ready() override;
  void tick(TimePoint now) override;
  bool ended() const override { return ending_ != nullptr; }
  std::shared_ptr<const RoomEnding> ending() const override { return ending_; }
  void stop() override;
  void close() override { end(CloseCode::stopped, "the room was closed"); }
  std::optional<std::string> finish() override;
  FeedFigures figures() const override;

 private:
  using Client = RoomClients::Client;

  const WireSchema& schema() const { return types().wire(); }
  void admit_spectator(Session& session, const v1::Hello& hello);
  void admit_player(Session& session, const v1::Hello& hello, CommandReader reader);
  void welcome(Session& session, const Client& client);
  Attendees attendees() const;
  /// What it is waiting for, or null.
  const char* hold() const;
  void run_tick(bool saving);
  const StepResult& step_game(bool saving);
  void replicate();
  std::vector<std::uint64_t> runs() const;
  v1::SavedRoom saved_room() const;
  bool save_on_exit(CloseCode code);
  void end(CloseCode code, std::string reason);

  RoomOptions options_;
  Logger log_;
  ClientLog departures_log_;
  std::unique_ptr<Game> game_;
  GameAdvice advice_{*game_, log_};
  GameReplication replication_;
  Seats seats_{*game_, options_};
  RoomClients clients_{options_, *game_, replication_, seats_};
  v1::Welcome welcome_;
  TimePoint now_;
  // Those of the running tick, until they are recorded.
  std::vector<GameInput> inputs_;

  bool released_ = false;
  std::shared_ptr<const RoomEnding> ending_;
  std::optional<std::string> error_;
  std::optional<RoomSaver> saver_;
  std::optional<RoomRecorder> recorder_;
  std::optional<RoomPublisher> publisher_;
};

RoomFeed::RoomFeed(RoomOptions options, Logger log, const Executor& executor,
                   Publishers* publishers, std::unique_ptr<SaveSlot> save_slot,
                   const Origin& origin, StartedGame started)
    : options_(std::move(options)),
      log_(std::move(log)),
      game_(std::move(started.game)),
      replication_(*game_, options_.checksum_interval, executor) {
  if (started.saved) {
    if (game_->result()) {
      throw GameIsOver(options_.save +
                       ": this game has finished; remove the save to start another");
    }
    log_->info("resuming {} at tick {}; it takes the place of any scene and seed", options_.save,
               room().tick());
    for (const std::string& dropped : started.dropped) {
      log_->warn("{}: dropped {}", options_.save, dropped);
    }
    seats_.restore(*started.saved);
    *welcome_.mutable_continues() = started.saved->continues();
  }
  game_->measure_links_by([this](PlayerId player) {
    const Session* session = seats_.at(player).session;
    return session != nullptr ? session->link(now_) : LinkFigures();
  });
  welcome_.set_version(protocol_version);
  schema().to_proto(*welcome_.mutable_schema());
  welcome_.set_run(new_random_number());
  welcome_.set_tick_rate(options_.tick_rate);
  welcome_.set_room(options_.name);
  welcome_.set_lockstep(options_.lockstep);

  if (!options_.publish.empty()) {
    Publishers own{log_};
    publisher_.emplace(
        (publishers != nullptr ? *publishers : own).at(options_.publish, options_.publish_limit),
        *game_, replication_, welcome_, options_.publish_format);
  }
  if (save_slot) saver_.emplace(std::move(save_slot), options_, *game_, log_);
  if (!options_.record.empty()) {
    recorder_.emplace(options_, *game_, replication_, seats_, origin, welcome_, log_);
  }
  if (publisher_) publisher_->keep_up();
}

std::optional<Sight> RoomFeed::sight_of(PlayerId player) const {
  const auto found = game_->players().find(player);
  if (found == game_->players().end()) return std::nullopt;
  const PlayerState& state = found->second;
  const std::optional<Grid>& grid = game_->visibility_rules().grid;
  return Sight{state.entity,
               state.teams,
               grid ? std::optional(grid->cell_size()) : std::nullopt,
               state.viewpoints.value_or(std::vector{state.entity}),
               game_->view_radius(state),
               game_->visibility_rules().follows,
               game_->near_radius(),
               game_->far_period()};
}

void RoomFeed::admit(Session& session, const v1::Hello& hello) {
  if (ending_) return ending_->tell(session, hello);
  require_room(hello, options_.name);
  if (hello.has_schema()) require_game(hello.schema().game(), schema().game(), "hosts");
  if (hello.role() == v1::ROLE_PLAYER) seats_.require_capacity();
  CommandReader reader(
      hello.has_schema() ? WireSchema::from_proto(hello.schema(), Lanes::none) : schema(),
      game_->client_types(), options_.limits.command_nesting);
  session.set_terms(options_.limits.queued_bytes, !clients_.skips_nobody());
  if (hello.role() == v1::ROLE_PLAYER) return admit_player(session, hello, std::move(reader));
  admit_spectator(session, hello);
}

void RoomFeed::admit_spectator(Session& session, const v1::Hello& hello) {
  const Client client{nullptr, PlayerId{hello.see_as()}};
  if (!clients_.has_view(client)) {
    throw Refused(Refusal::player, fmt::format("the room has no player {}", hello.see_as()));
  }
  session.inform(client.sees_all()
                     ? "a spectator joined"
                     : fmt::format("a spectator joined, to see as player {}", hello.see_as()));
  welcome(session, client);
  clients_.greet(session, client);
}

// Its first snapshot waits for the tick that lets it in.
void RoomFeed::admit_player(Session& session, const v1::Hello& hello, CommandReader reader) {
  Seat* seat = seats_.find(hello.secret());
  if (seat != nullptr) {
    seats_.resume(*seat);
    session.inform(fmt::format("player {} resumed", static_cast<std::uint32_t>(seat->player)));
  } else if (auto fate = seats_.fates().find(hello)) {
    return session.tell(std::move(fate));
  } else if (std::ranges::count(runs(), hello.run()) != 0) {
    return session.close(CloseCode::expired, "the room no longer has this player; join it afresh");
  } else {
    session.require_may_join();
    seat = &seats_.add(hello, reader);
    session.inform(fmt::format("player {} joined as {}", static_cast<std::uint32_t>(seat->player),
                               quote(hello.name())));
  }
  const std::string secret = seats_.connect(*seat, session, std::move(reader));
  welcome(session, {seat, seat->player});
  if (secret.empty()) return;
  v1::ServerMessage message;
  message.mutable_credentials()->set_secret(secret);
  session.send(message);
}

void RoomFeed::welcome(Session& session, const Client& client) {
  clients_.add(session, client);
  v1::Welcome welcome = welcome_;
  if (!client.sees_all()) welcome.set_far_period(replication_.far_period());
  if (client.seat == nullptr) {
    welcome.set_see_as(static_cast<std::uint32_t>(client.eyes));
  } else {
    welcome.set_player(static_cast<std::uint32_t>(client.seat->player));
    welcome.set_received(client.seat->received);
    welcome.set_rewinds(!game_->pasts().empty());
  }
  session.welcome(std::move(welcome),
                  clients_.skips_nobody() ? std::nullopt : checked_lag_limit(options_.limits.lag));
}

void RoomFeed::handle(Session& session, const ClientFrame& frame) {
  if (Seat* seat = clients_.seat_of(session)) {
    if (frame.message().has_inquiry()) throw Error("only a spectator can make an inquiry");
    return seats_.handle(*seat, frame);
  }
  if (const auto inquiry = inquiry_in(frame)) return answer_inquiry(session, *inquiry, attendees());
  session.sender().reject_command(frame, "a spectator cannot send commands; join with a name");
}

Attendees RoomFeed::attendees() const {
  Attendees all;
  all.clients = clients_.list();
  for (const auto& [id, player] : game_->players()) {
    all.players.push_back(
        {static_cast<std::uint32_t>(id), player.name, player.dropped_at.has_value()});
  }
  if (const char* awaited = hold()) all.hold = awaited;
  if (!released_) all.hold += fmt::format(": it has {} of {}", clients_.size(), options_.wait_for);
  return all;
}

void RoomFeed::release(Session& session) {
  if (Seat* seat = clients_.seat_of(session)) seats_.disconnect(*seat);
  clients_.remove(session);
}

std::optional<double> RoomFeed::pace() const {
  return options_.fast ? std::nullopt : std::optional(options_.tick_rate);
}

bool RoomFeed::ready() {
  if (publisher_ && !ending_) publisher_->keep_up();
  released_ = released_ || clients_.size() >= options_.wait_for;
  return !ending_ && hold() == nullptr;
}

const char* RoomFeed::hold() const {
  if (!released_) return "the room is waiting for clients";
  if (options_.fast && recorder_ && recorder_->congested()) {
    return "the room is waiting for its recording to be written";
  }
  return clients_.hold();
}

void RoomFeed::tick(TimePoint now) {
  now_ = now;
  const auto at_last_tick = [&] {
    return options_.last_tick && room().tick() >= *options_.last_tick;
  };
  const bool saving = saver_ && saver_->due(room().tick() + 1);
  try {
    if (!game_->result() && !at_last_tick()) run_tick(saving);
  } catch (...) {
    error_ = thrown_text();
    if (recorder_) recorder_->record_failure(inputs_);
    return end(CloseCode::failed, *error_);
  }
  if (game_->result()) {
    end(CloseCode::finished, *game_->result());
  } else if (at_last_tick()) {
    end(CloseCode::finished, last_tick_reason(room().tick()));
  } else if (saving) {
    saver_->save(saved_room().SerializeAsString(), game_->last_step().save_error);
  }
}

void RoomFeed::run_tick(bool saving) {
  seats_.take_inputs(inputs_);
  game_->take_posted(inputs_);
  const StepResult& step = step_game(saving);
  seats_.note_outcomes(inputs_, step.outcomes);
  advice_.review(inputs_);

  replicate();
  if (recorder_) recorder_->record_tick(inputs_);
  if (publisher_) publisher_->publish_tick();
  inputs_.clear();

  clients_.send_tick(now_);
  for (const Departure& departure : step.departures) {
    departures_log_.inform(
        *log_, fmt::format("player {} is gone: {}", static_cast<std::uint32_t>(departure.player),
                           departure.reason));
    seats_.remove(departure);
  }
  clients_.dismiss_stranded();
}

// The groups still have the tick before, which is the last for those who get no more.
const StepResult& RoomFeed::step_game(bool saving) {
  try {
    game_->step(inputs_, saving);
  } catch (...) {
    clients_.flush_all();
    throw;
  }
  clients_.flush_leaving();
  return game_->last_step();
}

void RoomFeed::replicate() {
  Demand demand;
  demand.whole[Format::compact] = recorder_ && recorder_->running();
  if (publisher_) demand.clients[publisher_->format()] = true;
  const bool watched = clients_.add_to(demand);
  replication_.update(demand, watched || publisher_.has_value());
}

std::vector<std::uint64_t> RoomFeed::runs() const {
  std::vector<std::uint64_t> runs{welcome_.run()};
  runs.insert(runs.end(), welcome_.continues().begin(), welcome_.continues().end());
  return runs;
}

v1::SavedRoom RoomFeed::saved_room() const {
  v1::SavedRoom saved = to_record(game_->state());
  seats_.save(saved);
  save_histories(*game_, saved);
  return saved;
}

// Returns whether the room is on the disk.
bool RoomFeed::save_on_exit(CloseCode code) {
  if (!saver_) return false;
  const std::optional<std::string> obstacle = game_->prepare_save();
  v1::SavedRoom saved = saved_room();
  saved.set_sent_home(code != CloseCode::restarting);
  for (const std::uint64_t run : runs()) {
    if (saved.continues_size() <= remembered_runs) saved.add_continues(run);
  }
  saver_->save(saved.SerializeAsString(), obstacle);
  return !saver_->finish();
}

void RoomFeed::stop() {
  if (saver_) return end(CloseCode::restarting, "the server was stopped, and has saved its room");
  end(CloseCode::stopped, "the server was stopped");
}

FeedFigures RoomFeed::figures() const {
  FeedFigures figures{.entities = game_->room().registry().size(),
                      .players = game_->players().size(),
                      .starved_inputs = seats_.starved_inputs()};
  for (const SystemInfo& system : game_->systems().list()) {
    figures.system_seconds[system.name] = std::chrono::duration<double>(system.time).count();
  }
  const std::span<const std::uint64_t> bits = replication_.component_bits();
  for (std::size_t type = 0; type < bits.size(); ++type) {
    if (bits[type] == 0) continue;
    figures.component_bytes[schema().types()[type].name] =
        static_cast<double>((bits[type] + 7) >> 3U);
  }
  if (saver_) {
    figures.save = saver_->failing() ? FileHealth::failing : FileHealth::ok;
    figures.save_failures = saver_->failures();
  }
  if (recorder_) figures.recording = recorder_->failed() ? FileHealth::failing : FileHealth::ok;
  return figures;
}

// Clients hear that the room is saved only once it is.
void RoomFeed::end(CloseCode code, std::string reason) {
  if (ending_) return;
  const bool saved = code != CloseCode::failed && save_on_exit(code);
  if (code == CloseCode::restarting && !saved) {
    code = CloseCode::stopped;
    reason = "the server was stopped, and could not save its room";
  }
  if (code != CloseCode::failed) log_->info("ended at tick {}: {}", room().tick(), reason);
  ending_.reset(new RoomEnding{code, reason, saved, runs(), seats_.end(code, reason), room().tick(),
                               game_->grace_ticks(), options_.tick_rate});
  if (publisher_) publisher_->publish_end(code, reason);
  clients_.end(*ending_);
}

std::optional<std::string> RoomFeed::finish() {
  stop();
  const auto recording =
      recorder_ ? recorder_->finish(ending_->code, ending_->reason) : std::nullopt;
  const auto saving = saver_ ? saver_->finish() : std::nullopt;
  return error_ ? error_ : saving ? saving : recording;
}

}  // namespace

std::string last_tick_reason(std::uint64_t tick) {
  return "the room has reached its last tick, " + std::to_string(tick);
}

std::unique_ptr<LiveRoom> LiveRoom::open(const Simulation& simulation, const RoomOptions& options,
                                         Logger log, const Executor& executor,
                                         Publishers* publishers) {
  check_room_options(options);
  // Before the save is read, or its last owner could still replace it.
  auto save_slot = options.save.empty() ? nullptr : std::make_unique<SaveSlot>(options.save);
  const Origin origin = Origin::of(options);
  return std::make_unique<RoomFeed>(options, std::move(log), executor, publishers,
                                    std::move(save_slot), origin,
                                    start_game(simulation, options, origin));
}

}  // namespace tickwire::detail
