// Runs one load at one size, and prints its processor time and the memory that it added as a JSON
// line. Without arguments, it prints a line for each load.
#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>

#include "growth_loads.hpp"

namespace {

struct GrowthLoad {
  const char* name;
  const char* label;
  int usual_size;
  void (*run)(int size, const growth::Measure& measure);
};

constexpr std::array growth_loads{
    GrowthLoad{"players", "Players on a grid", 400, growth::players},
    GrowthLoad{"sends", "Players, each sent an event", 400, growth::events_to_players},
    GrowthLoad{"shouts", "Players, with an event at each", 400, growth::events_at_entities},
    GrowthLoad{"viewpoints", "Viewpoints of one player", 500, growth::viewpoints},
    GrowthLoad{"teams", "Teams", 400, growth::teams},
    GrowthLoad{"allies", "Teams of one player", 400, growth::teams_of_one_player},
    GrowthLoad{"audience", "Players in one audience", 400, growth::audience},
    GrowthLoad{"groups", "Groups in one view", 2000, growth::groups},
    GrowthLoad{"names", "Names of components", 4000, growth::names},
    GrowthLoad{"tags", "Tags, and children of one parent", 4000, growth::tags_and_relations},
    GrowthLoad{"rooms", "Rooms", 50, growth::rooms},
    GrowthLoad{"joining", "Players who join 200k at once", 10, growth::joining},
    GrowthLoad{"stalled", "Stalled spectators of 200k", 100, growth::stalled},
    GrowthLoad{"saves", "Files beside a save", 10'000, growth::saves}};

double memory_mb(const std::string& kind) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word && word != kind;) {
  }
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

void measure_growth(const std::function<void()>& part) {
  // Starts the peak afresh.
  std::ofstream("/proc/self/clear_refs") << "5";
  const double memory_before = memory_mb("VmRSS:");
  const std::clock_t started = std::clock();
  part();
  std::cout << R"({"ms": )" << 1e3 * static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC
            << R"(, "mb": )" << memory_mb("VmHWM:") - memory_before << "}\n";
}

}  // namespace

int main(int argc, char** argv) try {
  for (const GrowthLoad& load : growth_loads) {
    if (argc == 1) {
      std::cout << R"({"name": ")" << load.name << R"(", "label": ")" << load.label
                << R"(", "size": )" << load.usual_size << "}\n";
    } else if (argc == 3 && argv[1] == std::string(load.name)) {
      load.run(std::stoi(argv[2]), measure_growth);
      return 0;
    }
  }
  if (argc == 1) return 0;
  std::cerr << "usage: bench_growth [LOAD SIZE]\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "bench_growth: " << error.what() << '\n';
  return 1;
}
