#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "c/columns/row_layout.hpp"
#include "client/prediction/anticipation.hpp"

namespace tickwire::detail {

/// Predicts the row of a player's own entity, with the caller's callbacks.
class RowPredictor {
 public:
  using Row = std::vector<std::byte>;

  /// `commands` is the schema that they are encoded with. Throws if it is given, and does not fit.
  void add_rule(std::string command, RowLayout layout, tw_predictor step, void* user,
                const WireSchema* commands);
  bool has_rules() const { return !rules_.empty(); }
  /// Throws if a rule does not fit.
  void bind(const WireSchema& commands);

  /// A command has been sent. The rules must be bound.
  void add_command(std::uint64_t number, TypeNumber type, std::string_view bytes);
  /// Starts again from the mirror's row. Returns whether the prediction had been wrong.
  bool follow(const RowLayout& layout, EntityId id, std::optional<Row> actual, std::uint64_t acked);
  /// Null while the mirror lacks the row.
  const Row* row() const { return anticipation_.value(); }

 private:
  struct Rule {
    std::string command;
    RowLayout layout;
    tw_predictor step;
    void* user;
    TypeNumber type = 0;

    void bind(const WireSchema& commands);
  };

  std::vector<Rule> rules_;
  WireSchema commands_;
  Anticipation<Row> anticipation_;
};

}  // namespace tickwire::detail
