#pragma once

#include <string_view>

namespace tickwire::v1 {
class ServerMessage;
}

namespace tickwire::detail {

/// Like `parse_frame`, but a tick reuses the memory of the one that `message` holds. Without
/// `with_sections`, a tick's sections are passed over unread.
void parse_server_frame(std::string_view body, bool with_sections, v1::ServerMessage& message);

}  // namespace tickwire::detail
