#include "replication/codec/framing.hpp"

#include <google/protobuf/message_lite.h>

#include "schema/wire/field_reader.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

std::string frame_of(const google::protobuf::MessageLite& message) {
  std::string frame;
  put_varint(frame, message.ByteSizeLong());
  put_message(frame, message);
  return frame;
}

void parse_frame(std::string_view body, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(body.data(), static_cast<int>(body.size()))) {
    throw MalformedFrame("a frame of " + std::to_string(body.size()) + " bytes is not a valid " +
                         std::string(message.GetTypeName()));
  }
}

void parse_frame(std::string_view body, google::protobuf::MessageLite& message, MemoryLimit limit) {
  limit.require(body.size() <= limit.frame_bytes(), "a frame");
  limit.require_parsable(body, message);
  parse_frame(body, message);
}

void FrameReader::append(std::string_view bytes) {
  buffer_.erase(0, offset_);
  offset_ = 0;
  buffer_ += bytes;
}

std::optional<FrameReader::Head> FrameReader::head() const {
  constexpr std::size_t longest = 10;
  std::string_view rest = std::string_view(buffer_).substr(offset_);
  const std::optional<std::uint64_t> length = try_take_varint(rest);
  if (!length) {
    if (rest.size() >= longest) throw Error("a frame does not begin with a length");
    return std::nullopt;
  }
  if (*length > max_frame_bytes_) {
    throw FrameTooLong("a frame of " + std::to_string(*length) + " bytes is over the limit of " +
                       std::to_string(max_frame_bytes_));
  }
  return Head{buffer_.size() - rest.size(), static_cast<std::size_t>(*length)};
}

std::optional<std::string_view> FrameReader::next() {
  if (!mid_frame()) return std::nullopt;
  const auto found = head();
  if (!found || buffer_.size() - found->body < found->length) return std::nullopt;
  offset_ = found->body + found->length;
  return std::string_view(buffer_).substr(found->body, found->length);
}

std::optional<unsigned char> FrameReader::first_byte() const {
  const auto found = head();
  if (found && found->length == 0) return 0;
  if (!found || found->body == buffer_.size()) return std::nullopt;
  return static_cast<unsigned char>(buffer_[found->body]);
}

}  // namespace tickwire::detail
