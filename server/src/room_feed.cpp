// The half of a room's feed that speaks: ticks, and the end.
#include "room_feed.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "read_file.hpp"
#include "room_publisher.hpp"
#include "room_recorder.hpp"
#include "room_saver.hpp"
#include "secrets.hpp"
#include "session.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {
namespace {

// A client that sleeps through more clean restarts than this is told of a rollback.
constexpr std::size_t remembered_runs = 16;

Origin origin_of(const RoomOptions& options) {
  const MemoryLimit limit{options.load_memory_limit};
  std::error_code error;
  // Only a save that is known to be absent lets the room start afresh.
  if (!options.save.empty() && std::filesystem::symlink_status(options.save, error).type() !=
                                   std::filesystem::file_type::not_found) {
    return {Origin::Kind::save, read_file(options.save, limit), options.save};
  }
  if (!options.scene.empty())
    return {Origin::Kind::scene, read_file(options.scene, limit), options.scene};
  return {};
}

}  // namespace

std::string last_tick_reason(std::uint64_t tick) {
  return "the room has reached its last tick, " + std::to_string(tick);
}

RoomFeed::RoomFeed(const Simulation& simulation, RoomOptions options, Logger log, Executor executor,
                   Publishers* publishers)
    : RoomFeed(simulation, options, log, executor, publishers, origin_of(options)) {}

RoomFeed::RoomFeed(const Simulation& simulation, RoomOptions& options, Logger& log,
                   Executor& executor, Publishers* publishers, const Origin& origin)
    : options_(std::move(options)),
      log_(std::move(log)),
      game_(simulation, options_, origin),
      replicator_(game_.room().registry(), game_.client_types(),
                  {game_.grid(), options_.checksum_interval}),
      snapshots_(replicator_.channels(), std::move(executor)),
      run_(new_random_number()),
      welcome_(std::make_unique<v1::Welcome>()),
      inputs_(std::make_unique<v1::Inputs>()) {
  game_.locate_entities_with([this](EntityId id) { return replicator_.key_of(id); });
  if (game_.restored() != nullptr) {
    if (game_.result()) {
      throw GameIsOver(options_.save +
                       ": this game has finished; remove the save to start another");
    }
    log_->info("resuming {} at tick {}; it takes the place of any scene and seed", options_.save,
               game_.room().tick());
    for (const std::string& dropped : game_.dropped_from_save()) {
      log_->warn("{}: dropped {}", options_.save, dropped);
    }
    restore_seats();
  }
  update_subscriptions();

  welcome_->set_version(protocol_version);
  game_.client_types().wire().to_proto(*welcome_->mutable_schema());
  welcome_->set_run(run_);
  for (const std::uint64_t run : continues_) welcome_->add_continues(run);
  welcome_->set_tick_rate(options_.tick_rate);
  welcome_->set_room(options_.name);
  welcome_->set_lockstep(options_.lockstep);

  if (!options_.publish.empty()) {
    Publishers own{log_};
    publisher_ = std::make_unique<RoomPublisher>(
        (publishers != nullptr ? *publishers : own).at(options_.publish), game_, everything_,
        *welcome_);
  }
  if (!options_.save.empty()) saver_ = std::make_unique<RoomSaver>(options_, game_, log_);
  if (!options_.record.empty()) {
    recorder_ = std::make_unique<RoomRecorder>(options_, game_, origin, *welcome_, log_);
    recorder_->record_start(everything_, players_);
  }
  if (publisher_) publisher_->keep_up();
}

RoomFeed::~RoomFeed() = default;

std::vector<const Group*> RoomFeed::groups_of(std::optional<PlayerId> player) const {
  if (!player) return everything_.groups();
  const auto seat = players_.find(*player);
  return seat == players_.end() ? std::vector<const Group*>() : seat->second.subscription.groups();
}

std::optional<double> RoomFeed::pace() const {
  return options_.fast ? std::nullopt : std::optional(options_.tick_rate);
}

bool RoomFeed::ready() {
  if (publisher_ && !ending_) publisher_->keep_up();
  released_ = released_ || seats_.size() >= options_.wait_for;
  if (!released_ || ending_) return false;
  if (!skips_nobody()) return true;
  if (options_.fast && recorder_ && recorder_->congested()) return false;
  return std::ranges::none_of(seats_, [&](const auto& entry) {
    return entry.first->congested() || (options_.lockstep && !entry.first->answered());
  });
}

void RoomFeed::tick() {
  const auto at_last_tick = [&] {
    return options_.last_tick && room().tick() >= *options_.last_tick;
  };
  try {
    if (!game_.result() && !at_last_tick()) run_tick();
  } catch (const std::exception& error) {
    error_ = error.what();
    if (recorder_) recorder_->record_failure(*inputs_);
    return end(CloseCode::failed, *error_);
  }
  if (game_.result()) {
    end(CloseCode::finished, *game_.result());
  } else if (at_last_tick()) {
    end(CloseCode::finished, last_tick_reason(room().tick()));
  } else if (saver_ && saver_->due(room().tick())) {
    save(false);
  }
}

