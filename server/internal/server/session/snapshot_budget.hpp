#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "replication/send/send_queue.hpp"

namespace tickwire::detail {

/// Limits the snapshots that wait for all of a server's clients. What several of them share counts
/// once. It is thread-safe.
class SnapshotBudget {
 public:
  /// A snapshot counts until its claim is dropped. The budget must outlast it.
  using Claim = std::shared_ptr<const void>;

  explicit SnapshotBudget(std::size_t limit) : limit_(limit) {}

  /// If so, a snapshot that `is_large` must wait. One more can always begin below the limit.
  bool is_spent() const { return used_ >= limit_; }
  /// Smaller ones are not counted, since a client's own queue may hold more than that anyway.
  static bool is_large(std::size_t bytes) { return bytes > std::size_t{128} << 10U; }
  std::size_t used() const { return used_; }

  void note_waiting() { wanted_ = true; }
  /// Whether a client has had to wait, and the budget has been spent ever since.
  bool is_wanted() const { return wanted_ && is_spent(); }

  /// `bytes` are all of the snapshot's, with those of its `shared` frames.
  Claim claim(std::size_t bytes, std::vector<std::shared_ptr<const SharedFrames>> shared);

 private:
  class Share;

  const std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
  std::atomic<bool> wanted_ = false;
  std::mutex mutex_;
  std::map<const SharedFrames*, std::size_t> claims_;
};

}  // namespace tickwire::detail
