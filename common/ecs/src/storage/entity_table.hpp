#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ecs/fetch_early.hpp"
#include "tickwire/detail/core.hpp"
#include "tickwire/detail/image.hpp"

namespace tickwire::detail {

/// Which entities there are. An entity is an index into `states_`, and may have a uid.
class EntityTable : public Core {
 public:
  enum Flag : std::uint32_t {
    /// Its removal hooks have begun.
    dying = 1,
    /// Hooks were told that all it holds is going, and must hear no more of it.
    announced = 2,
    /// It may have a uid, edges, or a pool that Memberships has no bit for.
    has_extras = 4,
  };

  std::size_t size() const { return size_; }
  std::uint32_t index_count() const { return static_cast<std::uint32_t>(states_.size()); }
  bool alive_at(std::uint32_t index) const { return (states_[index] & alive_flag) != 0; }
  bool is(std::uint32_t index, Flag flag) const { return (states_[index] & flag) != 0; }
  /// Starts to fetch what `id_at` needs.
  void fetch_id(std::uint32_t index) const { fetch_early(&states_[index]); }
  void raise(std::uint32_t index, Flag flag) { states_[index] |= flag; }
  void append_living(std::vector<std::uint32_t>& out) const;
  EntityId find_uid(const Key& uid) const;
  const Key& uid(std::uint32_t index) const;
  std::size_t uid_count() const { return by_uid_.size(); }
  std::string describe(EntityId id) const;
  /// The index of a living entity. Throws for any other.
  std::uint32_t index_of(EntityId id) const {
    if (!alive(id)) [[unlikely]]
      throw_dead(id);
    return id.index();
  }

  /// Raises the generations of free indices past those of these ids.
  void keep_dead(std::span<const EntityId> ids);

  /// These three know the generations, the uids and the free indices of an image.
  void capture_entities(Image& image) const;
  void restore_entities(const Image& image);
  void check_entities() const;

 protected:
  EntityTable();

  void changed() { version_ = Version{static_cast<std::uint64_t>(version_) + 1}; }
  /// Returns the new entity's index.
  std::uint32_t add_entity(const Key* uid) {
    if (uid != nullptr) check_new_uid(*uid);
    const std::uint32_t index = take_index();
    states_[index] |= alive_flag;
    ++size_;
    changed();
    if (uid != nullptr) give_uid(index, *uid);
    return index;
  }
  void add_entity_at(EntityId id, const Key& uid);
  /// It must hold nothing any more.
  void remove_entity(std::uint32_t index) {
    const std::uint32_t generation = (states_[index] >> generation_shift) + 1;
    states_[index] = generation << generation_shift;
    if (generation <= EntityId::max_generation) free_.push_back(index);
    --size_;
    changed();
  }
  /// Null if it had none.
  std::unique_ptr<Key> take_uid(std::uint32_t index);

 private:
  static constexpr std::uint32_t alive_flag = 1U << flag_bits;
  static constexpr std::uint32_t generation_shift = flag_bits + 1;

  bool usable(std::uint32_t index) const {
    return !alive_at(index) && states_[index] >> generation_shift <= EntityId::max_generation;
  }
  std::uint32_t take_index();
  void check_new_uid(const Key& uid) const;
  void give_uid(std::uint32_t index, const Key& uid);
  std::vector<std::uint32_t> free_indices() const;

  /// A stack. `add_entity_at` leaves the index that it takes in here, for `take_index` to skip.
  std::vector<std::uint32_t> free_;
  std::size_t size_ = 0;
  boost::unordered_flat_map<Key, std::uint32_t> by_uid_;
  /// On the heap, so that a reference to a uid lasts as long as its entity.
  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Key>> uids_;
  Key no_uid_;
};

/// Throws that the registry is corrupt, unless `holds`.
void expect_invariant(bool holds, const char* what);

}  // namespace tickwire::detail
