#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "section_writer.hpp"

namespace tickwire::detail {

/// Runs a job, now or on another thread.
using Executor = std::function<void(std::function<void()> job)>;

/// Puts one client's tick together from shared sections. Reuse one, and it allocates nothing.
class TickWriter {
 public:
  /// Starts a delta. `dropped` are the groups that the client no longer receives.
  void begin_delta(Outbox& out, std::uint64_t tick, std::span<const GroupId> dropped = {});
  /// Starts a snapshot, with the flags of v1::Snapshot.
  void begin_snapshot(Outbox& out, std::uint64_t tick, bool complete, bool keyframe = false);

  void add(const Sections& sections);
  /// Adds encoded fields of v1::Tick.
  void add_fields(std::string_view fields);
  /// Sends the last piece.
  void finish();

 private:
  void send(bool more);

  Outbox* out_ = nullptr;
  std::string fields_;
  std::string head_;
};

/// Copies the groups now, and encodes their snapshot through `executor`.
Sections encode_later(std::span<const Group* const> groups, const Executor& executor);

/// A whole snapshot that is copied when this is made, and can be encoded on any thread.
class FrozenSnapshot {
 public:
  /// `tail` is encoded fields of v1::Tick, for the last piece.
  FrozenSnapshot(std::span<const Group* const> groups, std::uint64_t tick, bool complete,
                 bool keyframe, std::string tail = {});

  std::size_t weight() const { return weight_; }
  void encode(const FrameSink& sink) const;

 private:
  std::vector<Group> groups_;
  std::size_t weight_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace tickwire::detail