void RoomFeed::run_tick() {
  arrivals_ = 0;
  // In lockstep, who was quicker must not matter.
  if (options_.lockstep) {
    // Not std::stable_sort, for which clang reports a deprecation inside libstdc++ 12.
    auto& inputs = *inputs_->mutable_inputs();
    std::multimap<std::uint32_t, v1::Input*> by_player;
    for (v1::Input& input : inputs) by_player.emplace(input.player(), &input);
    std::ranges::transform(by_player, inputs.pointer_begin(),
                           [](const auto& entry) { return entry.second; });
  }
  game_.take_posted(*inputs_);
  game_.step(*inputs_);
  note_outcomes(*inputs_);
  advice_.review(*inputs_);

  Demand demand{.packed = publisher_ || (recorder_ && recorder_->running())};
  for (const auto& [session, seat] : seats_) {
    (session->encoding() == Encoding::packed ? demand.packed : demand.plain) = true;
  }
  snapshots_.clear();
  replicator_.update(demand);
  update_subscriptions();
  for (SentEvent& event : game_.events()) {
    if (room().registry().find(event.seen)) event.audience = replicator_.key_of(event.seen);
  }

  if (recorder_) recorder_->record_tick(*inputs_, everything_, snapshots_, players_);
  if (publisher_) publisher_->publish_tick(snapshots_);
  inputs_->Clear();
  for (const auto& [session, seat] : seats_) {
    if (seat->player && !game_.players().contains(*seat->player)) continue;
    send_tick(*seat, skips_nobody());
    if (seat->commands.has_waiting()) release_commands(*seat);
  }
  for (const Departure& departure : std::exchange(game_.departures(), {})) remove_seat(departure);
}

void RoomFeed::note_outcomes(const v1::Inputs& inputs) {
  for (const v1::Input& input : inputs.inputs()) {
    if (!input.has_command()) continue;
    Seat& seat = players_.at(PlayerId{input.player()});
    seat.commands.note_answer();
    seat.answer(input.command().sequence(), input.has_rejection() ? &input.rejection() : nullptr);
  }
}

void RoomFeed::update_subscriptions() {
  everything_.update(replicator_.channels(), {.sees_all = true});
  auto seat_entry = players_.begin();
  for (const auto& [id, player] : game_.players()) {
    while (seat_entry->first != id) ++seat_entry;
    seat_entry->second.look(game_, player, replicator_);
  }
}

void RoomFeed::send_tick(Seat& seat, bool must_arrive) {
  Session& session = *seat.session;
  const Session::Turn turn = session.next_turn(must_arrive);
  if (turn == Session::Turn::nothing) return;
  const Subscription& groups = seat.player ? seat.subscription : everything_;
  const bool snapshot = turn == Session::Turn::snapshot;
  if (snapshot) {
    writer_.begin_snapshot(session.outbox(), room().tick(), !seat.player);
    groups.write_snapshot(snapshots_, writer_);
  } else {
    writer_.begin_delta(session.outbox(), room().tick(), groups.dropped());
    groups.write_delta(session.encoding(), snapshots_, writer_);
  }
  for (const SentEvent& event : game_.events()) {
    if (groups.viewer().sees(event.audience)) writer_.add_fields(event.field);
  }
  news_.clear();
  seat.put_news(news_, snapshot);
  writer_.add_fields(news_);
  writer_.finish();
  session.end_turn(turn, room().tick());
}

void RoomFeed::save(bool on_exit) {
  v1::SavedRoom saved;
  game_.save(saved);
  for (v1::SavedPlayer& player : *saved.mutable_players()) {
    const Seat& seat = players_.at(PlayerId{player.id()});
    player.set_secret_hash(seat.secret_hash);
    player.set_acked(seat.acked);
    seat.rejections.each_after(0, [&](std::uint64_t sequence, const std::string& reason) {
      v1::Rejection* rejection = player.add_rejections();
      rejection->set_sequence(sequence);
      rejection->set_reason(reason);
    });
  }
  if (on_exit) {
    saved.add_continues(run_);
    for (std::size_t i = 0; i < std::min(continues_.size(), remembered_runs); ++i) {
      saved.add_continues(continues_[i]);
    }
  }
  saver_->save(game_, saved.SerializeAsString());
}

void RoomFeed::stop() {
  if (saver_) return end(CloseCode::restarting, "the server was stopped, and has saved its room");
  end(CloseCode::stopped, "the server was stopped");
}

void RoomFeed::close() { end(CloseCode::stopped, "the room was closed"); }

FeedFigures RoomFeed::figures() const {
  FeedFigures figures{.entities = game_.room().registry().size()};
  for (const SystemInfo& system : game_.systems().list()) {
    figures.system_seconds[system.name] = std::chrono::duration<double>(system.time).count();
  }
  const std::span<const std::uint64_t> bytes = replicator_.component_bytes();
  for (std::size_t type = 0; type < bytes.size(); ++type) {
    if (bytes[type] == 0) continue;
    figures.component_bytes[schema().types()[type].name] = static_cast<double>(bytes[type]);
  }
  return figures;
}

void RoomFeed::end(CloseCode code, std::string reason) {
  if (ending_) return;
  ending_ = {code, std::move(reason)};
  if (code != CloseCode::failed) {
    log_->info("ended at tick {}: {}", room().tick(), ending_->reason);
    if (saver_) save(true);
  }
  if (publisher_) publisher_->publish_end(code, ending_->reason);
  while (!seats_.empty()) {
    Seat& seat = *seats_.begin()->second;
    // A client that had fallen behind still gets the last state.
    const bool joined = !seat.player || game_.players().contains(*seat.player);
    if (code != CloseCode::failed && joined && seat.session->awaits_snapshot())
      send_tick(seat, true);
    seat.session->close(code, ending_->reason);
  }
}

std::optional<std::string> RoomFeed::finish() {
  stop();
  const auto recording =
      recorder_ ? recorder_->finish(ending_->code, ending_->reason) : std::nullopt;
  const auto saving = saver_ ? saver_->finish() : std::nullopt;
  return error_ ? error_ : saving ? saving : recording;
}

}  // namespace tickwire::detail
