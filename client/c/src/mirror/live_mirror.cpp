#include "c/mirror/live_mirror.hpp"

#include <nlohmann/json.hpp>

#include "c/api/border.hpp"
#include "c/values/given_value.hpp"
#include "prediction/row_forecast.hpp"
#include "recording/playback/playback_speed.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

std::chrono::milliseconds milliseconds_of(double seconds, const char* name) {
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::duration<double>(checked_seconds(seconds, name)));
}

std::string join_text(const tw_value& value) try {
  return json_of(value).dump();
} catch (const nlohmann::json::type_error&) {
  throw Error("the join data has text that is not UTF-8");
}

}  // namespace

ClientSessionOptions session_options(const tw_options* given) {
  const tw_options options = copy_sized(given, "the options");
  ClientSessionOptions session{.build = text_or_empty(options.build)};
  ClientOptions& client = session.client;
  client.name = text_or_empty(options.name);
  client.token = text_or_empty(options.token);
  client.secret = text_or_empty(options.secret);
  client.ca = text_or_empty(options.ca);
  client.record = text_or_empty(options.record);
  client.overwrite = options.overwrite != 0;
  client.outlast_restarts = options.close_on_restart == 0;
  if (options.reconnect_for_seconds < 0) {
    client.reconnect_for = {};
  } else if (options.reconnect_for_seconds != 0) {
    client.reconnect_for = milliseconds_of(options.reconnect_for_seconds, "reconnect_for_seconds");
  }
  if (options.timeout_seconds != 0) {
    client.timeout = milliseconds_of(options.timeout_seconds, "timeout_seconds");
  }
  if (options.memory_limit != 0) {
    client.memory_limit =
        static_cast<std::size_t>(std::min<std::uint64_t>(options.memory_limit, SIZE_MAX));
  }
  if (options.join != nullptr) {
    if (client.name.empty())
      throw Error("only a player can bring join data; give the client a name");
    session.join_json = join_text(*options.join);
  }
  return session;
}

LiveMirror::LiveMirror(std::unique_ptr<ClientTransport> transport, ClientSessionOptions options)
    : session_(std::move(transport), std::move(options)) {
  session_.on_input([this](std::uint64_t command, TypeNumber type, std::string_view bytes) {
    inputs_.add(command, std::string(bytes), commands().buttons(type, bytes));
  });
}

LiveMirror::~LiveMirror() = default;

void LiveMirror::take(const Arrival& arrival) {
  const WireState& state = session_.wire_state();
  const ChangeLog& log = *arrival.log;
  const v1::Welcome& welcome = session_.welcome();
  Standpoint& now = standpoint();
  if (!now.commands) {
    now.commands = state.schema();
    if (session_.player() != 0) session_.keep_types(state.schema());
  }
  shown_ticks_ = session_.counters().ticks;
  forecast_ ? forecast_->note_tick(arrival) : inputs_.forget_answered(session_.acked());
  now.me = session_.me();
  now.acked = session_.acked();
  const TickTiming timing{log.tick, log.stride, std::max<std::uint64_t>(welcome.far_period(), 1)};
  try {
    show({state, log, arrival.replaced, arrival.missed_from, timing, welcome.tick_rate()});
    if (const auto& rollback = arrival.rollback) {
      notices().add(TW_ROLLED_BACK, log.tick,
                    {{"from_tick", rollback->from_tick},
                     {"to_tick", rollback->to_tick},
                     {"lost_commands", rollback->lost_commands}});
    }
  } catch (const Error& error) {
    session_.fail(CloseCode::protocol, error.what());
  }
}

bool LiveMirror::catch_up(Reach reach) {
  session_.log_columns(needs_changed_numbers());
  bool happened = false;
  // What arrives meanwhile waits for the next call, so a racing server cannot keep the caller here.
  const TimePoint began = session_.now();
  for (bool more = true; more && !notices().is_full();) {
    const Arrival* arrival = session_.next();
    if (arrival != nullptr) take(*arrival);
    for (std::string& what : session_.take_desyncs()) {
      notices().add(TW_DESYNCED, session_.tick(), std::move(what));
      happened = true;
    }
    const bool changed = std::exchange(reported_, session_.state()) != session_.state();
    happened = happened || changed || arrival != nullptr;
    more = arrival != nullptr && reach == Reach::all_due && !session_.lockstep() &&
           session_.arrived_at() <= began;
  }
  session_.end_poll();
  return happened;
}

