// Reads the values that a caller has built. They go through JSON, and so have its rules and errors.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tickwire/key.hpp"
#include "tickwire/tickwire.h"

namespace tickwire::detail {

/// Throws if it has a null pointer or an unknown kind, or is too deep or too large.
nlohmann::json json_of(const tw_value& value);
Key key_of(const tw_value& value);

}  // namespace tickwire::detail
