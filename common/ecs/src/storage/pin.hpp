#pragma once

#include <string>

#include "tickwire/error.hpp"

namespace tickwire::detail {

/// Keeps a running room's registry from being replaced as a whole. The room's players and its
/// replication refer to the entities and pools that are there, and no hook would tell them.
class Pin {
 public:
  void fasten() { fastened_ = true; }

  /// `action` is a verb, such as "assign to".
  void require_loose(const char* action) {
    if (!fastened_) return;
    // A swap begins with a move, and one error is enough for it.
    move_refused_ = false;
    throw Error(std::string("cannot ") + action +
                " the registry of a running room; room.reset_world() starts a new round");
  }

  /// For the move constructor, which cannot throw. `report_refused_move` then throws for it.
  bool refuses_move() {
    move_refused_ = fastened_;
    return fastened_;
  }
  void report_refused_move() {
    if (move_refused_) require_loose("move from");
  }

 private:
  bool fastened_ = false;
  bool move_refused_ = false;
};

}  // namespace tickwire::detail
