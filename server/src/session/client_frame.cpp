#include "server/session/client_frame.hpp"

#include <bit>
#include <string>

#include "replication/codec/framing.hpp"
#include "schema/wire/field_reader.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

template <class Message>
Message& present(std::optional<Message>& message) {
  return message ? *message : message.emplace();
}

void merge_value(std::string_view bytes, SentValue& value) {
  while (!bytes.empty()) {
    const FieldToken field = take_field(bytes);
    if (field.is(v1::Value::kTypeFieldNumber, TokenType::varint)) {
      value.type = static_cast<std::uint32_t>(field.value);
    } else if (field.is(v1::Value::kValueFieldNumber, TokenType::bytes)) {
      value.bytes = field.payload();
    }
  }
}

void merge_seen(std::string_view bytes, v1::ViewTime& seen) {
  while (!bytes.empty()) {
    const FieldToken field = take_field(bytes);
    const auto narrow = static_cast<std::uint32_t>(field.value);
    if (field.is(v1::ViewTime::kTickFieldNumber, TokenType::varint)) seen.set_tick(field.value);
    if (field.is(v1::ViewTime::kStrideFieldNumber, TokenType::varint)) seen.set_stride(narrow);
    if (field.is(v1::ViewTime::kLaterFieldNumber, TokenType::varint)) seen.set_later(narrow);
    if (field.is(v1::ViewTime::kBehindFieldNumber, TokenType::fixed32)) {
      seen.set_behind(std::bit_cast<float>(narrow));
    }
  }
}

void merge_command(std::string_view bytes, SentCommand& command) {
  while (!bytes.empty()) {
    const FieldToken field = take_field(bytes);
    if (field.is(v1::Command::kSequenceFieldNumber, TokenType::varint)) {
      command.sequence = field.value;
    } else if (field.is(v1::Command::kValueFieldNumber, TokenType::bytes)) {
      merge_value(field.payload(), present(command.value));
    } else if (field.is(v1::Command::kHeldFieldNumber, TokenType::varint)) {
      command.held = field.value != 0;
    } else if (field.is(v1::Command::kSeenFieldNumber, TokenType::bytes)) {
      merge_seen(field.payload(), present(command.seen));
    }
  }
}

}  // namespace

ClientFrame::ClientFrame(std::string_view bytes) {
  bool has_hello = false;
  bool has_others = false;
  try {
    for (std::string_view rest = bytes; !rest.empty() && !has_hello;) {
      const FieldToken field = take_field(rest);
      if (field.is(v1::ClientMessage::kCommandFieldNumber, TokenType::bytes)) {
        merge_command(field.payload(), present(command_));
      } else if (field.is(v1::ClientMessage::kConfirmedFieldNumber, TokenType::varint)) {
        message_.set_confirmed(field.value);
      } else {
        has_hello = field.is(v1::ClientMessage::kHelloFieldNumber, TokenType::bytes);
        has_others = true;
      }
    }
  } catch (const Error&) {
    // Not left to the parser, which is more lenient and could come upon a hello further on.
    throw Error("a frame of " + std::to_string(bytes.size()) +
                " bytes is not a valid tickwire.v1.ClientMessage");
  }
  // It is never parsed: only a hello has lists, which cost far more than their bytes suggest.
  if (has_hello) throw Error("the client said hello twice");
  if (!has_others) return;
  parse_frame(bytes, message_);
  command_.reset();
  if (!message_.has_command()) return;
  merged_ = message_.command().SerializeAsString();
  message_.clear_command();
  merge_command(merged_, command_.emplace());
}

}  // namespace tickwire::detail
