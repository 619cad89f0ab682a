#include "net/repair/parity_solver.hpp"

#include <algorithm>
#include <utility>

#include "repair/galois.hpp"
#include "repair/parity.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* parity_is_wrong = "a parity does not match its pieces";

void eliminate(std::string& equation, std::size_t pivot, std::string_view other) {
  const auto factor = static_cast<std::uint8_t>(equation[pivot]);
  if (factor == 0) return;
  equation.resize(std::max(equation.size(), other.size()));
  galois_add(equation.data(), factor, other);
}

std::string_view factors_of(std::string_view equation) {
  return equation.substr(0, ParitySolver::slots);
}

}  // namespace

void ParitySolver::add(std::string equation) {
  for (const Equation& other : equations_) eliminate(equation, other.pivot, other.bytes);
  const std::size_t pivot = factors_of(equation).find_first_not_of('\0');
  if (pivot == std::string_view::npos) return;
  std::string scaled(equation.size(), '\0');
  galois_add(scaled.data(), galois_inverse(static_cast<std::uint8_t>(equation[pivot])), equation);
  for (Equation& other : equations_) eliminate(other.bytes, pivot, scaled);
  equations_.push_back({pivot, std::move(scaled)});
}

void ParitySolver::substitute(std::size_t slot, std::string_view piece) {
  for (Equation& equation : equations_) {
    const auto factor = static_cast<std::uint8_t>(std::exchange(equation.bytes[slot], '\0'));
    if (factor == 0) continue;
    if (slots + term_head_bytes + piece.size() > equation.bytes.size()) {
      throw Error(parity_is_wrong);
    }
    add_term(&equation.bytes[slots], factor, piece);
  }
  const auto orphan = std::ranges::find(equations_, slot, &Equation::pivot);
  if (orphan == equations_.end()) return;
  std::string rest = std::move(orphan->bytes);
  equations_.erase(orphan);
  add(std::move(rest));
}

std::optional<ParitySolver::Solved> ParitySolver::take_solved() {
  const auto found = std::ranges::find_if(equations_, [](const Equation& equation) {
    return std::ranges::count(factors_of(equation.bytes), '\0') == slots - 1;
  });
  if (found == equations_.end()) return std::nullopt;
  const Equation solved = std::move(*found);
  equations_.erase(found);
  const std::string_view term = std::string_view(solved.bytes).substr(slots);
  const std::size_t size =
      std::size_t{static_cast<std::uint8_t>(term[0])} << 8U | static_cast<std::uint8_t>(term[1]);
  if (term_head_bytes + size > term.size()) throw Error(parity_is_wrong);
  return Solved{solved.pivot, std::string(term.substr(term_head_bytes, size))};
}

}  // namespace tickwire::detail