tw_status LiveMirror::end_poll() {
  const tw_status status = end_move(session_.clock().render_time(session_.now()), is_closed());
  update_forecast();
  return status;
}

void LiveMirror::predict(const tw_prediction* prediction) {
  std::unique_ptr<RowForecast> next;
  if (prediction != nullptr) {
    next = std::make_unique<RowForecast>(copy_sized(prediction, "the prediction"), session_,
                                         inputs_, standpoint(), index());
  }
  end_forecast();
  forecast_ = std::move(next);
  update_forecast();
}

void LiveMirror::update_forecast() {
  if (!forecast_ || !standpoint().commands || whole_state() == nullptr) return;
  predicting_thread = std::this_thread::get_id();
  const auto end = [](LiveMirror* self) { self->predicting_thread = std::thread::id(); };
  const std::unique_ptr<LiveMirror, decltype(end)> predicting(this, end);
  try {
    forecast_->update();
  } catch (const std::exception& error) {
    end_forecast();
    throw_invalid(std::string("cannot predict: ") + error.what());
  }
}

void LiveMirror::end_forecast() {
  forecast_.reset();
  standpoint().predicted.clear();
}

tw_status LiveMirror::poll(Reach reach, double seconds) {
  notices().clear();
  const TimePoint until = session_.now() + milliseconds_of(seconds, "seconds");
  while (!catch_up(reach) && !is_closed() && session_.now() < until) session_.wait(until);
  return end_poll();
}

tw_status LiveMirror::advance(double) {
  throw_invalid("only a recording can be advanced; poll a client");
}

void LiveMirror::set_speed(double speed) { session_.steer({.speed = checked_speed(speed)}); }

const WireSchema& LiveMirror::commands() const {
  if (!standpoint().commands) {
    throw StatusError(TW_NOT_READY,
                      "the game's commands are not known until the first tick has come");
  }
  return *standpoint().commands;
}

std::uint64_t LiveMirror::send(std::string_view command, const tw_value& value) {
  const WireSchema& schema = commands();
  const TypeNumber type = schema.require(TypeKind::command, command);
  std::string bytes;
  try {
    bytes = schema.from_json(type, json_of(value));
  } catch (const Error& error) {
    throw Error("command " + quote(command) + ": " + error.what());
  }
  return send(type, std::move(bytes));
}

std::uint64_t LiveMirror::send(TypeNumber type, std::string bytes) {
  const WireSchema& schema = commands();
  if (is_closed()) return 0;
  if (!schema.types()[type].each_tick) return session_.send(type, std::move(bytes));
  session_.hold_input(schema, type, std::move(bytes));
  update_forecast();
  return session_.last_sent();
}

const WireState* LiveMirror::whole_state() const {
  // A tick that was applied to the session may have failed before it was shown.
  const bool is_shown = session_.counters().ticks == shown_ticks_;
  return is_shown && session_.state_is_whole() ? &session_.wire_state() : nullptr;
}

void LiveMirror::describe(tw_info& info, Texts& texts) const {
  static_assert(static_cast<int>(ClientState::closed) == TW_CLOSED);
  const v1::Welcome& welcome = session_.welcome();
  info.state = static_cast<std::int32_t>(session_.state());
  info.player = session_.counters().ticks != 0 ? session_.player() : 0;
  info.round_trip_seconds = std::chrono::duration<double>(session_.clock().round_trip()).count();
  info.sent = session_.last_sent();
  const Client::Figures figures = session_.figures();
  info.corrections = figures.corrections;
  info.rollbacks = figures.rollbacks;
  info.replayed_ticks = figures.replayed_ticks;
  info.deepest_rollback = figures.deepest_rollback;
  info.starved_inputs = figures.starved_inputs;
  info.buffered_inputs = figures.buffered_inputs;
  info.render_delay_seconds = std::chrono::duration<double>(figures.render_delay).count();
  info.first_tick = welcome.playback().first_tick();
  info.last_tick = welcome.playback().last_tick();
  if (const auto& reason = session_.close_reason()) {
    info.close_code = static_cast<std::int32_t>(reason->code);
    texts.close_text = reason->text;
    texts.close_cause = reason->cause;
  }
  texts.room_name = welcome.room();
  texts.transport = name_of(session_.transport().scheme());
  texts.secret = session_.secret();
  texts.problems = session_.recording_error().value_or("");
}

}  // namespace tickwire::detail
