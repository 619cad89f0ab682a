// Whole groups, encoded now or on another thread.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replication/send/executor.hpp"
#include "replication/send/tick_writer.hpp"

namespace tickwire::detail {

/// Takes one or more whole frames.
using FrameSink = std::function<void(std::string frames)>;

/// A group, and a reader's number for it.
struct NumberedGroup {
  GroupId number;
  const Group* group;

  friend auto operator<=>(const NumberedGroup&, const NumberedGroup&) = default;
};
using NumberedGroups = std::vector<NumberedGroup>;

NumberedGroups with_own_numbers(std::span<const Group* const> groups);

/// Encodes a whole snapshot. `tail` is encoded fields of v1::Tick, for the last piece.
void encode_snapshot(Format format, const NumberedGroups& groups, const SnapshotHead& head,
                     std::string_view tail, const FrameSink& sink);

/// Copies the groups now, and encodes them through `executor`. Each becomes pieces of its own, for
/// TickWriter::add_pieces. Those of the compact format do not depend on the group's number.
std::vector<std::shared_ptr<const SharedFrames>> encode_later(Format format,
                                                              const NumberedGroups& groups,
                                                              const Executor& executor);

/// A whole snapshot that is copied when this is made, and can be encoded on any thread.
class FrozenSnapshot {
 public:
  FrozenSnapshot(Format format, const NumberedGroups& groups, const SnapshotHead& head,
                 std::string tail = {});

  std::size_t weight() const { return weight_; }
  void encode(const FrameSink& sink) const;

 private:
  Format format_;
  std::vector<std::pair<GroupId, Group>> groups_;
  std::size_t weight_ = 0;
  SnapshotHead head_;
  std::string tail_;
};

}  // namespace tickwire::detail
