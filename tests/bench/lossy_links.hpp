// Ticks of a chosen size on lossy links. docs/contributing/benchmarks.md describes them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <string>
#include <tickwire/harness.hpp>
#include <vector>

#include "support/client_session_of.hpp"

namespace lossy_links {

using Milliseconds = std::chrono::duration<double, std::milli>;

struct Noise {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Noise, (), (text))

/// Each tick is about so many bytes, and they are never the same.
inline tickwire::Simulation noise(std::size_t tick_bytes) {
  constexpr std::size_t framing_bytes = 14;
  tickwire::Schema schema{"noise"};
  schema.event<Noise>("Noise");
  return {schema, [tick_bytes](tickwire::Room& room) {
            room.systems().add("noise", [&room, tick_bytes] {
              std::string text = std::to_string(room.random()());
              text.resize(tick_bytes - framing_bytes, text.back());
              room.send(Noise{text});
            });
          }};
}

inline double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

struct Delays {
  /// Of each tick, beyond the one-way trip, in milliseconds, to a tenth.
  std::vector<double> of_ticks;
  double stream_bytes_per_tick = 0;
  /// With headers, parity and what was sent again.
  double link_bytes_per_tick = 0;
};

/// A spectator at 60 Hz, from ten seconds after it has come in.
inline Delays measure(std::size_t tick_bytes, const tickwire::Network& network,
                      std::size_t seconds) {
  tickwire::Harness game{noise(tick_bytes)};
  tickwire::TestClient& client = game.spectate(network);
  const auto& session = tickwire::test::session_of(client);
  game.tick(600);

  Delays delays;
  const std::uint64_t first = game.room().tick();
  const auto start = session.now();
  const auto step = std::chrono::round<decltype(start)::duration>(Milliseconds(1000.0 / 60));
  client.on_tick([&] {
    if (client.tick() <= first) return;
    const auto sent_at = start + step * static_cast<int>(client.tick() - first);
    delays.of_ticks.push_back(
        std::round(10 * Milliseconds(session.arrived_at() - sent_at - network.latency).count()) /
        10);
  });
  const std::size_t stream_bytes = client.received().size();
  const std::uint64_t link_bytes = client.link_bytes();
  game.tick(60 * seconds);
  const auto ticks = static_cast<double>(60 * seconds);
  delays.link_bytes_per_tick = static_cast<double>(client.link_bytes() - link_bytes) / ticks;
  delays.stream_bytes_per_tick =
      static_cast<double>(client.received().size() - stream_bytes) / ticks;
  game.settle();
  if (delays.of_ticks.size() != 60 * seconds) throw tickwire::Error("a tick was skipped");
  return delays;
}

}  // namespace lossy_links
