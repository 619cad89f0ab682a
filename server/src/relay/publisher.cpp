#include "relay/publisher.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

#include "game/settings.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/relay.pb.h"

namespace tickwire::detail {
namespace {

// Small enough for a relay to hold a whole pull of them.
constexpr std::size_t largest_published_bytes = std::size_t{256} << 10U;
// A RelayMessage without its frames takes less.
constexpr std::size_t relay_envelope_bytes = 64;
// NATS must confirm this much before it gets more.
constexpr std::size_t unconfirmed_bytes = std::size_t{1} << 20U;
// What an item costs in the queue besides its bytes.
constexpr std::size_t queued_item_bytes = 256;

constexpr std::chrono::milliseconds first_publishing_pause{100};
constexpr std::chrono::milliseconds longest_publishing_pause{1000};
constexpr std::chrono::seconds last_publishing_time{3};
constexpr std::chrono::seconds drop_report_interval{10};

}  // namespace

// Cuts items into messages on one connection. Each call throws if that fails.
class Publisher::Sender {
 public:
  Sender(const NatsUrl& url, std::size_t stream_bytes, spdlog::logger& log)
      : connection_(connect_nats(url)) {
    if (const auto remark = connection_->prepare_stream(stream_bytes)) {
      log.warn("{}: {}", url.name(), *remark);
    }
    const std::size_t limit = connection_->look_at_stream().message_bytes;
    if (limit < 2 * relay_envelope_bytes) {
      throw Error("it takes messages of only " + std::to_string(limit) + " bytes");
    }
    piece_bytes_ = std::min(limit, largest_published_bytes) - relay_envelope_bytes;
  }

  /// Returns once NATS has stored them all.
  void send(const std::deque<Item>& batch) {
    for (const Item& item : batch) {
      if (item.keyframe) {
        begin(*item.room, v1::RelayMessage::BEGINS_KEYFRAME);
        add(item.room->welcome);
        item.keyframe->encode([this](const std::string& frame) { add(frame); });
      }
      if (item.frames.empty()) continue;
      begin(*item.room,
            item.is_end ? v1::RelayMessage::BEGINS_END : v1::RelayMessage::BEGINS_UNSPECIFIED);
      add(item.frames);
    }
    publish(true);
  }

 private:
  void begin(Publication& room, v1::RelayMessage::Begins begins) {
    publish(false);
    room_ = &room;
    message_.set_begins(begins);
  }

  void add(std::string_view frames) {
    while (!frames.empty()) {
      if (message_.frames().size() == piece_bytes_) publish(false);
      const std::string_view piece = frames.substr(0, piece_bytes_ - message_.frames().size());
      message_.mutable_frames()->append(piece);
      frames.remove_prefix(piece.size());
    }
  }

  void publish(bool last) {
    if (message_.frames().empty()) return;
    const bool key = message_.begins() == v1::RelayMessage::BEGINS_KEYFRAME;
    message_.set_version(room_->version);
    message_.set_run(room_->run);
    message_.set_number(++room_->messages);
    if (key) message_.set_start_time(room_->start_time);
    payload_.clear();
    put_message(payload_, message_);
    message_.Clear();
    unconfirmed_ += payload_.size();
    const bool confirm = last || unconfirmed_ >= unconfirmed_bytes;
    if (confirm) unconfirmed_ = 0;
    connection_->publish(key ? room_->subjects.key : room_->subjects.more, payload_, confirm);
  }

