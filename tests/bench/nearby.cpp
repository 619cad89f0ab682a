// In each tick of a flock, three indexes take in the birds' new places and find every bird's
// nearest eight. Prints the best time of each as a JSON line.
#include <algorithm>
#include <boost/geometry/algorithms/distance.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <chrono>
#include <cmath>
#include <iostream>
#include <nanoflann.hpp>
#include <tickwire/nearby.hpp>

#include "flock.hpp"
#include "support/metered_room.hpp"

namespace {

using flocking::Bird;

// A bird finds itself too.
constexpr unsigned wanted_birds = flocking::neighbors + 1;

// Each of the three returns the sum of the distances that it has found.
double with_nearby(const tickwire::Registry& world, const tickwire::Nearby<Bird>& birds) {
  double sum = 0;
  world.each([&](const Bird& bird) {
    for (const auto& found : birds.nearest({bird.x, bird.y}, wanted_birds)) sum += found.distance;
  });
  return sum;
}

double with_rtree(const tickwire::Registry& world) {
  namespace geometry = boost::geometry;
  using Point = geometry::model::point<float, 2, geometry::cs::cartesian>;
  using Value = std::pair<Point, std::uint32_t>;
  std::vector<Value> values;
  values.reserve(world.size());
  world.each([&](const Bird& bird) { values.emplace_back(Point(bird.x, bird.y), values.size()); });
  const geometry::index::rtree<Value, geometry::index::quadratic<16>> tree(values);
  double sum = 0;
  for (const Value& own : values) {
    const auto add = [&](const Value& found) { sum += geometry::distance(own.first, found.first); };
    tree.query(geometry::index::nearest(own.first, wanted_birds),
               boost::make_function_output_iterator(add));
  }
  return sum;
}

struct BirdCloud {
  std::size_t kdtree_get_point_count() const { return birds.size(); }
  float kdtree_get_pt(std::size_t number, std::size_t axis) const { return birds[number][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }

  std::vector<std::array<float, 2>> birds;
};

double with_nanoflann(const tickwire::Registry& world) {
  BirdCloud cloud;
  cloud.birds.reserve(world.size());
  world.each([&](const Bird& bird) { cloud.birds.push_back({bird.x, bird.y}); });
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, BirdCloud>,
                                            BirdCloud, 2>
      tree(2, cloud);
  double sum = 0;
  std::array<std::uint32_t, wanted_birds> numbers{};
  std::array<float, wanted_birds> squares{};
  for (const auto& bird : cloud.birds) {
    tree.knnSearch(bird.data(), wanted_birds, numbers.data(), squares.data());
    for (const float square : squares) sum += std::sqrt(square);
  }
  return sum;
}

template <class Search>
double timed_search(double& best_ms, const Search& search) {
  const auto start = std::chrono::steady_clock::now();
  const double sum = search();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  best_ms = std::min(best_ms, took.count());
  return sum;
}

}  // namespace

int main() try {
  tickwire::test::MeteredRoom room(flocking::simulation(),
                                   {.settings = {{"birds", "100000"}}, .threads = 2});
  const tickwire::Registry& world = room.room().registry();
  const tickwire::Nearby<Bird> birds{world, &Bird::x, &Bird::y};
  birds.nearest({0, 0}, 1);
  room.run(60);
  double own = HUGE_VAL;
  double rtree = HUGE_VAL;
  double nanoflann = HUGE_VAL;
  for (int tick = 0; tick < 15; ++tick) {
    room.run(1);
    const double sum = timed_search(own, [&] { return with_nearby(world, birds); });
    for (const double other : {timed_search(rtree, [&] { return with_rtree(world); }),
                               timed_search(nanoflann, [&] { return with_nanoflann(world); })}) {
      if (std::abs(other / sum - 1) > 1e-6) throw tickwire::Error("the indexes disagree");
    }
  }
  std::cout << R"({"tickwire": )" << own << R"(, "rtree": )" << rtree << R"(, "nanoflann": )"
            << nanoflann << "}\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_nearby: " << error.what() << '\n';
  return 1;
}
