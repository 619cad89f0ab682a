// With a server in lockstep, a tick is answered only when the input has shown that it holds nothing
// more for that tick. So the output depends on the lines, and never on when they arrive.
#include "input/watcher.hpp"

#include <spdlog/logger.h>

#include "cli/command_line.hpp"
#include "cli/interrupt.hpp"
#include "input/command_script.hpp"
#include "input/room_visit.hpp"
#include "output/part_text.hpp"
#include "output/replaced_state.hpp"
#include "output/standard_output.hpp"
#include "output/tick_printer.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// Neither a signal nor a line of input wakes a transport, so waits are cut into slices.
constexpr std::chrono::milliseconds interrupt_slice{50};
constexpr std::chrono::milliseconds input_slice{2};
constexpr std::chrono::seconds lockstep_hint_delay{3};

class Watcher {
 public:
  Watcher(const Address& address, const WatchOptions& options, CommandScript* script, Logger log)
      : address_(address),
        options_(options),
        script_(script),
        log_(std::move(log)),
        session_(open_transport(address, options.session.client.ca), options.session) {}

  void run() {
    while (!interrupted() && step()) {
    }
    const std::optional<CloseReason> reason = session_.close_reason();
    if (printer_) printer_->finish(session_.wire_state());
    if (reason && !is_clean_stop(reason->code)) {
      const bool lost = printer_ && reason->code == CloseCode::unreachable;
      throw Error((lost ? fmt::format("lost the server after tick {}: ", tick_) : "") +
                  describe(*reason));
    }
    if (reason && printer_) printer_->say(describe(*reason));
    if (reason && (options_.json || !printer_)) log_->info("{}", describe(*reason));
    if (const std::uint64_t open = session_.last_sent() - session_.acked(); open != 0) {
      log_->warn("stopped with {} unanswered", count_text(open, "command", "commands"));
    }
    flush_output();
    session_.leave();
    require_sound(session_);
  }

 private:
  using Status = CommandScript::Status;

  // Returns whether to go on.
  bool step() {
    const Arrival* arrival = session_.next();
    require_sound(session_);
    report_state();
    if (arrival != nullptr) print(*arrival);
    if (session_.close_reason()) return false;
    if (printer_ && options_.ticks && elapsed_ >= *options_.ticks) return false;

    const Status status =
        script_ != nullptr && printer_ ? script_->send_due(session_) : Status::awaits_tick;
    if (status == Status::ended && !options_.ticks && session_.acked() >= session_.last_sent()) {
      return false;
    }
    const bool holds = status == Status::awaits_input && session_.lockstep();
    const bool held = std::exchange(holding_, holds);
    session_.hold_answer(holds);
    if (arrival != nullptr || held != holds) return true;
    if (holds) {
      wait_for_input();
    } else {
      session_.wait(session_.now() +
                    (status == Status::awaits_input ? input_slice : interrupt_slice));
    }
    return true;
  }

  void wait_for_input() {
    script_->lines().wait(interrupt_slice);
    if (session_.now() - printed_at_ < lockstep_hint_delay || std::exchange(hinted_, true)) return;
    log_->info(
        R"(the server is in lockstep and waits for this input: {{"tick": {}}} lets it go on)",
        tick_ + 1);
  }

  void report_state() {
    const ClientState before = std::exchange(state_, session_.state());
    if (state_ == before || !printer_ || state_ == ClientState::closed) return;
    const char* news =
        state_ == ClientState::connected ? "connected again" : "the connection ended; trying again";
    log_->debug(news);
    printer_->say(news);
    flush_output();
  }

  void begin() {
    const double tick_rate = session_.welcome().tick_rate();
    const std::string& name = options_.session.client.name;
    printer_ = options_.json ? json_tick_printer() : text_tick_printer(options_.all);
    printer_->say(fmt::format("{} at {}, {} ticks a second, as {}",
                              session_.wire_state().schema().game(), address_.url(), tick_rate,
                              session_.player() == 0 ? "a spectator" : "the player " + name));
    note_fallback(session_, address_, *log_);
    tick_ = session_.tick();
  }

  void print(const Arrival& arrival) {
    if (printer_) {
      elapsed_ += session_.tick() > tick_ ? session_.tick() - tick_ : 0;
    } else {
      begin();
    }
    tick_ = session_.tick();
    shown_ = *arrival.log;
    if (arrival.previous != nullptr) {
      log_state_difference(*arrival.previous, session_.wire_state(), shown_);
    }
    const bool plays = !options_.session.client.name.empty();
    shown_.me = plays ? std::optional{session_.me()} : std::nullopt;
    shown_.acked = plays ? std::optional{session_.acked()} : std::nullopt;
    TickRemarks remarks;
    if (arrival.missed_from) remarks.add_skip(*arrival.missed_from);
    if (const auto& rollback = arrival.rollback) {
      remarks.add_rollback(rollback->from_tick, rollback->lost_commands);
    }
    printer_->set_tick_rate(session_.welcome().tick_rate());
    printer_->print(session_.wire_state(), shown_, remarks);
    flush_output();
    printed_at_ = session_.now();
  }

  const Address& address_;
  const WatchOptions& options_;
  CommandScript* script_;
  Logger log_;
  ClientSession session_;
  ClientState state_ = ClientState::connecting;

  // Set by the first tick.
  std::unique_ptr<TickPrinter> printer_;
  ChangeLog shown_;
  std::uint64_t tick_ = 0;
  std::uint64_t elapsed_ = 0;
  TimePoint printed_at_;
  bool holding_ = false;
  bool hinted_ = false;
};

}  // namespace

int watch_room(const Address& address, WatchOptions options, const Logger& log) {
  options.session.room = address.room;
  // Opened first, so that a wrong name costs neither a join nor a recording.
  std::optional<CommandScript> script;
  if (!options.commands.empty()) script.emplace(options.commands);
  catch_interrupts();
  Watcher{address, options, script ? &*script : nullptr, log}.run();
  return script && script->had_bad_lines() ? exit_failed : exit_done;
}

}  // namespace tickwire::detail
