// A recording as a feed. Each client has a playback of its own, which it can pause, seek and speed
// up. One that reads slowly is thinned, if there is a limit on lag, or else waited for. It is never
// skipped ahead.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cli/logging.hpp"
#include "inspection/scan_queue.hpp"
#include "inspection/served_roster.hpp"
#include "recording/playback/playback.hpp"
#include "server/session/feed.hpp"
#include "session/mirrored_tick.hpp"

namespace tickwire::detail {

struct ReplayFeedOptions {
  std::string file;
  /// Where each client starts, and how fast.
  std::optional<std::uint64_t> from;
  double speed = 1;
  /// At the end, start again instead of closing.
  bool loop = false;
  /// As RoomLimits::lag.
  Seconds lag{};
};

class ReplayFeed final : public Feed {
 public:
  /// Throws if the file cannot be played from there. `executor` encodes snapshots.
  ReplayFeed(ReplayFeedOptions options, Logger log, Executor executor);

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const ClientFrame& frame) override;
  void release(Session& session) override;
  std::optional<double> pace() const override { return pace_; }
  bool ready() override;
  void tick(TimePoint now) override;
  bool ended() const override { return ended_; }
  void stop() override;
  std::optional<std::string> finish() override;

 private:
  struct Spectator {
    Playback playback;
    double speed;
    Session* session;
    /// Gives another playback like its own.
    std::function<Playback()> open;
    /// As in its hello.
    std::uint32_t sees_as;
    bool inspects;
    bool paused = false;
    std::optional<std::uint64_t> seek;
    /// In ticks.
    double due = 0;
    /// The playback's tick, once it has one.
    std::unique_ptr<MirroredTick> tick;
  };

  /// Gives what opens playbacks of that player's view, or for 0 of the whole file.
  std::function<Playback()> opener_for(std::uint32_t sees_as);
  void inquire(Spectator& spectator, const v1::Inquiry& inquiry);
  static void steer(Spectator& spectator, const v1::PlaybackControl& control);
  static bool has_work(const Spectator& spectator);
  /// Returns the reason to close the session with, if the playback has finished.
  std::optional<std::string> serve(Spectator& spectator);
  bool step(Spectator& spectator);
  void send(Spectator& spectator, bool moved, bool jumped);
  void flush(Spectator& spectator);
  static void pause_at_end(Spectator& spectator, const std::string& reason);
  void log_damage(Playback& playback);

  ReplayFeedOptions options_;
  Logger log_;
  Executor executor_;
  std::optional<Seconds> lag_limit_;
  double pace_ = 0;
  TimePoint now_;
  std::map<Session*, Spectator> spectators_;
  ScanQueue scans_;
  ServedRoster roster_{options_.file, log_};
  TickWriter writer_;
  std::set<std::string> damage_;
  bool ended_ = false;
};

}  // namespace tickwire::detail
