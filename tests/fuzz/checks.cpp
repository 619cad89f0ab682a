#include "checks.hpp"

#include <nlohmann/json.hpp>

#include "replication/state/state_json.hpp"
#include "target.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::fuzz {

void require_json(std::string_view text) {
  require(nlohmann::json::accept(text), "this is not JSON: " + std::string(text));
}

void require_printable(const detail::WireState& state, const detail::ChangeLog& log) {
  std::string text;
  detail::append_tick_json(state, log, text);
  require_json(text);
}

void require_invariants(const Registry& registry) {
  try {
    detail::Access::check_invariants(registry);
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace tickwire::fuzz
