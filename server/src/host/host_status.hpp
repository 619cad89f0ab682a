#pragma once

#include <atomic>

#include "admission/connection_limiter.hpp"
#include "host/room_directory.hpp"
#include "web/server_status.hpp"

namespace tickwire::detail {

/// Answers the HTTP port's questions about a whole server. All that it is given must outlast it.
class HostStatus final : public StatusSource {
 public:
  HostStatus(const RoomContext& context, const RoomDirectory& directory,
             const SessionCounters& sessions, const ConnectionLimiter& limiter)
      : context_(context), directory_(directory), sessions_(sessions), limiter_(limiter) {}

  /// These three are thread-safe, and so are the next two.
  void note_stopping() { stopping_ = true; }
  bool stopping() const { return stopping_; }
  /// Returns whether that is news.
  bool note_closing() { return !closing_.exchange(true); }

  bool takes_clients() const override { return !closing_; }
  Health health() const override;
  std::vector<RoomStatus> rooms() const override;
  std::optional<RoomStatus> room(std::string_view name) const override;
  std::string metrics() override;

 private:
  const RoomContext& context_;
  const RoomDirectory& directory_;
  const SessionCounters& sessions_;
  const ConnectionLimiter& limiter_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> closing_ = false;
};

}  // namespace tickwire::detail
