#include "game_advice.hpp"

#include <spdlog/logger.h>

#include <bit>

#include "tickwire/detail/access.hpp"
#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {

void GameAdvice::review(const v1::Inputs& inputs) {
  for (const v1::Input& input : inputs.inputs()) {
    if (!input.has_error() && !(input.has_posted() && input.has_rejection())) continue;
    const std::string line =
        input.has_error()
            ? fmt::format("tick {}: {} threw: {}", inputs.tick(), handler_of(input), input.error())
            : fmt::format("tick {}: a posted input was dropped: {}", inputs.tick(),
                          input.rejection());
    limited_.warn(*log_, line);
    if (input.has_error() && !handler_error_) handler_error_ = line;
  }
  // Often at first, when a developer is watching, and then so rarely that it costs nothing.
  constexpr std::uint64_t longest_interval = 1024;
  ++reviews_;
  if (std::has_single_bit(reviews_) || reviews_ % longest_interval == 0) {
    look_for_undeclared_components();
  }
}

std::string GameAdvice::handler_of(const v1::Input& input) const {
  if (input.has_join()) return "on_join";
  const LocalSchema& types = input.has_posted() ? game_.posted_types() : game_.client_types();
  const v1::Value& value = input.has_posted() ? input.posted() : input.command().value();
  return "the handler of " + types.wire().types()[value.type()].name;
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
