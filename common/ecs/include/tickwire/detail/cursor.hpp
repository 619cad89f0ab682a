#pragma once

// Iteration is split in two. The compiled Cursor finds matches a batch at a time, and the template
// in visit.hpp calls the user's function on them. A batch is either a run, in which every
// component is contiguous, or gathered pointers. A structural change ends the batch.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "tickwire/detail/core.hpp"

namespace tickwire {
class Query;
}

namespace tickwire::detail {

/// One thing that a function's signature asks for.
struct Need {
  enum class Kind : std::uint8_t { nothing, entity, required, optional, excluded, variable };

  Kind kind = Kind::nothing;
  /// Null for a tag.
  const ComponentType* type = nullptr;
  /// Has no data if the component is unnamed.
  std::string_view name;
  bool writes = false;
  /// Whether what is inherited is left out.
  bool own = false;

  constexpr bool is_of_entity() const { return kind != Kind::nothing && kind != Kind::variable; }
};

struct EdgeLabel;
class Storage;

/// Where the current batch has the values for one Need. The Cursor fills it in.
struct Column {
  static constexpr std::uint32_t gather_size = 64;

  /// The start of a run, or a variable.
  void* first;
  std::array<void*, gather_size> gathered;

  const Need* need;
  Pool* pool;
  const EdgeLabel* tag;
  /// Positions from here on were added during this pass.
  std::uint32_t end;
};

/// What to iterate over.
struct Visit {
  Core* core;
  const Query* filter = nullptr;
  void* context = nullptr;
  /// Whether a function that asks nothing of an entity is called once, and not for every entity.
  bool system = false;
  const void* step = nullptr;
};

/// One pass over the entities that meet some needs.
class Cursor {
 public:
  Cursor(const Visit& visit, std::span<const Need> needs, Column* columns);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  /// Moves on after `visited` rows of the current batch, and marks what the next one can write.
  /// Returns its size, or 0 at the end.
  std::size_t next(std::size_t visited);
  bool is_run() const { return is_run_; }
  /// The entity index of each row.
  const std::uint32_t* entities() const { return entities_; }

 private:
  struct List;
  struct Memo;

  void resolve();
  void make_list(const Query* filter);
  void* value_of(const Column& column, std::uint32_t index);
  void* inherited(const Column& column, std::uint32_t index);
  bool may_inherit(const Column& column) const;
  bool fits(std::uint32_t index);
  std::uint32_t find_run();
  std::uint32_t take_from_lead(std::uint32_t limit);
  std::uint32_t take_from_list(std::uint32_t limit);
  std::uint32_t gather(std::uint32_t count);
  std::uint64_t gather_required(Column& column, std::uint32_t count);
  std::uint64_t gather_column(Column& column, std::uint32_t count);
  void prepare_batch();

  Pass pass_;
  Storage& storage_;
  std::span<Column> columns_;
  /// The smallest required pool, whose order the pass follows unless there is a list.
  Column* lead_ = nullptr;
  std::unique_ptr<List> list_;
  std::unique_ptr<Memo> memo_;
  Version seen_;
  bool once_ = false;
  bool aligned_ = false;
  bool is_run_ = false;
  std::uint32_t next_ = 0;
  std::uint32_t end_ = 0;
  /// Where the current batch began.
  std::uint32_t start_ = 0;
  std::uint32_t count_ = 0;
  /// The longest batch worth finding. It shrinks when changes keep ending batches early.
  std::uint32_t stride_ = Pool::none;
  /// How many batches to gather before looking for a run again.
  std::uint32_t patience_ = 0;
  std::uint32_t misses_ = 0;
  const std::uint32_t* entities_ = nullptr;
  std::array<std::uint32_t, Column::gather_size> gathered_;
  /// For each gathered row, where it came from in the lead pool or the list.
  std::array<std::uint32_t, Column::gather_size> sources_;
};

}  // namespace tickwire::detail
