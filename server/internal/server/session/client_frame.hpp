#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

struct SentValue {
  std::uint32_t type = 0;
  std::string_view bytes;
};

/// A v1::Command that points into its frame. Each player sends one in most ticks, and the generated
/// message would cost more to build than the command does to run.
struct SentCommand {
  std::uint64_t sequence = 0;
  std::optional<SentValue> value;
  bool held = false;
  std::optional<v1::ViewTime> seen;
};

/// What a client sends after its hello, read as protobuf would read it.
class ClientFrame {
 public:
  /// Throws if it is malformed, or holds another hello. The bytes must outlast it.
  explicit ClientFrame(std::string_view bytes);
  ClientFrame(const ClientFrame&) = delete;
  ClientFrame& operator=(const ClientFrame&) = delete;

  const std::optional<SentCommand>& command() const { return command_; }
  /// All but the command.
  const v1::ClientMessage& message() const { return message_; }

 private:
  std::optional<SentCommand> command_;
  v1::ClientMessage message_;
  // The bytes of a command that shared its frame with other fields.
  std::string merged_;
};

}  // namespace tickwire::detail
