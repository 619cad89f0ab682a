// A k-d tree of numbered points, which follows them as they move.
//
// Planes divide space into cells, each with one leaf of a few points. A point that moves within its
// cell is only overwritten. A full leaf splits, and a branch that has grown too deep is built anew.
// Each node also has a box around its points, by which searches pass it over. Where coordinates are
// equal the numbers decide, so a crowd on one spot is searched as quickly as any other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecs/fetch_early.hpp"
#include "space/box.hpp"

namespace tickwire::detail {

template <std::size_t Dimensions>
class KdTree {
 public:
  using Bounds = Box<Dimensions>;
  using Point = typename Bounds::Point;

  struct Item {
    Point at;
    std::uint32_t number;
  };

  KdTree() { assign({}); }

  /// Replaces all that it has.
  void assign(std::vector<Item> items);
  /// Adds or moves a point. If not `fits`, call `fit` before the next search.
  void put(const Item& item, bool fits);
  void erase(std::uint32_t number);
  /// Draws every box tight.
  void fit() { fit(0); }
  /// Builds it anew if the points have left most of the leaves.
  void tidy();
  /// Starts to fetch what `put` will need.
  void expect(std::uint32_t number) const;

  /// Calls `best.offer(squared distance, number)` for the points that `best.wants` the same for.
  /// That must hold for nearer points and lower numbers, if it holds for any, and never beyond
  /// `best.reach()`.
  template <class Best>
  void search(const Point& centre, Best& best) const;
  /// Calls `visit(number)` for each point in the box.
  template <class Visit>
  void each_in(const Bounds& box, const Visit& visit, std::uint32_t node = 0) const;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t leaf_size = 24;
  // No branch gets this deep before it is built anew.
  static constexpr std::size_t most_depth = 96;

  struct alignas(Dimensions == 2 ? 64 : 8) Node {
    Bounds box;
    /// The first of two, which are side by side. `none` for a leaf.
    std::uint32_t children;
    std::uint32_t leaf;
    /// No point below it has a lower number.
    std::uint32_t lowest;
    std::uint32_t parent;
    /// The second child has the points from this coordinate and number on.
    double split;
    std::uint32_t split_number;
    std::uint8_t axis;
    /// Both children have points on the plane itself.
    bool splits_equals;
  };
  struct Leaf {
    std::uint32_t count;
    std::uint32_t node;
    std::array<std::uint32_t, leaf_size> numbers;
    /// By axis.
    std::array<std::array<double, leaf_size>, Dimensions> at;
    Bounds cell;

    Item item(std::uint32_t place) const;
    void set(std::uint32_t place, const Item& item);
  };

  template <class Best>
  static void search_leaf(const Leaf& leaf, const Point& centre, Best& best);
  void fetch_below(const Node& node) const {
    if (node.children != none) return fetch_early(&nodes_[node.children], 2 * sizeof(Node));
    fetch_early(&leaves_[node.leaf], sizeof(Leaf));
  }
  void build(std::uint32_t node, std::span<Item> items, const Bounds& cell);
  void dismantle(std::uint32_t node, std::vector<Item>& items);
  void rebuild(std::uint32_t node, const Item& added);
  std::uint32_t lopsided_ancestor(std::uint32_t node) const;
  std::size_t count_leaves(std::uint32_t node) const;
  Bounds cell_of(std::uint32_t node) const;
  void insert(const Item& item, bool fits);
  void widen(std::uint32_t node, const Item& item);
  void fit(std::uint32_t node);

  std::vector<Node> nodes_;
  std::vector<Leaf> leaves_;
  std::vector<std::uint32_t> free_children_;
  std::vector<std::uint32_t> free_leaves_;
  // By number: its leaf times `leaf_size` plus its place there, or `none`.
  std::vector<std::uint32_t> places_;
  std::size_t size_ = 0;
  std::vector<Item> scratch_;
};

template <std::size_t Dimensions>
template <class Best>
void KdTree<Dimensions>::search(const Point& centre, Best& best) const {
  struct Branch {
    double distance;
    const Node* node;
  };
  std::array<Branch, most_depth> waiting;
  std::size_t depth = 0;
  waiting[depth++] = {0, nodes_.data()};
  while (depth > 0) {
    const Branch branch = waiting[--depth];
    // The plane alone rules most of them out, without a look at the node.
    if (!best.wants(branch.distance, 0)) continue;
    const Node* node = branch.node;
    const double distance = node->box.squared_distance(centre);
    if (!best.wants(distance, node->lowest)) continue;
    while (node->children != none) {
      const Node* const pair = &nodes_[node->children];
      fetch_early(pair, 2 * sizeof(Node));
      const double gap = centre[node->axis] - node->split;
      const bool second = node->splits_equals ? pair[1].box.squared_distance(centre) <
                                                    pair[0].box.squared_distance(centre)
                                              : gap > 0;
      waiting[depth++] = {node->splits_equals ? distance : gap * gap, pair + (second ? 0 : 1)};
      node = pair + (second ? 1 : 0);
    }
    const Leaf& leaf = leaves_[node->leaf];
    fetch_early(&leaf, sizeof leaf - sizeof leaf.cell);
    if (!best.wants(node->box.squared_distance(centre), node->lowest)) continue;
    if (depth > 0) fetch_below(*waiting[depth - 1].node);
    search_leaf(leaf, centre, best);
  }
}

// Which points are in reach cannot be predicted, so they are first listed without a branch.
template <std::size_t Dimensions>
template <class Best>
void KdTree<Dimensions>::search_leaf(const Leaf& leaf, const Point& centre, Best& best) {
  std::array<double, leaf_size> distances;
  std::array<std::uint32_t, leaf_size> numbers;
  const double reach = best.reach();
  std::size_t listed = 0;
  for (std::size_t i = 0, count = leaf.count; i < count; ++i) {
    double sum = 0;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const double gap = leaf.at[axis][i] - centre[axis];
      sum = axis == 0 ? gap * gap : sum + gap * gap;
    }
    distances[listed] = sum;
    numbers[listed] = leaf.numbers[i];
    listed += sum <= reach ? 1 : 0;
  }
  for (std::size_t i = 0; i < listed; ++i) {
    if (best.wants(distances[i], numbers[i])) best.offer(distances[i], numbers[i]);
  }
}

template <std::size_t Dimensions>
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion): to `most_depth` at most.
void KdTree<Dimensions>::each_in(const Bounds& box, const Visit& visit, std::uint32_t node) const {
  const Node& here = nodes_[node];
  if (!box.overlaps(here.box)) return;
  if (here.children != none) {
    each_in(box, visit, here.children);
    return each_in(box, visit, here.children + 1);
  }
  const Leaf& leaf = leaves_[here.leaf];
  for (std::uint32_t i = 0; i < leaf.count; ++i) {
    if (box.contains(leaf.item(i).at)) visit(leaf.numbers[i]);
  }
}

template <std::size_t Dimensions>
typename KdTree<Dimensions>::Item KdTree<Dimensions>::Leaf::item(std::uint32_t place) const {
  Item found{{}, numbers[place]};
  for (std::size_t axis = 0; axis < Dimensions; ++axis) found.at[axis] = at[axis][place];
  return found;
}

}  // namespace tickwire::detail
