#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "c/mirror/entity_index.hpp"
#include "c/mirror/standpoint.hpp"
#include "client/prediction/input_trail.hpp"
#include "client/prediction/reel.hpp"
#include "client/prediction/smoothing.hpp"
#include "client/session/client_session.hpp"
#include "prediction/row_stepper.hpp"

namespace tickwire::detail {

/// Predicts the player's own entity as a View does: a step for each input, a rollback when the room
/// disagrees, and a picture that glides between the steps and out of each correction.
class RowForecast {
 public:
  /// It refers to its mirror's parts, and keeps Standpoint::predicted up to date.
  RowForecast(const tw_prediction& given, ClientSession& session, InputTrail<std::string>& inputs,
              Standpoint& standpoint, const EntityIndex& index);

  /// Call it before the tick is shown.
  void note_tick(const Arrival& arrival);
  /// Catches up with the inputs and the ticks. The mirror must hold a whole tick. After it has
  /// thrown, it is of no further use.
  void update();

 private:
  using State = RowStepper::State;
  using Trail = InputTrail<std::string>;

  void bind();
  const WireType& type_of(std::size_t component) const;
  void predict(const Trail::Input& input, const Trail::Input& previous, bool replayed);
  State room_state() const;
  bool reconcile(const State* predicted, State& actual) const;
  void follow_room();
  void roll_back(State settled);
  State state_at(const Reel<State>& reel) const;
  void draw();

  ClientSession& session_;
  Trail& inputs_;
  Standpoint& standpoint_;
  const EntityIndex& index_;
  RowStepper stepper_;
  Smoothing smoothing_;
  // That of the mirror's state, once the stepper is bound to it.
  std::optional<WireSchema> schema_;
  Reel<State> reel_;
  // That of the newest step.
  std::uint64_t tick_ = 0;
  bool has_news_ = true;
  bool must_roll_back_ = true;
  // For each lane, the way from its prediction to the picture, and how much of that is still left.
  std::vector<std::vector<double>> offsets_;
  double offsets_left_ = 0;
};

}  // namespace tickwire::detail
