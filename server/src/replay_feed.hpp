// A recording as a feed. Each client has a playback of its own, which it can pause, seek and speed
// up. One that reads slowly is waited for, so it is never skipped ahead.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "feed.hpp"
#include "logging.hpp"
#include "playback.hpp"
#include "seat.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::detail {

struct ReplayFeedOptions {
  std::string file;
  /// Where each client starts, and how fast.
  std::optional<std::uint64_t> from;
  double speed = 1;
  /// At the end, start again instead of closing.
  bool loop = false;
};

class ReplayFeed final : public Feed {
 public:
  /// Throws if the file cannot be played from there. `executor` encodes snapshots.
  ReplayFeed(ReplayFeedOptions options, Logger log, Executor executor);

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const v1::ClientMessage& message) override;
  void release(Session& session) override;
  std::optional<double> pace() const override { return pace_; }
  bool ready() override;
  void tick() override;
  bool ended() const override { return ended_; }
  void stop() override;
  std::optional<std::string> finish() override;

 private:
  struct Watcher {
    Playback playback;
    double speed;
    Seat seat;
    bool paused = false;
    std::optional<std::uint64_t> seek;
    /// In ticks.
    double due = 0;
  };
  struct Ending {
    CloseCode code;
    std::string reason;
  };

  static void steer(Watcher& watcher, const v1::PlaybackControl& control);
  static bool has_work(const Watcher& watcher);
  /// Says how to close the session, if that is next.
  std::optional<Ending> serve(Watcher& watcher);
  bool step(Watcher& watcher);
  void send(Watcher& watcher, bool moved, bool jumped);
  void log_damage(Playback& playback);

  ReplayFeedOptions options_;
  Logger log_;
  Executor executor_;
  double pace_ = 0;
  std::map<Session*, Watcher> watchers_;
  TickWriter writer_;
  std::set<std::string> damage_;
  bool ended_ = false;
};

}  // namespace tickwire::detail
