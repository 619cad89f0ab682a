#include "tickwire/replay.hpp"

#include <algorithm>

#include "recording/playback/playback.hpp"
#include "recording/playback/playback_speed.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire {

struct Replay::State {
  State(const std::filesystem::path& file, const ReplayOptions& options)
      : playback(file, options.player, detail::MemoryLimit(options.memory_limit)) {}

  void require_movable() const {
    if (failure) throw Error(*failure);
    if (showing) throw Error("a replay cannot be moved from its own hook");
  }

  void note_damage() {
    for (detail::RecordingDamage& damage : playback.take_damage()) {
      if (std::ranges::count(problems, damage.message) != 0) continue;
      problems.push_back(std::move(damage.message));
    }
  }

  detail::Playback playback;
  TickRange range;
  std::vector<std::string> problems;
  detail::HookList<std::uint64_t, std::string_view> rejected_hooks;
  EntityId me;
  bool showing = false;
  std::optional<std::string> failure;
  bool ended = false;

  bool paused = false;
  double speed = 1;
  // The ticks, and the part of one, that have come due and are not yet applied. A thinned tick
  // is applied ahead of its time, which takes this below 0.
  double due = 0;
  std::optional<std::chrono::steady_clock::time_point> polled_at;
};

Replay::Replay(const Schema& schema, const std::filesystem::path& file,
               const ReplayOptions& options)
    : Mirror(schema), state_(std::make_unique<State>(file, options)) {
  detail::RecordingFile& recording = state_->playback.file();
  const auto [first, last] = state_->playback.range();
  state_->range = {first, last};
  if (auto cut = recording.cut_short()) state_->problems.push_back(std::move(*cut));
  try {
    if (recording.schema().game() != schema.game()) {
      throw Error("is a recording of the game " + detail::quote(recording.schema().game()) +
                  ", not of " + detail::quote(schema.game()));
    }
    std::exception_ptr no_hook_has_run;
    typed().restart(recording.schema(), recording.limit(), no_hook_has_run);
    typed().set_timing(state_->playback.tick_rate(), recording.welcome().far_period());
    typed().set_picture_clock(
        {[this] { return render_time(); }, [this] { return state_->ended; }, {}});
  } catch (const Error& error) {
    throw Error(recording.name() + ": " + error.what());
  }
}

Replay::~Replay() = default;

void Replay::show() {
  const detail::Playback& playback = state_->playback;
  const detail::ChangeLog& log = playback.changes();
  state_->me = log.me.value_or(EntityId());
  std::exception_ptr thrown;
  state_->showing = true;
  typed().set_timing(playback.tick_rate(), playback.file().welcome().far_period());
  // The registry then holds part of a tick, so it can never be shown another.
  const auto give_up = [&](const char* lead) {
    state_->showing = false;
    state_->failure = playback.file().name() + ": tick " + std::to_string(log.tick) + lead +
                      detail::thrown_text();
    return Error(*state_->failure);
  };
  try {
    if (playback.move().replaced) {
      typed().restart(playback.state().schema(), playback.file().limit(), thrown);
    }
    typed().show(playback.state(), log, playback.move().missed_from, thrown);
  } catch (const detail::OverMemoryLimit&) {
    throw give_up(": ");
  } catch (...) {
    throw give_up(" does not fit this game's types: ");
  }
  for (const auto& [command, reason] : log.rejected) {
    state_->rejected_hooks.run(thrown, command, reason);
  }
  state_->showing = false;
  if (thrown) std::rethrow_exception(thrown);
}

void Replay::end_frame() {
  std::exception_ptr thrown;
  state_->showing = true;
  typed().frame_hooks().run(thrown, detail::FrameCause::poll);
  state_->showing = false;
  if (thrown) std::rethrow_exception(thrown);
}

bool Replay::step() {
  const bool stepped = show_next();
  end_frame();
  return stepped;
}

bool Replay::show_next() {
  state_->require_movable();
  state_->ended = !state_->playback.step();
  state_->note_damage();
  if (state_->ended) return false;
  show();
  return true;
}

void Replay::seek(std::uint64_t tick) {
  state_->require_movable();
  state_->playback.seek(tick);
  state_->note_damage();
  state_->ended = false;
  state_->due = 0;
  show();
  end_frame();
}

bool Replay::advance(std::chrono::duration<double> elapsed) {
  state_->require_movable();
  if (!(elapsed.count() >= 0)) throw Error("a replay advances by no less than 0; seek goes back");
  if (!state_->playback.started()) show_next();
  if (!state_->paused) state_->due += elapsed.count() * tick_rate() * state_->speed;
  while (!state_->paused && !state_->ended && detail::take_due_tick(state_->due)) {
    if (show_next()) state_->due -= stride() - 1;
  }
  // A hook that paused it has stopped the clock at its own tick.
  if (state_->due > 1 || state_->ended) state_->due = 1;
  end_frame();
  return !state_->ended;
}

bool Replay::poll() {
  const auto now = std::chrono::steady_clock::now();
  const auto elapsed = now - std::exchange(state_->polled_at, now).value_or(now);
  return advance(std::min<std::chrono::duration<double>>(elapsed, std::chrono::milliseconds(250)));
}

void Replay::pause(bool paused) { state_->paused = paused; }
bool Replay::paused() const { return state_->paused; }
void Replay::set_speed(double speed) { state_->speed = detail::checked_speed(speed); }
double Replay::speed() const { return state_->speed; }
TickRange Replay::recorded_ticks() const { return state_->range; }
const std::vector<std::string>& Replay::problems() const { return state_->problems; }

double Replay::render_time() const {
  const double far_delay = state_->ended ? 0 : static_cast<double>(typed().far_period() - 1);
  const double due = std::clamp(state_->due, 1.0 - stride(), 1.0);
  return std::max(0.0, static_cast<double>(tick()) - 1 + due - far_delay);
}

std::optional<CloseReason> Replay::close_reason() const {
  const auto& ending = state_->playback.file().ending();
  if (!state_->ended || !ending) return std::nullopt;
  const int code = ending->close.code();
  return CloseReason{code > 0 ? static_cast<CloseCode>(code) : CloseCode::unreachable,
                     ending->close.reason()};
}

std::optional<PlayerId> Replay::player() const {
  const std::uint32_t player = state_->playback.player();
  return player != 0 ? std::optional(PlayerId{player}) : std::nullopt;
}

std::optional<ConstEntity> Replay::entity() const { return registry().find(state_->me); }

Hook Replay::on_rejected(std::function<void(std::uint64_t, std::string_view)> fn) {
  return state_->rejected_hooks.add(std::move(fn));
}

}  // namespace tickwire
