#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "replication/codec/section_writer.hpp"

namespace tickwire::detail {

/// The number of a snapshot's tick, and the flags of v1::Snapshot.
struct SnapshotHead {
  std::uint64_t tick = 0;
  bool complete = false;
  bool keyframe = false;
};

/// The number of a delta's tick, and how many ticks it covers.
struct DeltaHead {
  std::uint64_t tick = 0;
  std::uint64_t stride = 1;
};

/// Puts one reader's tick together from shared sections. Reuse one, and it allocates nothing.
class TickWriter {
 public:
  /// Where the ticks that follow go, and in which format.
  void write_to(SendQueue& out, Format format) {
    out_ = &out;
    format_ = format;
  }
  Format format() const { return format_; }
  /// `dropped` are the groups that the reader no longer receives.
  void begin_delta(const DeltaHead& head, std::span<const GroupId> dropped = {});
  void begin_snapshot(const SnapshotHead& head);

  /// `number` is the reader's for the group of these sections.
  void add(GroupId number, const Sections& sections);
  /// Adds whole pieces of one group, each with `more`.
  void add_pieces(GroupId number, std::shared_ptr<const SharedFrames> pieces);
  /// For writing such pieces, between two flushes: their reader is at this group already.
  void continue_group(GroupId number) { group_ = number; }
  /// Says that these groups of the delta are far cells.
  void add_far_groups(std::span<const GroupId> numbers);
  /// Adds encoded fields of v1::Tick.
  void add_fields(std::string_view fields);
  /// Sends what it has, as a piece with `more`.
  void flush();
  /// Sends the last piece.
  void finish();
  /// How many ticks it has finished, for all its readers.
  std::uint64_t finished() const { return finished_; }

 private:
  void select(GroupId number);
  void end_section();
  void send(bool more);
  void send_shared(GroupId number, const std::shared_ptr<const SharedFrames>& part);
  void push_head(unsigned field, std::size_t size);

  SendQueue* out_ = nullptr;
  Format format_ = Format::compact;
  // The group of the open section, or that which compact instructions now act on.
  GroupId group_ = 0;
  std::string section_;
  BitString compact_;
  std::string fields_;
  std::string head_;
  std::uint64_t finished_ = 0;
};

/// Appends an event, as a field of v1::Tick.
void put_event(std::string& out, TypeNumber type, std::string_view value);

}  // namespace tickwire::detail
