#include "game/game_advice.hpp"

#include <spdlog/logger.h>

#include <bit>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

void GameAdvice::review(std::span<const GameInput> inputs) {
  const std::uint64_t tick = game_.room().tick();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto& [rejection, error] = game_.last_step().outcomes[i];
    if (!error && !(inputs[i].kind == GameInput::Kind::post && rejection)) continue;
    const std::string line =
        error ? fmt::format("tick {}: {} threw: {}", tick, handler_of(inputs[i]), *error)
              : fmt::format("tick {}: a posted input was dropped: {}", tick, *rejection);
    limited_.warn(*log_, line);
    if (error && !handler_error_) handler_error_ = line;
  }
  // Often at first, when a developer is watching, and then so rarely that it costs nothing.
  constexpr std::uint64_t longest_interval = 1024;
  ++reviews_;
  if (std::has_single_bit(reviews_) || reviews_ % longest_interval == 0) {
    look_for_undeclared_components();
  }
}

std::string GameAdvice::handler_of(const GameInput& input) const {
  if (input.kind == GameInput::Kind::join) return "on_join";
  const bool posted = input.kind == GameInput::Kind::post;
  const LocalSchema& types = posted ? game_.posted_types() : game_.client_types();
  return "the handler of " + types.wire().types()[input.value->type].name;
}

void GameAdvice::look_for_undeclared_components() {
  const LocalSchema& all = game_.posted_types();
  for (const Pool* pool : Access::pools(game_.room().registry())) {
    const ComponentType& type = pool->type();
    if (pool->size() == 0 || all.find(TypeKind::component, type) != nullptr) continue;
    if (all.transient(type) || !reported_.insert(type).second) continue;
    log_->warn(
        "the component {} is not in the schema, so no client gets it and a save would fail; "
        "declare it with component<T>(name), or leave it out with transient<T>()",
        type.name);
  }
}

}  // namespace tickwire::detail
