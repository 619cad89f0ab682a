#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// Works out missing pieces from sums of them, by Gaussian elimination. The missing pieces all lie
/// within `slots` numbers, so each has a slot of its own: its number modulo that.
class ParitySolver {
 public:
  static constexpr std::size_t slots = 2 * parity_span;

  struct Solved {
    std::size_t slot;
    std::string piece;
  };

  explicit ParitySolver(std::size_t most_equations) : most_equations_(most_equations) {}

  bool full() const { return equations_.size() >= most_equations_; }
  /// An equation is a factor for each slot, and then the sum.
  void add(std::string equation);
  /// The piece of that slot has come by itself. Throws if it cannot be the one that was summed.
  void substitute(std::size_t slot, std::string_view piece);
  /// Throws if what comes out is not a piece.
  std::optional<Solved> take_solved();

 private:
  struct Equation {
    /// Its factor is 1 here, and 0 in all the others.
    std::size_t pivot;
    std::string bytes;
  };

  std::size_t most_equations_;
  std::vector<Equation> equations_;
};

}  // namespace tickwire::detail
