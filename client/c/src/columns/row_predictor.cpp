#include "c/columns/row_predictor.hpp"

#include "schema/json/json_text.hpp"

namespace tickwire::detail {

void RowPredictor::Rule::bind(const WireSchema& commands) {
  type = commands.require(TypeKind::command, command);
  try {
    layout.bind(commands, type);
  } catch (const Error& error) {
    throw Error("command " + quote(command) + ": " + error.what());
  }
}

void RowPredictor::add_rule(std::string command, RowLayout layout, tw_predictor step, void* user,
                            const WireSchema* commands) {
  Rule rule{std::move(command), std::move(layout), step, user};
  if (commands != nullptr) {
    rule.bind(*commands);
    commands_ = *commands;
  }
  rules_.push_back(std::move(rule));
}

void RowPredictor::bind(const WireSchema& commands) {
  commands_ = commands;
  for (Rule& rule : rules_) rule.bind(commands);
}

// From its bytes, since the room gets the command as its precision has rounded it.
void RowPredictor::add_command(std::uint64_t number, TypeNumber type, std::string_view bytes) {
  for (const Rule& rule : rules_) {
    if (rule.type != type) continue;
    std::vector<std::int64_t> lanes(commands_.types()[type].lanes.size());
    Row command(rule.layout.row_size());
    try {
      commands_.check_values(type, bytes);
      std::string rest;
      commands_.split(type, bytes, lanes.data(), rest);
      rule.layout.write({lanes.data(), 0, LaneForm::wire}, 1, command.data());
    } catch (const Error&) {
      // The room will reject it, or the callback's struct cannot hold it.
      continue;
    }
    anticipation_.add(number, [step = rule.step, user = rule.user, command = std::move(command)](
                                  Row& row) { step(row.data(), command.data(), user); });
  }
}

bool RowPredictor::follow(const RowLayout& layout, EntityId id, std::optional<Row> actual,
                          std::uint64_t acked) {
  const auto reconcile = [&](Row& guess, const Row& truth, std::size_t commands) {
    return layout.reconcile(guess.data(), truth.data(), commands);
  };
  return anticipation_.follow(id, std::move(actual), acked, reconcile).has_value();
}

}  // namespace tickwire::detail
