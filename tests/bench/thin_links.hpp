// Games on thin links. docs/contributing/benchmarks.md describes them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <tickwire/harness.hpp>
#include <vector>

namespace thin_links {

/// Sent to everyone in each tick, with its number.
struct Beat {
  std::uint64_t tick;
};
BOOST_DESCRIBE_STRUCT(Beat, (), (tick))

inline tickwire::Simulation with_beats(tickwire::Simulation game) {
  game.schema.event<Beat>("Beat");
  game.set_up = [set_up = game.set_up](tickwire::Room& room) {
    set_up(room);
    room.systems().add("beat", [&room] { room.send(Beat{room.tick()}); });
  };
  return game;
}

/// Counts the beats that a mirror misses, or gets twice or with the wrong tick.
class BeatCheck {
 public:
  explicit BeatCheck(tickwire::Mirror& mirror) : mirror_(mirror) {
    mirror.on_event([this](const Beat& beat) {
      if ((last_ != 0 && beat.tick != last_ + 1) || beat.tick != mirror_.event_tick()) ++faults_;
      last_ = beat.tick;
    });
  }

  std::size_t faults() const { return faults_ + (last_ != mirror_.tick() ? 1 : 0); }

 private:
  const tickwire::Mirror& mirror_;
  std::uint64_t last_ = 0;
  std::size_t faults_ = 0;
};

/// How one client fared over some ticks.
struct Course {
  /// In seconds, after each tick of the room.
  std::vector<double> behind;
  /// That of each delta that it got.
  std::vector<std::uint32_t> strides;
  std::size_t skips = 0;
  double bytes_per_second = 0;
  double seconds = 0;

  double behind_at(double quantile) const {
    std::vector<double> sorted = behind;
    std::ranges::sort(sorted);
    return sorted.at(static_cast<std::size_t>(quantile * static_cast<double>(sorted.size() - 1)));
  }
  double ticks_per_second() const { return static_cast<double>(strides.size()) / seconds; }
  std::size_t stride_changes() const {
    std::size_t changes = 0;
    for (std::size_t i = 1; i < strides.size(); ++i)
      changes += strides[i] != strides[i - 1] ? 1 : 0;
    return changes;
  }
};

inline Course follow(tickwire::Harness& harness, tickwire::TestClient& client, double seconds) {
  Course course{.seconds = seconds};
  const double rate = 1 / harness.room().time_step();
  const std::size_t bytes = client.received().size();
  tickwire::Hook ticks = client.on_tick([&] { course.strides.push_back(client.stride()); });
  tickwire::Hook skips = client.on_skip([&](std::uint64_t, std::uint64_t) { ++course.skips; });
  for (auto left = std::lround(seconds * rate); left > 0; --left) {
    harness.tick();
    course.behind.push_back(static_cast<double>(harness.room().tick() - client.tick()) / rate);
  }
  ticks.remove();
  skips.remove();
  course.bytes_per_second = static_cast<double>(client.received().size() - bytes) / seconds;
  return course;
}

}  // namespace thin_links
