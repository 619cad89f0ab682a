// Carries the streams of any number of rooms to NATS, on one thread and one connection.
//
// Rooms only ever add to a queue, which has a cap. Whatever does not fit, or is waiting when the
// connection fails, is dropped: that room is then out of step until its next keyframe.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "cli/logging.hpp"
#include "relay/nats_client.hpp"
#include "relay/relay_format.hpp"
#include "replication/send/snapshot.hpp"

namespace tickwire::detail {

/// One run of one room.
struct Publication {
  RoomSubjects subjects;
  std::uint64_t run = 0;
  std::int64_t start_time = 0;
  /// The frame that begins each keyframe.
  std::string welcome;
  std::uint32_t version = 1;

  /// The publisher's own. It is in step while its era is the publisher's.
  std::uint64_t era = 0;
  std::uint64_t messages = 0;
};

/// Thread-safe, and no call but the destructor waits for NATS.
class Publisher {
 public:
  using Shared = std::shared_ptr<Publication>;

  /// The cap on waiting deltas, and again on waiting keyframes. One more of any size fits under it.
  static constexpr std::size_t queue_bytes = std::size_t{32} << 20U;

  /// `stream_bytes` is as RoomOptions::publish_limit.
  Publisher(NatsUrl url, Logger log, std::size_t stream_bytes = 0);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  /// Gives what is waiting a few seconds to go out.
  ~Publisher();

  /// Whether its next delta would follow what has been published.
  bool in_step(const Publication& room) const;
  /// Whether a keyframe is worth making now.
  bool takes_keyframe() const;

  void add_delta(const Shared& room, std::string frames);
  void add_keyframe(const Shared& room, FrozenSnapshot snapshot);
  /// The last state and the Close, which are kept through failures.
  void add_end(const Shared& room, std::optional<FrozenSnapshot> snapshot, std::string close);

 private:
  struct Item {
    Shared room;
    std::optional<FrozenSnapshot> keyframe;
    std::string frames;
    bool is_end = false;
  };
  class Sender;

  std::size_t& load_of(const Item& item) { return item.keyframe ? keyframe_load_ : delta_load_; }
  static std::size_t weight_of(const Item& item);
  bool try_queue(Item& item);
  void run();
  /// Waits for items, and returns none once it is time to stop.
  std::deque<Item> take_batch();
  /// Returns whether to try again.
  bool recover(std::deque<Item>& batch, std::chrono::milliseconds pause);

  NatsUrl url_;
  Logger log_;
  std::size_t stream_bytes_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> queue_;
  // Both include the batch that is being sent.
  std::size_t delta_load_ = 0;
  std::size_t keyframe_load_ = 0;
  // Counts the failures, from 1.
  std::uint64_t era_ = 1;
  bool failing_ = false;
  std::uint64_t unreported_drops_ = 0;
  std::optional<NatsClient::Clock::time_point> stop_by_;
  std::thread thread_;
};

/// The publishers that a server's rooms share, one for each URL. Thread-safe.
class Publishers {
 public:
  explicit Publishers(Logger log) : log_(std::move(log)) {}

  /// Throws OptionError if the URL is malformed, if the limit is too low, or if NATS is not built.
  /// The first room of a URL decides `stream_bytes`.
  std::shared_ptr<Publisher> at(const std::string& url, std::size_t stream_bytes);

 private:
  Logger log_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Publisher>> by_url_;
};

}  // namespace tickwire::detail
