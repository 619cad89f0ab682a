#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replication/send/send_queue.hpp"
#include "replication/state/group.hpp"

namespace tickwire::detail {

/// A tick is cut into frames of about this size. Only a single large entity makes a longer one.
inline constexpr std::size_t frame_target_bytes = std::size_t{256} << 10U;
/// Fewer bytes than this are copied for each client, and more are shared.
inline constexpr std::size_t copy_limit_bytes = std::size_t{16} << 10U;

/// Takes whole frames.
using FrameSink = std::function<void(std::string frame)>;

/// The frame of a ServerMessage or Record whose Tick has the encoded `fields`.
std::string tick_frame(std::string_view fields, bool more);

/// Sections, encoded once for all who receive them. At most one of the two members is set.
struct Sections {
  /// Encoded fields of a Tick.
  std::string fields;
  /// Pieces of a tick, each with `more`.
  std::shared_ptr<const SharedFrames> shared;

  bool empty() const { return fields.empty() && !shared; }
  void clear() {
    fields.clear();
    shared.reset();
  }
};

/// Encodes sections of one group after another. Make calls in the order in which v1::Section says
/// that they apply, except that a change to a row may follow columns that do not have that row.
class SectionWriter {
 public:
  /// Full frames go to `sink` as they are made. Without one they are kept for `finish`.
  /// The bytes of each component are added to `tally`, by type number.
  explicit SectionWriter(FrameSink sink = {}, std::span<std::uint64_t> tally = {})
      : sink_(std::move(sink)), tally_(tally) {}

  /// The group must stay in place until the next `begin` or `finish`.
  void begin(const Group& group);
  void destroyed(std::span<const EntityId> ids);
  void departed(std::span<const EntityId> ids);
  /// The entity in `slot`, in full.
  void entered(Slot slot);
  /// The part as it now is, or its removal.
  void changed(Slot slot, const Part& part);
  void changed(Slot slot, const Table& table);
  void packed(std::string_view columns);
  void checksum();
  /// `begin`, then every entity and the checksum.
  void snapshot(const Group& group);

  /// Replaces `out` with all that was written, and starts afresh.
  void finish(Sections& out);
  /// Gives the sink all that it does not have yet.
  void flush();

 private:
  void write_ids(unsigned field, std::span<const EntityId> ids);
  void write_component(Slot slot, const Table& table, bool with_steps);
  void write_extra(const Part& part, std::string_view value);
  void count_bytes(const Part& part, std::size_t size_before);
  void cut_if_full();
  void end_section();

  FrameSink sink_;
  std::span<std::uint64_t> tally_;
  std::vector<std::string> frames_;
  const Group* group_ = nullptr;
  std::string section_;
  bool has_columns_ = false;
  std::string fields_;
};

}  // namespace tickwire::detail
