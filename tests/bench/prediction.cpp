// What a view costs a player of duel, with all 100 crates predicted or none. The harness runs the
// same match with and without the view, and the difference is the view's.
#include <algorithm>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <tickwire/harness.hpp>
#include <tickwire/view.hpp>

#include "duel/rules.hpp"

namespace duel {
namespace {

using namespace std::chrono_literals;

constexpr int frames = 1800;
constexpr int runs = 5;

enum class Drawing { nothing, interpolated, predicted };

struct FrameCost {
  double microseconds = 0;
  tickwire::Client::Figures figures;
};

/// With `shoved`, the room moves the pawn in every tick, which no client can foresee.
FrameCost play(Drawing drawing, bool shoved) {
  tickwire::Harness game{simulation()};
  tickwire::TestClient& ann = game.join("ann", {.latency = 50ms, .jitter = 30ms});
  if (shoved) {
    game.room().systems().add("shove", [](const Pawn&, Body& body) { body.at.x += 0.01F; });
  }
  std::optional<tickwire::View> view;
  if (drawing == Drawing::interpolated) view.emplace(ann);
  if (drawing == Drawing::predicted) {
    view.emplace(ann, movement, tickwire::ViewOptions{[](tickwire::ConstEntity) { return true; }});
  }
  const std::clock_t start = std::clock();
  for (int frame = 0; frame < frames; ++frame) {
    game.tick();
    ann.send(Stick{towards(static_cast<float>(frame) / 90)});
  }
  return {static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / frames, ann.figures()};
}

FrameCost quickest(Drawing drawing, bool shoved) {
  std::vector<FrameCost> costs(runs);
  for (FrameCost& cost : costs) cost = play(drawing, shoved);
  return std::ranges::min(costs, {}, &FrameCost::microseconds);
}

void print(const char* name, Drawing drawing, bool shoved) {
  const auto [microseconds, figures] = quickest(drawing, shoved);
  std::cout << std::fixed << std::setprecision(0) << name << ": "
            << microseconds - quickest(Drawing::nothing, shoved).microseconds << " us a frame; "
            << figures.rollbacks << " rollbacks of " << figures.replayed_ticks << " ticks in "
            << frames << " frames\n";
}

}  // namespace
}  // namespace duel

int main() {
  duel::print("nothing predicted", duel::Drawing::interpolated, false);
  duel::print("100 bodies predicted", duel::Drawing::predicted, false);
  duel::print("100 bodies, and every tick mispredicted", duel::Drawing::predicted, true);
}
