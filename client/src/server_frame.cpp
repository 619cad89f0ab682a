#include "server_frame.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "framing.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

bool parse_tick_frame(std::string_view body, bool with_sections, v1::ServerMessage& message) {
  using google::protobuf::internal::WireFormatLite;
  const auto tag_of = [](int field) {
    return WireFormatLite::MakeTag(field, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
  };
  google::protobuf::io::CodedInputStream input{reinterpret_cast<const std::uint8_t*>(body.data()),
                                               static_cast<int>(body.size())};
  const auto position = [&] { return static_cast<std::size_t>(input.CurrentPosition()); };
  std::uint64_t length = 0;
  if (input.ReadTag() != tag_of(v1::ServerMessage::kTickFieldNumber) ||
      !input.ReadVarint64(&length) || length != body.size() - position()) {
    return false;
  }
  std::string_view fields = body.substr(position());
  std::string kept;
  if (!with_sections) {
    for (std::size_t start = position(); start < body.size(); start = position()) {
      const std::uint32_t tag = input.ReadTag();
      if (!WireFormatLite::SkipField(&input, tag)) return false;
      if (tag != tag_of(v1::Tick::kSectionsFieldNumber))
        kept += body.substr(start, position() - start);
    }
    fields = kept;
  }
  return message.mutable_tick()->ParseFromArray(fields.data(), static_cast<int>(fields.size()));
}

}  // namespace

// Parsing the whole message would free the last tick's tree and allocate it again, since the tick
// is in a oneof. The pong of each heartbeat still frees it, so a large tick's memory is not kept.
void parse_server_frame(std::string_view body, bool with_sections, v1::ServerMessage& message) {
  if (!parse_tick_frame(body, with_sections, message)) parse_frame(body, message);
}

}  // namespace tickwire::detail
