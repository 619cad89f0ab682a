// What happened in one group, encoded once for all who receive it. The bytes do not name the group,
// since each reader has its own number for it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replication/codec/column_codec.hpp"
#include "replication/send/send_queue.hpp"
#include "replication/state/group.hpp"

namespace tickwire::detail {

/// A tick is cut into frames of about this size. Only a single large entity makes a longer one.
inline constexpr std::size_t frame_target_bytes = std::size_t{256} << 10U;
/// Fewer bytes than this are copied for each client, and more are shared.
inline constexpr std::size_t copy_limit_bytes = std::size_t{16} << 10U;

/// How a reader takes the state in a tick.
enum class Format : std::uint8_t {
  /// v1::Section, with whole messages.
  plain,
  /// v1::Section, with packed columns.
  packed,
  /// Tick.compact.
  compact,
};
inline constexpr std::array all_formats{Format::plain, Format::packed, Format::compact};

/// Something for each format.
template <class Value>
struct ByFormat {
  std::array<Value, all_formats.size()> values{};

  Value& operator[](Format format) { return values[static_cast<std::size_t>(format)]; }
  const Value& operator[](Format format) const { return values[static_cast<std::size_t>(format)]; }
};

/// The formats that somebody is receiving.
using Formats = ByFormat<bool>;

/// Fields of a v1::Section, or compact instructions. They are in `bytes` or else in `shared`.
struct Sections {
  std::string bytes;
  std::size_t bits = 0;
  /// Those bits must start on a byte.
  bool aligned = false;
  /// Each holds one string, which makes a frame together with a head.
  std::vector<std::shared_ptr<const SharedFrames>> shared;

  bool empty() const { return bits == 0 && shared.empty(); }
  void clear() {
    bytes.clear();
    bits = 0;
    aligned = false;
    shared.clear();
  }
};

/// An entity, and the slot that it has or had.
struct Occupant {
  Slot slot;
  EntityId id;
};

/// A part that was added, removed or changed, other than by columns. The group has its new value.
struct PartChange {
  /// What the reader has of a part.
  struct Before {
    /// A component's values and then its steps.
    std::vector<std::int64_t> row;
    /// A component's rest, or a link's value.
    std::string bytes;
  };

  Slot slot;
  Part part;
  /// Set if the part was there, and still is.
  std::optional<Before> before;
};

/// Call it in this order: `destroyed`, `departed`, `moved`, `entered`, `changed`, `columns` and
/// `checksum`. A change of a row that exists may also follow columns which do not have that row.
/// All lists are in the order of their slots.
class SectionWriter {
 public:
  /// The bits that each component takes are added to `tally`, by type number, if it is given.
  static std::unique_ptr<SectionWriter> make(Format format, std::span<std::uint64_t> tally = {});
  virtual ~SectionWriter() = default;

  virtual void destroyed(std::span<const Occupant> gone) = 0;
  virtual void departed(std::span<const Occupant> gone) = 0;
  /// Entities that the reader has in another group. Only the compact format can say that.
  virtual void moved(std::span<const Occupant> arrived) = 0;
  /// Entities in full.
  virtual void entered(const Group& group, std::span<const Slot> slots) = 0;
  /// In any order, with each part once.
  virtual void changed(const Group& group, std::span<const PartChange> changes) = 0;
  virtual void columns(const Group& group, const ColumnBlock& block) = 0;
  /// Gives the rows of `from` the steps of `to`, which is otherwise equal. It is cheapest if those
  /// are about the old ones, shifted. Only the compact format can say that.
  virtual void restepped(const Group& from, const Group& to, int shift) = 0;
  virtual void checksum(std::uint32_t sum) = 0;
  /// In place of `columns`: what another writer of this format has made of some.
  void append_columns(const Sections& sections);

  /// Replaces `out` with all that was written, and starts afresh.
  void finish(Sections& out);

 protected:
  /// What was written since the last cut.
  struct Written {
    std::string_view bytes;
    std::size_t bits;
    bool aligned = false;
  };

  explicit SectionWriter(std::span<std::uint64_t> tally) : tally_(tally) {}

  /// Ends what is open, and starts afresh. The result lasts until the next write.
  virtual Written take() = 0;
  /// For sections that are not shared.
  virtual void append_bytes(const Sections& sections) = 0;
  /// Makes a frame of these bytes.
  void share(std::string_view bytes);
  void cut() { share(take().bytes); }
  /// Ends a frame, if `bytes` have been written and that is enough for one.
  void cut_if_full(std::size_t bytes) {
    if (bytes >= frame_target_bytes) cut();
  }
  void count(const Part& part, std::size_t bits) {
    if (!tally_.empty() && part.type != Part::no_type) tally_[part.type] += bits;
  }

 private:
  std::span<std::uint64_t> tally_;
  std::vector<std::shared_ptr<const SharedFrames>> shared_;
};

}  // namespace tickwire::detail
