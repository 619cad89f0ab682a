#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "c/mirror/entity_index.hpp"
#include "c/values/value_tree.hpp"

namespace tickwire::detail {

/// What happened in the ticks since it was last cleared. Values stay bytes until they are taken.
class NoticeQueue {
 public:
  /// Throws if `schema` is given, and lacks the type.
  void watch(const std::string& type, const WireSchema* schema);
  bool watches_any() const { return !names_.empty() || !unchecked_.empty(); }
  /// The error for a name that was watched before there was a schema to check it with.
  std::optional<std::string> take_wrong_name() { return std::exchange(wrong_name_, {}); }

  /// `before` must not have followed this tick yet.
  void follow(const ShownTick& tick, const EntityIndex& before);
  /// For a notice whose value is not the game's.
  void add(std::int32_t kind, std::uint64_t tick, nlohmann::json value);

  /// Whether it holds so much that further ticks should wait for the next poll.
  bool is_full() const { return bytes_ > limit_.bytes() / 4; }
  void clear();
  /// Returns false if it is empty.
  bool take(tw_notice& out);

 private:
  struct Notice {
    std::int32_t kind;
    std::uint64_t tick;
    EntityId entity;
    Part part;
    /// A message of the part's type in `schema`.
    std::string bytes;
    std::shared_ptr<const nlohmann::json> json;
    WireSchema schema;
  };

  void resolve_names(const WireSchema& schema);
  bool reports(const Part& part) const { return part.type == Part::no_type || watched_[part.type]; }
  void strip_global(const ShownTick& tick);
  void remember_global(const ShownTick& tick);
  void add_entities(const ShownTick& tick, const EntityIndex& before);
  void add_changes(const ShownTick& tick);
  void add_part(const ShownTick& tick, EntityId id, const Part& part, bool present);
  void push(std::int32_t kind, std::uint64_t tick, EntityId entity, Part part = {},
            std::string bytes = {});

  std::set<std::string> names_;
  // Those that no schema has had yet.
  std::set<std::string> unchecked_;
  std::optional<std::string> wrong_name_;
  WireSchema schema_;
  MemoryLimit limit_;
  // By type number.
  std::vector<bool> watched_;
  std::vector<Part> global_parts_;

  std::deque<Notice> notices_;
  std::size_t bytes_ = 0;
  ValueTree tree_;
};

}  // namespace tickwire::detail
