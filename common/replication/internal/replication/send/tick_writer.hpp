#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replication/codec/section_writer.hpp"

namespace tickwire::detail {

/// Runs a job, now or on another thread.
using Executor = std::function<void(std::function<void()> job)>;

/// The number of a snapshot's tick, and the flags of v1::Snapshot.
struct SnapshotHead {
  std::uint64_t tick = 0;
  bool complete = false;
  bool keyframe = false;
};

/// Puts one client's tick together from shared sections. Reuse one, and it allocates nothing.
class TickWriter {
 public:
  /// Where the ticks that follow go.
  void write_to(SendQueue& out) { out_ = &out; }
  /// `dropped` are the groups that the client no longer receives.
  void begin_delta(std::uint64_t tick, std::span<const GroupId> dropped = {});
  void begin_snapshot(const SnapshotHead& head);

  void add(const Sections& sections);
  /// Adds encoded fields of v1::Tick.
  void add_fields(std::string_view fields);
  /// Sends the last piece.
  void finish();

 private:
  void send(bool more);

  SendQueue* out_ = nullptr;
  std::string fields_;
  std::string head_;
};

/// Appends an event, as a field of v1::Tick.
void put_event(std::string& out, TypeNumber type, std::string_view value);

/// Encodes the snapshots of these groups, as pieces that each have `more`.
void encode_groups(std::span<const Group* const> groups, const FrameSink& sink);

/// Encodes a whole snapshot. `tail` is encoded fields of v1::Tick, for the last piece.
void encode_snapshot(std::span<const Group* const> groups, const SnapshotHead& head,
                     std::string_view tail, const FrameSink& sink);

/// Copies the groups now, and encodes their snapshot through `executor`.
Sections encode_later(std::span<const Group* const> groups, const Executor& executor);

/// A whole snapshot that is copied when this is made, and can be encoded on any thread.
class FrozenSnapshot {
 public:
  FrozenSnapshot(std::span<const Group* const> groups, const SnapshotHead& head,
                 std::string tail = {});

  std::size_t weight() const { return weight_; }
  void encode(const FrameSink& sink) const;

 private:
  std::vector<Group> groups_;
  std::size_t weight_ = 0;
  SnapshotHead head_;
  std::string tail_;
};

}  // namespace tickwire::detail
