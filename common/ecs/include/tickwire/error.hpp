#pragma once

#include <stdexcept>

namespace tickwire {

/// What Tickwire throws. The message is one line: what happened, to what, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tickwire
