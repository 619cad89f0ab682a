#include "prediction/row_stepper.hpp"

#include <algorithm>

#include "c/api/border.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t most_predicted_components = 64;

/// Puts the type's name before an error.
template <class Step>
void for_type(const std::string& name, const Step& step) try {
  step();
} catch (const Error& error) {
  throw Error(quote(name) + ": " + error.what());
}

}  // namespace

RowStepper::RowStepper(const tw_prediction& given)
    : input_(required(given.input, "the prediction's input")),
      input_layout_(given.input_layout),
      predictor_(required(given.predictor, "the predictor")),
      user_(given.user) {
  if (given.count == 0 || given.count > most_predicted_components) {
    throw_invalid("a prediction has from 1 to 64 components, not " + std::to_string(given.count));
  }
  for (std::size_t i = 0; i < given.count; ++i) {
    components_.push_back(
        {required(required(given.components, "the array of components")[i], "a component"),
         RowLayout(required(given.layouts, "the array of layouts")[i])});
  }
}

void RowStepper::bind(const WireSchema& state, const WireSchema& commands) {
  commands_ = commands;
  input_type_ = commands.require(TypeKind::command, input_);
  for_type(input_, [&] {
    if (!commands.types()[input_type_].each_tick)
      throw Error("the game's schema does not declare this command with each_tick()");
    input_layout_.bind(commands, input_type_);
  });
  for (auto each = components_.begin(); each != components_.end(); ++each) {
    each->type = state.require(TypeKind::component, each->name);
    for_type(each->name, [&] {
      if (!state.types()[each->type].predicted)
        throw Error("the game's schema does not declare this component with predicted()");
      if (std::ranges::find(components_.begin(), each, each->type, &Component::type) != each)
        throw Error("it is named twice");
      each->layout.bind(state, each->type);
    });
    each->lanes = each->layout.lanes();
  }
}

// From its bytes, since the room gets the input as its precision has rounded it.
RowStepper::Row RowStepper::input_row(std::string_view bytes) const {
  std::vector<std::int64_t> lanes(commands_.types()[input_type_].lanes.size());
  std::string rest;
  commands_.split(input_type_, bytes, lanes.data(), rest);
  Row row(input_layout_.row_size());
  for_type(input_, [&] { input_layout_.write({lanes.data(), 0, LaneForm::wire}, 1, row.data()); });
  return row;
}

void RowStepper::run(State& state, tw_step_info step) const {
  if (state.empty()) return;
  std::vector<Row> rows(state.size());
  std::vector<void*> addresses(state.size());
  for (std::size_t i = 0; i < state.size(); ++i) {
    const RowLayout& layout = components_[i].layout;
    rows[i].resize(layout.row_size());
    addresses[i] = rows[i].data();
    for_type(components_[i].name,
             [&] { layout.write({state[i].data(), 0, LaneForm::exact}, 1, addresses[i]); });
  }
  const std::vector<Row> before = rows;
  step.rows = addresses.data();
  predictor_(&step, user_);
  for (std::size_t i = 0; i < state.size(); ++i) {
    for_type(components_[i].name, [&] {
      components_[i].layout.read_changes(before[i].data(), rows[i].data(), state[i].data());
    });
  }
}

}  // namespace tickwire::detail
