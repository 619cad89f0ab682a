#pragma once

#include <stdexcept>

namespace tickwire {

/// What Tickwire throws. The message is one line: what happened, to what, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown from the handler of a command, a join or an input, or from what that calls, it does what
/// `Player::reject` does. The player gets its text, unlike that of any other exception.
class Rejection : public Error {
 public:
  using Error::Error;
};

}  // namespace tickwire
