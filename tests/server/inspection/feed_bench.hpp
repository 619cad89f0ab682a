// A feed and its clients without sockets, on a clock that the test moves.
#pragma once

#include <gmock/gmock.h>

#include <list>
#include <map>

#include "replay/replay_feed.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "support/stream_reader.hpp"
#include "tickwire/v1/inspection.pb.h"

namespace tickwire::test {

inline v1::Hello debugger_hello(std::uint32_t see_as = 0) {
  v1::Hello hello;
  hello.set_version(1);
  hello.set_inspects(true);
  hello.set_see_as(see_as);
  return hello;
}

inline v1::Hello hello_of_player(const std::string& name) {
  v1::Hello hello;
  hello.set_version(1);
  hello.set_role(v1::ROLE_PLAYER);
  hello.set_name(name);
  return hello;
}

class FeedBench {
 public:
  class Guest final : public StreamReader {
   public:
    /// All that it was sent of one tick.
    struct Shown {
      std::string state;
      EntityId me;
      std::vector<std::string> events;

      friend bool operator==(const Shown&, const Shown&) = default;
    };

    Guest(FeedBench& bench, const v1::Hello& hello, detail::Peer peer)
        : bench_(bench),
          session_(bench.admission_, std::move(peer), bench.now_, bench.feed_.get()) {
      v1::ClientMessage message;
      *message.mutable_hello() = hello;
      send(message);
    }

    void send(const v1::ClientMessage& message) {
      session_.receive(detail::frame_of(message), bench_.now_);
      catch_up();
    }

    /// Lets the feed go on until the finding has come.
    v1::Finding ask(const v1::Inquiry& inquiry) {
      const std::size_t before = findings().size();
      v1::ClientMessage message;
      message.set_inquiry(inquiry.SerializeAsString());
      send(message);
      while (findings().size() == before && !last_word() && bench_.tick()) {
      }
      v1::Finding finding;
      detail::parse_frame(findings().at(before), finding);
      return finding;
    }

    void catch_up() {
      for (int seen = ticks(); read_message();) {
        if (std::exchange(seen, ticks()) != ticks()) note_tick();
      }
    }

    /// A thinned delta gives the ticks before its own only their events.
    std::map<std::uint64_t, Shown> shown;

   private:
    bool fetch(detail::FrameReader& frames) override {
      const std::string bytes = session_.queue().take();
      frames.append(bytes);
      return !bytes.empty();
    }

    void note_tick() {
      const detail::ChangeLog& log = mirror().changes();
      EXPECT_EQ(log.desync, std::nullopt);
      me_ = log.me.value_or(me_);
      shown[tick()] = {state(), me_};
      for (const auto& [type, value, age] : log.events) {
        detail::append_value_json(mirror().state().schema(), type, value,
                                  shown[tick() - age].events.emplace_back());
      }
    }

    FeedBench& bench_;
    detail::Session session_;
    EntityId me_;
  };

  FeedBench(const Simulation& game, const RoomOptions& options)
      : feed_(detail::LiveRoom::open(game, options, log_, at_once)) {}
  explicit FeedBench(const std::string& recording)
      : feed_(std::make_unique<detail::ReplayFeed>(
            detail::ReplayFeedOptions{.file = recording, .speed = 1000}, log_, at_once)) {}

  detail::Feed& feed() { return *feed_; }
  Guest& admit(const v1::Hello& hello, detail::Peer peer = {}) {
    return guests_.emplace_back(*this, hello, std::move(peer));
  }

  /// Returns false if the feed is held or has ended.
  bool tick() {
    if (feed_->ended() || !feed_->ready()) return false;
    feed_->tick(now_ += std::chrono::milliseconds(16));
    for (Guest& guest : guests_) guest.catch_up();
    return true;
  }

 private:
  static void at_once(const std::function<void()>& job) { job(); }

  detail::Logger log_ = detail::make_logger("error");
  detail::AdmissionControl admission_{{}, log_};
  detail::TimePoint now_;
  std::unique_ptr<detail::Feed> feed_;
  std::list<Guest> guests_;
};

}  // namespace tickwire::test
