// A frame is a varint length and then one protobuf message.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

inline constexpr unsigned protocol_version = 1;

/// The frame that holds `message`.
std::string frame_of(const google::protobuf::MessageLite& message);

class MalformedFrame : public Error {
 public:
  using Error::Error;
};

/// Replaces `message` with the one in a frame's `body`. Throws MalformedFrame if it is not valid.
void parse_frame(std::string_view body, google::protobuf::MessageLite& message);

/// The same, but first throws if the frame, or what it stands for, is too large for `limit`.
void parse_frame(std::string_view body, google::protobuf::MessageLite& message, MemoryLimit limit);

class FrameTooLong : public Error {
 public:
  using Error::Error;
};

/// Cuts a stream into frames, wherever its reads happened to end.
class FrameReader {
 public:
  /// A longer frame is refused as soon as its length is known.
  explicit FrameReader(std::size_t max_frame_bytes) : max_frame_bytes_(max_frame_bytes) {}

  void set_limit(std::size_t max_frame_bytes) { max_frame_bytes_ = max_frame_bytes; }
  void append(std::string_view bytes);
  /// The body of the next whole frame, valid until `append`. Throws if its length is not valid.
  std::optional<std::string_view> next();
  /// The first byte of the next frame's body, once it has come. It tells a foreign peer early.
  std::optional<unsigned char> first_byte() const;
  /// Whether part of a frame is waiting for the rest.
  bool mid_frame() const { return offset_ < buffer_.size(); }

 private:
  struct Head {
    std::size_t body;
    std::size_t length;
  };
  std::optional<Head> head() const;

  std::size_t max_frame_bytes_;
  std::string buffer_;
  std::size_t offset_ = 0;
};

}  // namespace tickwire::detail
