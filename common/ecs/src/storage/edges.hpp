#pragma once

// Tags, relations and links are all edges with a label; a tag's edge has no target. Each entity
// keeps its edges in both directions, sorted by label and index, and each label counts the edges
// of every entity that has any. Nothing depends on the order in which edges were added.

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "storage/value_box.hpp"
#include "tickwire/detail/pool.hpp"
#include "tickwire/key.hpp"

namespace tickwire::detail {

/// The index of no entity: the target of a tag, and the parent of a root.
inline constexpr std::uint32_t no_entity = Pool::none;

enum class EdgeKind { tag, relation, link };

struct EdgeLabel {
  EdgeKind kind;
  Key key;
  /// Of a link's component.
  std::optional<ComponentType> type;
  std::uint32_t number = 0;
  std::size_t edge_count = 0;
  /// Their order means nothing, so sort what is taken from them.
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> origins;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> targets;
  bool cascades = false;
  bool sweep_due = false;
  /// Whether changes that are not yet taken refer to it.
  bool touched = false;
};

/// An edge, seen from one of its ends.
struct Edge {
  EdgeLabel* label;
  std::uint32_t other;
};

/// The order of labels for users. It is the same in every run.
bool label_before(const EdgeLabel& a, const EdgeLabel& b);

class Edges {
 public:
  Edges();

  /// A link has a type, and the others have none.
  EdgeLabel* find_label(EdgeKind kind, const ComponentType* type, const Key& key) const;
  EdgeLabel& label(EdgeKind kind, const ComponentType* type, const Key& key);
  /// Has null where a label was freed.
  const std::vector<std::unique_ptr<EdgeLabel>>& labels() const { return labels_; }
  /// Frees the labels that nothing needs any more.
  void sweep();
  bool sweep_due() const { return !due_.empty(); }

  EdgeLabel& inheritance() const { return *labels_[0]; }
  std::uint32_t parent(std::uint32_t index) const {
    return index < parents_.size() ? parents_[index] : no_entity;
  }

  /// The edge's box, which is empty but for a link, or null if there is no such edge.
  const ValueBox* find(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target) const;
  /// The edge must be absent for `add`, and present for `remove`.
  void add(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, ValueBox value);
  ValueBox remove(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);

  bool any_from(std::uint32_t index) const;
  /// An entity's edges, in an order that means nothing; and those of one kind, sorted.
  std::vector<Edge> all(std::uint32_t index, bool incoming) const;
  std::vector<Edge> sorted(std::uint32_t index, bool incoming, EdgeKind kind) const;
  /// Calls `fn(other)` in order of index, until it returns true. Returns whether it did.
  template <class Fn>
  bool any_end(const EdgeLabel& label, std::uint32_t index, bool incoming, Fn fn) const {
    const Map* map = map_of(index, incoming);
    if (map == nullptr) return false;
    for (auto at = map->lower_bound(slot(label, 0));
         at != map->end() && at->first >> 32U == label.number; ++at) {
      if (fn(static_cast<std::uint32_t>(at->first))) return true;
    }
    return false;
  }
  void append_ends(const EdgeLabel& label, std::uint32_t index, bool incoming,
                   std::vector<std::uint32_t>& out) const;

 private:
  using Map = std::map<std::uint64_t, ValueBox>;
  using LabelsByKey = boost::unordered_flat_map<Key, EdgeLabel*>;
  struct Node {
    Map outgoing;
    Map incoming;
  };

  static std::uint64_t slot(const EdgeLabel& label, std::uint32_t other) {
    return (std::uint64_t{label.number} << 32U) | other;
  }
  const Map* map_of(std::uint32_t index, bool incoming) const {
    if (index >= nodes_.size() || !nodes_[index]) return nullptr;
    return incoming ? &nodes_[index]->incoming : &nodes_[index]->outgoing;
  }
  LabelsByKey& keys_of(EdgeKind kind, const ComponentType* type);
  Node& node(std::uint32_t index);
  void drop_if_empty(std::uint32_t index);
  void queue_sweep(EdgeLabel& label);

  std::vector<std::unique_ptr<EdgeLabel>> labels_;
  std::vector<std::uint32_t> free_numbers_;
  std::vector<EdgeLabel*> due_;
  LabelsByKey tags_;
  LabelsByKey relations_;
  boost::unordered_flat_map<ComponentType, LabelsByKey> links_;
  // After the labels, because a link's box refers to its label's type.
  std::vector<std::unique_ptr<Node>> nodes_;
  /// The `is_a` edges again, for quick walks.
  std::vector<std::uint32_t> parents_;
};

}  // namespace tickwire::detail