  std::unique_ptr<NatsClient> connection_;
  std::size_t piece_bytes_ = 0;
  Publication* room_ = nullptr;
  v1::RelayMessage message_;
  std::string payload_;
  std::size_t unconfirmed_ = 0;
};

Publisher::Publisher(NatsUrl url, Logger log, std::size_t stream_bytes)
    : url_(std::move(url)),
      log_(std::move(log)),
      stream_bytes_(stream_bytes),
      thread_([this] { run(); }) {}

Publisher::~Publisher() {
  {
    const std::scoped_lock lock{mutex_};
    stop_by_ = NatsClient::Clock::now() + last_publishing_time;
  }
  changed_.notify_one();
  thread_.join();
  if (!queue_.empty()) log_->warn("{}: a room's end was not published", url_.name());
}

bool Publisher::in_step(const Publication& room) const {
  const std::scoped_lock lock{mutex_};
  return room.era == era_;
}

bool Publisher::takes_keyframe() const {
  const std::scoped_lock lock{mutex_};
  return !failing_ && keyframe_load_ < queue_bytes && delta_load_ < queue_bytes / 2;
}

std::size_t Publisher::weight_of(const Item& item) {
  return queued_item_bytes + item.frames.size() +
         (item.keyframe || item.is_end ? item.room->welcome.size() : 0) +
         (item.keyframe ? item.keyframe->weight() : 0);
}

bool Publisher::try_queue(Item& item) {
  if (load_of(item) >= queue_bytes) {
    ++unreported_drops_;
    return false;
  }
  load_of(item) += weight_of(item);
  queue_.push_back(std::move(item));
  changed_.notify_one();
  return true;
}

void Publisher::add_delta(const Shared& room, std::string frames) {
  Item item{.room = room, .frames = std::move(frames)};
  const std::scoped_lock lock{mutex_};
  if (room->era != era_ || !try_queue(item)) room->era = 0;
}

void Publisher::add_keyframe(const Shared& room, FrozenSnapshot snapshot) {
  Item item{.room = room, .keyframe = std::move(snapshot)};
  const std::scoped_lock lock{mutex_};
  if (!failing_ && try_queue(item)) room->era = era_;
}

void Publisher::add_end(const Shared& room, std::optional<FrozenSnapshot> snapshot,
                        std::string close) {
  Item bare{.room = room, .frames = close, .is_end = true};
  Item whole{room, std::move(snapshot), std::move(close), true};
  const std::scoped_lock lock{mutex_};
  if (!try_queue(whole)) try_queue(bare);
}

void Publisher::run() {
  std::optional<Sender> sender;
  std::string failure;
  std::chrono::milliseconds pause = first_publishing_pause;
  NatsClient::Clock::time_point next_report;
  for (;;) {
    std::deque<Item> batch;
    try {
      if (!sender) {
        sender.emplace(url_, stream_bytes_, *log_);
        const std::scoped_lock lock{mutex_};
        failing_ = false;
      }
      batch = take_batch();
      if (batch.empty()) return;
      sender->send(batch);
    } catch (const std::exception& error) {
      sender.reset();
      if (std::exchange(failure, error.what()) != error.what()) {
        log_->warn("{}: {}; rooms go on unpublished until it is back", url_.name(), failure);
      }
      if (!recover(batch, pause)) return;
      pause = std::min(2 * pause, longest_publishing_pause);
      continue;
    }
    if (!std::exchange(failure, {}).empty()) log_->info("{}: publishing again", url_.name());
    pause = first_publishing_pause;

    std::unique_lock lock{mutex_};
    for (const Item& item : batch) load_of(item) -= weight_of(item);
    if (unreported_drops_ == 0 || NatsClient::Clock::now() < next_report) continue;
    unreported_drops_ = 0;
    lock.unlock();
    next_report = NatsClient::Clock::now() + drop_report_interval;
    log_->warn("{}: it is too slow for the rooms, so relays skip ticks", url_.name());
  }
}

std::deque<Publisher::Item> Publisher::take_batch() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return !queue_.empty() || stop_by_; });
  std::deque<Item> batch;
  if (stop_by_ && NatsClient::Clock::now() >= *stop_by_) return batch;
  for (std::size_t weight = 0; weight < unconfirmed_bytes && !queue_.empty(); queue_.pop_front()) {
    weight += weight_of(batch.emplace_back(std::move(queue_.front())));
  }
  return batch;
}

bool Publisher::recover(std::deque<Item>& batch, std::chrono::milliseconds pause) {
  std::unique_lock lock{mutex_};
  ++era_;
  failing_ = true;
  unreported_drops_ = delta_load_ = keyframe_load_ = 0;
  std::deque<Item> waiting = std::exchange(queue_, {});
  for (std::deque<Item>* items : {&batch, &waiting}) {
    for (Item& item : *items) {
      if (!item.is_end) continue;
      load_of(item) += weight_of(item);
      queue_.push_back(std::move(item));
    }
  }
  // No room should wait for the lock while this much is freed.
  lock.unlock();
  batch.clear();
  waiting.clear();
  lock.lock();
  return !changed_.wait_for(lock, pause, [this] {
    return stop_by_ && (queue_.empty() || NatsClient::Clock::now() >= *stop_by_);
  });
}

std::shared_ptr<Publisher> Publishers::at(const std::string& url, std::size_t stream_bytes) {
  if (!nats_is_built()) throw OptionError(nats_is_missing);
  if (stream_bytes != 0 && std::cmp_less(stream_bytes, smallest_relay_stream_bytes)) {
    throw OptionError("the limit of what is published must be 1 MiB or more");
  }
  NatsUrl parsed = NatsUrl::parse(url);
  const std::scoped_lock lock{mutex_};
  std::shared_ptr<Publisher>& publisher = by_url_[url];
  if (!publisher) {
    log_->info("publishing to {}", parsed.name());
    publisher = std::make_shared<Publisher>(std::move(parsed), log_, stream_bytes);
  }
  return publisher;
}

}  // namespace tickwire::detail
