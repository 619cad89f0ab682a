#include "tickwire/verify.hpp"

#include <ostream>

#include "cli/printable.hpp"
#include "replay/rerun.hpp"
#include "schema/json/json_text.hpp"
#include "server/live/live_room.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire {
namespace detail {
namespace {

// Tickwire 1.0 recorded where the game threw a string, but not its text.
bool is_same_failure(std::string_view recorded, std::string_view now) {
  for (const std::string_view stand_in :
       {unknown_exception, std::string_view(" threw something that is not a std::exception")}) {
    if (!recorded.ends_with(stand_in)) continue;
    return now.starts_with(recorded.substr(0, recorded.size() - stand_in.size()));
  }
  return recorded == now;
}

class Verifier {
 public:
  Verifier(const std::filesystem::path& path, const VerifyOptions& options)
      : options_(options), playback_(path), file_(playback_.file()) {}

  Verification run(const Simulation& simulation) {
    check_file(simulation.schema);
    check_options();
    step_recording();
    result_.first_tick = result_.tick = playback_.tick();
    try {
      rerun_.emplace(simulation, file_, options_.threads);
    } catch (...) {
      throw Error(file_.name() + ": the game cannot start as it was recorded: " + thrown_text());
    }
    compare();
    while (result_ && result_.tick != options_.to && step_recording()) step();

    const bool at_end = result_ && result_.tick != options_.to;
    if (!options_.save.empty() && !broke_off_ && (result_ || result_.tick == options_.to)) {
      rerun_->save(options_.save, playback_.players());
      result_.notes.push_back("saved tick " + std::to_string(result_.tick) + " to " +
                              options_.save);
    } else if (!options_.save.empty()) {
      result_.notes.push_back(options_.save + " was not written, because the run stopped short");
    }
    if (at_end) compare_endings();
    return std::move(result_);
  }

 private:
  void check_file(const Schema& schema) {
    if (file_.made_by_client()) {
      throw Error(file_.name() +
                  ": a client made this recording, so it has no start and no inputs to run from");
    }
    if (file_.schema().game() != schema.game()) {
      throw Error(file_.name() + ": is a recording of the game " + quote(file_.schema().game()) +
                  ", not of " + quote(schema.game()));
    }
    if (file_.schema().build() != schema.build()) {
      result_.notes.push_back("the build is different: " + quote(file_.schema().build()) +
                              " made the recording, and this is " + quote(schema.build()));
    }
    if (auto cut = file_.cut_short()) result_.notes.push_back(std::move(*cut));
  }

  void check_options() {
    const auto [first, last] = playback_.range();
    if (options_.to && (*options_.to < first || *options_.to > last)) {
      throw Error(file_.name() + ": there is no tick " + std::to_string(*options_.to) +
                  "; it has " + std::to_string(first) + " to " + std::to_string(last));
    }
    if (options_.save.empty()) return;
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::equivalent(options_.save, file_.name(), error)) {
      throw Error(options_.save + ": one file cannot be both the save and the recording");
    }
    if (!options_.overwrite && fs::exists(fs::symlink_status(options_.save, error))) {
      throw Error(options_.save + ": the file exists; choose another name, or ask to overwrite it");
    }
    if (!fs::is_directory(fs::absolute(options_.save).parent_path(), error)) {
      throw Error(options_.save + ": cannot save there, because its folder does not exist");
    }
  }

  bool step_recording() {
    const bool stepped = playback_.step();
    for (RecordingDamage& damage : playback_.take_damage()) {
      if (damage.ticks_lost) {
        throw Error(
            file_.name() + ": it is damaged " +
            (rerun_ ? "after tick " + std::to_string(result_.tick) + ", up to which nothing differs"
                    : "at its start") +
            ", and the game cannot run on without its inputs");
      }
      result_.notes.push_back(std::move(damage.message));
    }
    return stepped;
  }

  void step() {
    result_.tick = playback_.tick();
    if (const auto& finished = rerun_->game().result()) {
      broke_off_ = true;
      return differ("the recording goes on, and this run has finished with " + quote(*finished));
    }
    if (const auto failure = run_tick()) return differ("only this run fails: " + *failure);
    result_.differences = rerun_->compare_outcomes(playback_.inputs(), playback_.players());
    compare();
  }

  std::optional<std::string> run_tick() {
    try {
      rerun_->step(playback_.inputs());
      return std::nullopt;
    } catch (...) {
      broke_off_ = true;
      return thrown_text();
    }
  }

  void compare() {
    const Room& room = rerun_->game().room();
    if (options_.on_tick) options_.on_tick(room);
    if (room.tick() != playback_.tick())
      differ("this run is at tick " + std::to_string(room.tick()));
    for (std::string& line : rerun_->compare(playback_)) differ(std::move(line));
  }

  void compare_endings() {
    if (!file_.ending()) return;
    const v1::Close& close = file_.ending()->close;
    const std::optional<std::string>& result = rerun_->game().result();
    const bool finished = close.code() == v1::Close::CODE_FINISHED;
    const bool ran_out = close.reason() == last_tick_reason(result_.tick);
    const auto recorded = finished && !ran_out ? std::optional(close.reason()) : std::nullopt;
    if (result != recorded) {
      const auto text = [](const auto& each) { return each ? quote(*each) : "absent"; };
      return differ("the game's result is " + text(recorded) + " in the recording and " +
                    text(result) + " in this run");
    }
    if (close.code() != v1::Close::CODE_FAILED) return;
    ++result_.tick;
    const std::optional<std::string> failure = run_tick();
    if (failure && is_same_failure(close.reason(), *failure)) {
      result_.notes.push_back("the game fails as it did in the recording: " + *failure);
    } else {
      differ("the recording failed with \"" + close.reason() + "\", and this run " +
             (failure ? "fails with \"" + *failure + '"' : "does not fail"));
    }
  }

  void differ(std::string line) { result_.differences.push_back(std::move(line)); }

  const VerifyOptions& options_;
  Playback playback_;
  RecordingFile& file_;
  std::optional<Rerun> rerun_;
  // The room holds no whole tick of that number.
  bool broke_off_ = false;
  Verification result_;
};

}  // namespace
}  // namespace detail

Verification verify(const Simulation& simulation, const std::filesystem::path& recording,
                    const VerifyOptions& options) {
  return detail::Verifier(recording, options).run(simulation);
}

std::ostream& operator<<(std::ostream& out, const Verification& verification) {
  for (const std::string& note : verification.notes) out << detail::printable(note) << '\n';
  for (const std::string& line : verification.differences) {
    out << "tick " << verification.tick << ": " << detail::printable(line) << '\n';
  }
  if (!verification) return out;
  return out << "ticks " << verification.first_tick << " to " << verification.tick
             << " are as recorded\n";
}

}  // namespace tickwire
