#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "tickwire/client.hpp"
#include "tickwire/detail/predictor.hpp"

namespace tickwire {

/// Shows one component of a player's own entity as it will be once the room has applied the
/// commands that are still on their way:
///
///     void walk(Body& body, const Move& move);   // the server's handler calls it too
///     Prediction<Body> me{client, walk};
///     client.send(Move{1, 0});
///     if (const auto body = me.value()) draw(*body);   // already one step on
///
/// It never changes the mirror, and must not outlive the client.
template <class T>
class Prediction {
 public:
  /// Each step is a `fn(T&, const Command&)`. From now on it runs when the client sends such a
  /// command, and again after each tick until the command is acknowledged, so it must change
  /// nothing else. Throws if T or a command is not in the schema.
  template <class... Steps>
  explicit Prediction(Client& client, Steps... steps)
      : predictor_(client, detail::stored_type<T>(),
                   [](ConstEntity entity) -> const void* { return entity.try_get<T>(); },
                   {erase_types(std::move(steps))...}) {}

  /// Nothing while the mirror lacks the player's entity, or that lacks the component.
  std::optional<T> value() const {
    const void* predicted = predictor_.value();
    return predicted ? std::optional<T>(*static_cast<const T*>(predicted)) : std::nullopt;
  }

  /// Calls `fn(const T& before, const T& after)` when the room's state was not the predicted one,
  /// with `value` as it would have been and as it is now. Rounding to a precision is no correction.
  Hook on_correction(std::function<void(const T& before, const T& after)> fn) {
    return predictor_.on_correction([fn = std::move(fn)](const void* before, const void* after) {
      fn(*static_cast<const T*>(before), *static_cast<const T*>(after));
    });
  }

 private:
  template <class Step>
  static detail::Predictor::Step erase_types(Step step) {
    static_assert(
        detail::HandlerOf<const Step, T&>,
        "tickwire: a step of a prediction is fn(T&, const Command&), which returns nothing");
    using Command = detail::ParameterOf<Step, 1>;
    return {&detail::stored_type<Command>(),
            [step = std::move(step)](void* state, const void* command) {
              step(*static_cast<T*>(state), *static_cast<const Command*>(command));
            }};
  }

  detail::Predictor predictor_;
};

}  // namespace tickwire
