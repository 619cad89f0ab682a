#include "space/kd_tree.hpp"

#include <bit>
#include <utility>

// NOLINTBEGIN(misc-no-recursion): to `most_depth` at most.
namespace tickwire::detail {
namespace {

// How deep a branch with this many leaves may be.
std::size_t depth_allowed(std::size_t leaves) { return 2 * std::bit_width(leaves) + 2; }

template <class Thing>
std::uint32_t take_free(std::vector<std::uint32_t>& free, std::vector<Thing>& all,
                        std::size_t count) {
  if (free.empty()) {
    all.resize(all.size() + count);
    return static_cast<std::uint32_t>(all.size() - count);
  }
  const std::uint32_t first = free.back();
  free.pop_back();
  return first;
}

}  // namespace

template <std::size_t Dimensions>
void KdTree<Dimensions>::Leaf::set(std::uint32_t place, const Item& item) {
  numbers[place] = item.number;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) at[axis][place] = item.at[axis];
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::assign(std::vector<Item> items) {
  nodes_.assign(1, {.parent = none});
  leaves_.clear();
  free_children_.clear();
  free_leaves_.clear();
  std::ranges::fill(places_, none);
  for (const Item& item : items) {
    if (item.number >= places_.size()) places_.resize(item.number + 1, none);
  }
  size_ = items.size();
  build(0, items, Bounds::everything());
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::build(std::uint32_t node, std::span<Item> items, const Bounds& cell) {
  Node made{
      .box = Bounds::nothing(), .children = none, .lowest = none, .parent = nodes_[node].parent};
  for (const Item& item : items) {
    made.box.add({item.at, item.at});
    made.lowest = std::min(made.lowest, item.number);
  }
  // Leaves start with room to spare.
  constexpr std::size_t filled = leaf_size * 3 / 4;
  if (items.size() <= filled) {
    made.leaf = take_free(free_leaves_, leaves_, 1);
    nodes_[node] = made;
    Leaf& leaf = leaves_[made.leaf] = {.node = node, .cell = cell};
    for (const Item& item : items) {
      places_[item.number] = made.leaf * leaf_size + leaf.count;
      leaf.set(leaf.count++, item);
    }
    return;
  }
  const std::size_t axis = made.box.widest_axis();
  const std::size_t leaves = (items.size() + filled - 1) / filled;
  const std::size_t middle = items.size() * (leaves / 2) / leaves;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle),
                           [axis](const Item& a, const Item& b) {
                             return a.at[axis] != b.at[axis] ? a.at[axis] < b.at[axis]
                                                             : a.number < b.number;
                           });
  made.axis = static_cast<std::uint8_t>(axis);
  made.split = items[middle].at[axis];
  made.split_number = items[middle].number;
  made.splits_equals = std::ranges::any_of(
      items.first(middle), [&](const Item& item) { return item.at[axis] == made.split; });
  made.children = take_free(free_children_, nodes_, 2);
  nodes_[node] = made;
  for (const std::uint32_t side : {0U, 1U}) {
    Bounds part = cell;
    (side == 0 ? part.high : part.low)[axis] = made.split;
    nodes_[made.children + side].parent = node;
    build(made.children + side, side == 0 ? items.first(middle) : items.subspan(middle), part);
  }
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::dismantle(std::uint32_t node, std::vector<Item>& items) {
  const Node& here = nodes_[node];
  if (here.children != none) {
    dismantle(here.children, items);
    dismantle(here.children + 1, items);
    return free_children_.push_back(here.children);
  }
  const Leaf& leaf = leaves_[here.leaf];
  for (std::uint32_t i = 0; i < leaf.count; ++i) items.push_back(leaf.item(i));
  free_leaves_.push_back(here.leaf);
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::tidy() {
  if (leaves_.size() * (leaf_size / 4) <= size_ + std::size_t{16} * leaf_size) return;
  std::vector<Item> items;
  dismantle(0, items);
  assign(std::move(items));
}

template <std::size_t Dimensions>
std::size_t KdTree<Dimensions>::count_leaves(std::uint32_t node) const {
  const std::uint32_t children = nodes_[node].children;
  return children == none ? 1 : count_leaves(children) + count_leaves(children + 1);
}

// The node itself, unless it lies too deep. Then the lowest branch above it that is too deep for
// its own size.
template <std::size_t Dimensions>
std::uint32_t KdTree<Dimensions>::lopsided_ancestor(std::uint32_t node) const {
  std::size_t depth = 0;
  for (std::uint32_t at = node; at != 0; at = nodes_[at].parent) ++depth;
  if (depth <= depth_allowed(leaves_.size())) return node;
  for (std::size_t height = 0, leaves = 1; node != 0 && height <= depth_allowed(leaves); ++height) {
    const std::uint32_t child = std::exchange(node, nodes_[node].parent);
    leaves += count_leaves(2 * nodes_[node].children + 1 - child);
  }
  return node;
}

template <std::size_t Dimensions>
typename KdTree<Dimensions>::Bounds KdTree<Dimensions>::cell_of(std::uint32_t node) const {
  if (node == 0) return Bounds::everything();
  const Node& parent = nodes_[nodes_[node].parent];
  Bounds cell = cell_of(nodes_[node].parent);
  (node == parent.children ? cell.high : cell.low)[parent.axis] = parent.split;
  return cell;
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::rebuild(std::uint32_t node, const Item& added) {
  scratch_.assign(1, added);
  dismantle(node, scratch_);
  build(node, scratch_, cell_of(node));
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::widen(std::uint32_t node, const Item& item) {
  for (; node != none; node = nodes_[node].parent) {
    Node& here = nodes_[node];
    if (here.lowest <= item.number && here.box.contains(item.at)) return;
    here.box.add({item.at, item.at});
    here.lowest = std::min(here.lowest, item.number);
  }
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::insert(const Item& item, bool fits) {
  std::uint32_t node = 0;
  while (nodes_[node].children != none) {
    const Node& here = nodes_[node];
    const double at = item.at[here.axis];
    const bool second = at == here.split ? item.number >= here.split_number : at > here.split;
    node = here.children + (second ? 1 : 0);
  }
  ++size_;
  if (fits) widen(node, item);
  Leaf& leaf = leaves_[nodes_[node].leaf];
  if (leaf.count == leaf_size) return rebuild(lopsided_ancestor(node), item);
  places_[item.number] = nodes_[node].leaf * leaf_size + leaf.count;
  leaf.set(leaf.count++, item);
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::put(const Item& item, bool fits) {
  if (item.number >= places_.size()) places_.resize(item.number + 1, none);
  if (const std::uint32_t place = places_[item.number]; place != none) {
    Leaf& leaf = leaves_[place / leaf_size];
    if (leaf.cell.surrounds(item.at) || leaf.item(place % leaf_size).at == item.at) {
      leaf.set(place % leaf_size, item);
      if (fits) widen(leaf.node, item);
      return;
    }
    erase(item.number);
  }
  insert(item, fits);
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::expect(std::uint32_t number) const {
  if (number >= places_.size() || places_[number] == none) return;
  const Leaf& leaf = leaves_[places_[number] / leaf_size];
  fetch_early(&leaf.cell);
  fetch_early(&leaf.numbers[places_[number] % leaf_size]);
  for (const auto& axis : leaf.at) fetch_early(&axis[places_[number] % leaf_size]);
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::erase(std::uint32_t number) {
  if (number >= places_.size() || places_[number] == none) return;
  const std::uint32_t place = places_[number];
  Leaf& leaf = leaves_[place / leaf_size];
  const Item last = leaf.item(--leaf.count);
  leaf.set(place % leaf_size, last);
  places_[last.number] = place;
  places_[number] = none;
  --size_;
}

template <std::size_t Dimensions>
void KdTree<Dimensions>::fit(std::uint32_t node) {
  Bounds box = Bounds::nothing();
  std::uint32_t lowest = none;
  if (const std::uint32_t children = nodes_[node].children; children != none) {
    for (const std::uint32_t child : {children, children + 1}) {
      fit(child);
      box.add(nodes_[child].box);
      lowest = std::min(lowest, nodes_[child].lowest);
    }
  } else {
    const Leaf& leaf = leaves_[nodes_[node].leaf];
    for (std::uint32_t i = 0; i < leaf.count; ++i) {
      const Item item = leaf.item(i);
      box.add({item.at, item.at});
      lowest = std::min(lowest, item.number);
    }
  }
  nodes_[node].box = box;
  nodes_[node].lowest = lowest;
}

template class KdTree<2>;
template class KdTree<3>;

}  // namespace tickwire::detail
// NOLINTEND(misc-no-recursion)
