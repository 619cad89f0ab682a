#pragma once

#include <string>
#include <string_view>
#include <tickwire/view.hpp>

#include "game.hpp"

namespace arena {

/// Replaces all but plain ASCII, so that another player's name cannot steer the terminal.
std::string printable(std::string_view text);

/// Draws a client's world as 80 by 24 characters. The player's own archer is predicted, and all
/// else is interpolated.
class Screen {
 public:
  explicit Screen(tickwire::Client& client);

  /// Where the player's archer is drawn, and the enemy that is drawn nearest to it.
  std::optional<Body> me() const;
  std::optional<Body> nearest_enemy() const;
  std::string draw() const;

 private:
  std::string draw_field() const;
  std::string draw_status() const;

  tickwire::Client& client_;
  tickwire::View view_{client_, movement};
  std::string news_ = "Hold the hill in the middle. Bushes hide you.";
  tickwire::EntityId last_hit_;
  double last_hit_at_ = 0;
};

}  // namespace arena
