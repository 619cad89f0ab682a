#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "client/transport/client_transport.hpp"
#include "replication/state/view_time.hpp"

namespace tickwire::detail {

/// Knows what the player is looking at, so that the room can rewind to it.
class Gaze {
 public:
  void note_tick(std::uint64_t tick, std::uint32_t stride, bool jump);
  /// The game has drawn at this time.
  void look(double time, TimePoint now);

  bool is_drawing(TimePoint now) const;
  /// What was last drawn. A client that does not draw is taken to look at its mirror.
  ViewTime seen(TimePoint now) const;

 private:
  // The recent ticks, each with its stride.
  std::deque<ViewTime> ticks_;
  ViewTime drawn_;
  std::optional<TimePoint> drawn_at_;
};

}  // namespace tickwire::detail
