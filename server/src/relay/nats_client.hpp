// One connection to NATS JetStream, behind a header that is free of nats.c.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "relay/nats_url.hpp"

namespace tickwire::detail {

bool nats_is_built();

inline constexpr const char* nats_is_missing =
    "this program was built without NATS; install nats.c (libnats-dev), and build it with the "
    "CMake option TICKWIRE_NATS on";

/// Every call may block for seconds, and throws Error if it fails. A connection does not reconnect:
/// after a failure, make a new one. One thread at a time uses it.
class NatsClient {
 public:
  using Clock = std::chrono::steady_clock;

  struct StreamFigures {
    /// The lower of the server's and the stream's.
    std::size_t message_bytes = 0;
    /// How long the stream keeps a message. Zero is for ever.
    std::chrono::nanoseconds age{};
    /// Set if the stream drops messages before that, to stay within this many bytes.
    std::optional<std::int64_t> full_at_bytes;
    /// From its oldest message to its newest.
    std::chrono::nanoseconds span{};
  };
  struct Reading {
    /// May have wildcards.
    std::string subject;
    std::uint64_t first_sequence = 1;
    bool with_payloads = true;
    /// For how long `next` may go uncalled.
    std::chrono::nanoseconds longest_pause{};
  };
  struct Stored {
    std::string payload;
    std::uint64_t sequence = 0;
    /// On this machine's clock, whatever NATS's says, and never earlier than it really was.
    Clock::time_point stored_at;
    /// No further message of this reading was in the stream when this one was sent.
    bool last = false;
  };

  virtual ~NatsClient() = default;

  /// Makes the stream of all rooms, if there is none. `bytes` is as RoomOptions::publish_limit.
  /// Returns a remark if the stream keeps another amount than was wanted.
  virtual std::optional<std::string> prepare_stream(std::size_t bytes) = 0;
  virtual StreamFigures look_at_stream() = 0;
  /// With `confirm`, it waits until this message is stored, and so until all earlier ones are.
  virtual void publish(const std::string& subject, std::string_view payload, bool confirm) = 0;
  /// Replaces the last reading. Returns whether the stream already has a message for it.
  virtual bool begin_reading(const Reading& reading) = 0;
  /// Nothing if no message has come within a tenth of a second.
  virtual std::optional<Stored> next() = 0;
};

std::unique_ptr<NatsClient> connect_nats(const NatsUrl& url);

}  // namespace tickwire::detail
