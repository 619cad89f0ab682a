#pragma once

#include <cstddef>

#include "schema/typed/encoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "schema/typed/local_schema.hpp"

namespace tickwire::detail {

/// Compares a predicted component with the mirror's, allowing for its precision.
class Reconciler {
 public:
  Reconciler(const LocalSchema& schema, const LocalType& type)
      : wire_(schema.wire()), type_(type), encoder_(schema, type.number) {}

  /// Makes `predicted` the best guess at the value that was rounded to `actual`. Returns whether
  /// rounding explains all the difference, given that `commands` were applied since the last call.
  bool reconcile(ErasedObject& predicted, const void* actual, std::size_t commands) const;

 private:
  WireSchema wire_;
  LocalType type_;
  Encoder encoder_;
};

}  // namespace tickwire::detail
