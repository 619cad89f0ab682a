// Records ten minutes of the swarm, plays it and seeks in it, and prints one JSON line per row.
// `target` is the highest acceptable ratio. An argument gives another number of seconds.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <string>
#include <swarm.hpp>

#include "recording/playback/playback.hpp"
#include "replication/state/state_json.hpp"
#include "support/scratch_folder.hpp"

namespace {

using tickwire::detail::Playback;

constexpr std::uint64_t entities = 10'000;
constexpr std::uint64_t tick_rate = 60;

template <class Work>
double milliseconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void report(const char* row, double own, double peer, const char* peer_name, double target,
            const char* unit) {
  std::cout << R"({"row":")" << row << R"(","size":)" << entities << R"(,"tickwire":)" << own
            << R"(,"peer":)" << peer << R"(,"peer_name":")" << peer_name << R"(","ratio":)"
            << own / peer << R"(,"target":)" << target << R"(,"unit":")" << unit << "\"}\n"
            << std::flush;
}

void measure(std::uint64_t seconds) {
  const std::uint64_t ticks = seconds * tick_rate;
  const tickwire::test::ScratchFolder folder;
  const std::string path = folder / "swarm.rec";
  tickwire::Server(
      swarm::simulation(),
      {.listen = "off",
       .room = {.settings = {{"entities", std::to_string(entities)}, {"motion", "all"}},
                .last_tick = ticks,
                .fast = true,
                .record = path},
       .log_level = "error"})
      .run();
  report(
      "recording size",
      static_cast<double>(std::filesystem::file_size(path)) / static_cast<double>(entities * ticks),
      1, "budget", 1, "bytes per entity-tick");

  Playback playback(path);
  const double playing = milliseconds_for([&] {
    while (playback.step()) {
    }
  });
  if (playback.tick() != ticks || !playback.take_damage().empty()) {
    throw tickwire::Error("the recording did not play to its end");
  }
  report("recording replay", playing / 1000, static_cast<double>(seconds), "real time", 0.02, "s");

  // A keyframe's own tick is the farthest from the keyframe that it is played from.
  const std::string played = state_json(playback.state(), playback.tick());
  double slowest = 0;
  for (const std::uint64_t tenths : {5, 1, 9, 3, 7, 2, 8, 4, 6, 10}) {
    slowest = std::max(slowest, milliseconds_for([&] { playback.seek(ticks * tenths / 10); }));
  }
  if (state_json(playback.state(), playback.tick()) != played) {
    throw tickwire::Error("seeking and playing differ");
  }
  report("recording seek, slowest of 10", slowest, 200, "budget", 1, "ms");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    measure(argc > 1 ? std::stoull(argv[1]) : 600);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
