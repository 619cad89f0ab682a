#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "inspection/scan.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {

/// The searches and charts that are under way. They take turns, and share one slice of time, so
/// that playbacks go on however many there are.
class ScanQueue {
 public:
  /// Takes the place of that session's last inquiry of this kind. `watched` is the session's own
  /// playback, and `open` gives another like it.
  void add(Session& session, const v1::Inquiry& inquiry, Playback& watched,
           std::function<Playback()> open);
  void forget(const Session& session);

  bool empty() const { return jobs_.empty(); }
  /// Sends the finding of the one whose turn it is, if that is then done.
  void work_until(TimePoint until);

 private:
  struct Job {
    Session* session;
    std::uint32_t serial;
    v1::Inquiry::KindCase kind;
    std::unique_ptr<Scan> scan;
    std::function<Playback()> open;
    /// Of the recording that the session is watching.
    std::uint64_t run;
    /// From its first turn on.
    std::optional<Playback> playback = {};
  };

  std::list<Job> jobs_;
};

}  // namespace tickwire::detail
