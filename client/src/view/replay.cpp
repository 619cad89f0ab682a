#include "tickwire/replay.hpp"

#include "client/view/replay_driver.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire {

struct Replay::State {
  State(const std::filesystem::path& file, const ReplayOptions& options, std::function<void()> show)
      : driver(file, options, std::move(show)) {}

  void require_movable() const {
    if (failure) throw Error(*failure);
    if (showing) throw Error("a replay cannot be moved from its own hook");
  }

  detail::ReplayDriver driver;
  detail::HookList<std::uint64_t, std::string_view> rejected_hooks;
  EntityId me;
  bool showing = false;
  std::optional<std::string> failure;
};

Replay::Replay(const Schema& schema, const std::filesystem::path& file,
               const ReplayOptions& options)
    : Mirror(schema), state_(std::make_unique<State>(file, options, [this] { show(); })) {
  const detail::Playback& playback = state_->driver.playback();
  const detail::RecordingFile& recording = playback.file();
  try {
    if (recording.schema().game() != schema.game()) {
      throw Error("is a recording of the game " + detail::quote(recording.schema().game()) +
                  ", not of " + detail::quote(schema.game()));
    }
    std::exception_ptr no_hook_has_run;
    typed().restart(recording.schema(), recording.limit(), no_hook_has_run);
    typed().set_timing(playback.tick_rate(), recording.welcome().far_period());
    typed().set_picture_clock(
        {[this] { return render_time(); }, [this] { return state_->driver.ended(); }, {}});
  } catch (const Error& error) {
    throw Error(recording.name() + ": " + error.what());
  }
}

Replay::~Replay() = default;

void Replay::show() {
  const detail::Playback& playback = state_->driver.playback();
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
  state_->require_movable();
  const bool stepped = state_->driver.step();
  end_frame();
  return stepped;
}

void Replay::seek(std::uint64_t tick) {
  state_->require_movable();
  state_->driver.seek(tick);
  end_frame();
}

bool Replay::advance(std::chrono::duration<double> elapsed) {
  state_->require_movable();
  state_->driver.advance(elapsed);
  end_frame();
  return !state_->driver.ended();
}

bool Replay::poll() { return advance(state_->driver.take_elapsed()); }
void Replay::pause(bool paused) { state_->driver.pause(paused); }
bool Replay::paused() const { return state_->driver.paused(); }
void Replay::set_speed(double speed) { state_->driver.set_speed(speed); }
double Replay::speed() const { return state_->driver.speed(); }
TickRange Replay::recorded_ticks() const { return state_->driver.range(); }
const std::vector<std::string>& Replay::problems() const { return state_->driver.problems(); }
double Replay::render_time() const { return state_->driver.render_time(); }
std::optional<CloseReason> Replay::close_reason() const { return state_->driver.close_reason(); }

std::optional<PlayerId> Replay::player() const {
  const std::uint32_t player = state_->driver.playback().player();
  return player != 0 ? std::optional(PlayerId{player}) : std::nullopt;
}

std::optional<ConstEntity> Replay::entity() const { return registry().find(state_->me); }

Hook Replay::on_rejected(std::function<void(std::uint64_t, std::string_view)> fn) {
  return state_->rejected_hooks.add(std::move(fn));
}

}  // namespace tickwire
