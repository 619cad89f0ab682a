#include "prediction/row_forecast.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "client/prediction/refine_guess.hpp"
#include "columns/newest_lanes.hpp"
#include "schema/wire/lane_blend.hpp"

namespace tickwire::detail {
namespace {

constexpr double default_smoothing_seconds = 0.1;

double smoothing_of(const tw_prediction& given) {
  if (given.smoothing_seconds == 0) return default_smoothing_seconds;
  return given.smoothing_seconds < 0 ? 0 : given.smoothing_seconds;
}

}  // namespace

RowForecast::RowForecast(const tw_prediction& given, ClientSession& session, Trail& inputs,
                         Standpoint& standpoint, const EntityIndex& index)
    : session_(session),
      inputs_(inputs),
      standpoint_(standpoint),
      index_(index),
      stepper_(given),
      smoothing_(smoothing_of(given)) {}

void RowForecast::note_tick(const Arrival& arrival) {
  has_news_ = true;
  must_roll_back_ = must_roll_back_ || arrival.missed_from.has_value();
  if (arrival.replaced) schema_.reset();
  if (!arrival.replaced && session_.me() == standpoint_.me) return;
  reel_ = {};
  offsets_.clear();
  standpoint_.predicted.clear();
}

void RowForecast::update() {
  if (!schema_) bind();
  // Gravity and friction go on for a player who has touched nothing yet.
  if (!session_.inputs().holds_one())
    session_.hold_input(standpoint_.commands.value(), stepper_.input_type(), {});
  if (!reel_.empty()) inputs_.predict_new(std::bind_front(&RowForecast::predict, this));
  if (std::exchange(has_news_, false)) follow_room();
  draw();
}

void RowForecast::bind() {
  if (session_.player() == 0) throw Error("a spectator has no input; give the client a name");
  stepper_.bind(standpoint_.state().schema(), standpoint_.commands.value());
  schema_ = standpoint_.state().schema();
}

const WireType& RowForecast::type_of(std::size_t component) const {
  return schema_.value().types()[stepper_.components()[component].type];
}

void RowForecast::predict(const Trail::Input& input, const Trail::Input& previous, bool replayed) {
  const RowStepper::Row row = stepper_.input_row(input.value);
  const RowStepper::Row row_before = stepper_.input_row(previous.value);
  State state = reel_.newest();
  stepper_.run(state, {.size = sizeof(tw_step_info),
                       .input = row.data(),
                       .previous = row_before.data(),
                       .seconds = 1 / standpoint_.tick_rate,
                       .tick = ++tick_,
                       .replayed = replayed ? 1 : 0});
  reel_.add(std::move(state));
}

RowForecast::State RowForecast::room_state() const {
  State state;
  for (const RowStepper::Component& component : stepper_.components()) {
    NewestLanes newest(standpoint_, Part{component.type});
    const EntityId holder =
        index_.holder(standpoint_.me, [&](EntityId id) { return newest.contains(id); });
    if (!holder) return {};
    const std::vector<Lane>& lanes = type_of(state.size()).lanes;
    const std::int64_t* row = newest.row(holder).first;
    std::transform(lanes.begin(), lanes.end(), row, state.emplace_back(lanes.size()).begin(),
                   exact_lane_of);
  }
  return state;
}

// Leaves in `actual` the best guess at the numbers that the room has rounded to it.
bool RowForecast::reconcile(const State* predicted, State& actual) const {
  if (predicted == nullptr || predicted->size() != actual.size()) return false;
  bool agrees = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    for (const std::size_t lane : stepper_.components()[i].lanes) {
      const std::int64_t guess = (*predicted)[i][lane];
      if (guess == actual[i][lane]) continue;
      const Lane& wire = type_of(i).lanes[lane];
      const Scalar exact{wire.kind, {}};
      const std::optional<double> refined =
          wire.precision ? refine_guess(exact.to_double(guess), exact.to_double(actual[i][lane]),
                                        wire.precision.step(), 0)
                         : std::nullopt;
      if (refined) actual[i][lane] = exact.from_real(*refined);
      agrees = agrees && refined;
    }
  }
  return agrees;
}

void RowForecast::follow_room() {
  inputs_.forget_answered(session_.acked());
  State actual = room_state();
  const std::uint64_t step = inputs_.answered_step() + session_.input_level().owed;
  if (!reconcile(reel_.find(step), actual) || must_roll_back_) return roll_back(std::move(actual));
  reel_.forget_before(inputs_.oldest_needed_step());
  tick_ = standpoint_.tick + (inputs_.newest_step() - step);
}

void RowForecast::roll_back(State settled) {
  const Reel<State> before = std::exchange(reel_, {});
  must_roll_back_ = false;
  tick_ = standpoint_.tick;
  reel_.add(std::move(settled));
  const std::uint64_t depth = inputs_.predict_afresh(session_.input_level().owed,
                                                     std::bind_front(&RowForecast::predict, this));
  reel_.renumber(inputs_.newest_step());
  if (before.empty() || before.newest().empty() || reel_.newest().empty()) return offsets_.clear();

  State newest = reel_.newest();
  session_.predictions().note_rollback(depth, !reconcile(&before.newest(), newest));
  const State from = state_at(reel_);
  const State to = state_at(before);
  offsets_.resize(from.size());
  offsets_left_ = 1;
  for (std::size_t i = 0; i < from.size(); ++i) {
    // What is not predicted is not corrected either.
    std::vector<std::int64_t> drawn = from[i];
    for (const std::size_t lane : stepper_.components()[i].lanes) drawn[lane] = to[i][lane];
    offsets_[i].resize(drawn.size());
    add_way_between(type_of(i), from[i].data(), drawn.data(), offsets_[i]);
  }
}

RowForecast::State RowForecast::state_at(const Reel<State>& reel) const {
  const auto [first, fraction] = reel.place_of(session_.inputs().clock().time());
  const State& from = reel.states()[first];
  State state = from;
  for (std::size_t i = 0; fraction > 0 && i < state.size(); ++i) {
    blend_lanes(type_of(i), from[i].data(), reel.states()[first + 1][i].data(), fraction, 1,
                state[i].data());
  }
  return state;
}

void RowForecast::draw() {
  const double kept = smoothing_.kept_at(session_.now());
  offsets_left_ *= kept;
  if (offsets_left_ <= Smoothing::unnoticed_part) offsets_.clear();
  State state = state_at(reel_);
  if (state.empty()) standpoint_.predicted.clear();
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!offsets_.empty()) {
      for (double& offset : offsets_[i]) offset *= kept;
      displace_lanes(type_of(i), offsets_[i], state[i].data());
    }
    const RowStepper::Component& component = stepper_.components()[i];
    auto& drawn = standpoint_.predicted[component.type];
    for (const std::size_t lane : component.lanes) drawn[lane] = state[i][lane];
  }
}

}  // namespace tickwire::detail
