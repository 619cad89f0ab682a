#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tickwire/client.hpp"

namespace tickwire::detail {

/// A Prediction, with its types erased.
class Predictor {
 public:
  struct Step {
    const ComponentType* command;
    std::function<void(void* state, const void* command)> apply;
  };
  /// Finds the component on an entity, or gives null.
  using Finder = const void* (*)(ConstEntity);

  Predictor(Client& client, const ComponentType& component, Finder find, std::vector<Step> steps);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;
  ~Predictor();

  const void* value() const;
  Hook on_correction(std::function<void(const void* before, const void* after)> fn);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
