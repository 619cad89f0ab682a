#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "c/columns/row_layout.hpp"

namespace tickwire::detail {

/// Runs the caller's predictor on lanes, by way of the caller's structs.
class RowStepper {
 public:
  using Row = std::vector<std::byte>;
  /// The exact lanes of each component. It is empty while the player's entity lacks one.
  using State = std::vector<std::vector<std::int64_t>>;

  struct Component {
    std::string name;
    RowLayout layout;
    /// These are set by `bind`.
    TypeNumber type = 0;
    std::vector<std::size_t> lanes;
  };

  /// Throws if it contradicts itself.
  explicit RowStepper(const tw_prediction& given);

  /// Throws unless the game has such an input, and such predicted components.
  void bind(const WireSchema& state, const WireSchema& commands);
  const std::vector<Component>& components() const { return components_; }
  TypeNumber input_type() const { return input_type_; }

  /// These two throw if a number does not fit.
  Row input_row(std::string_view bytes) const;
  /// It fills in the rows of `step`.
  void run(State& state, tw_step_info step) const;

 private:
  std::string input_;
  RowLayout input_layout_;
  std::vector<Component> components_;
  tw_predictor predictor_;
  void* user_;
  WireSchema commands_;
  TypeNumber input_type_ = 0;
};

}  // namespace tickwire::detail
