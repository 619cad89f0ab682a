// What the two source files that use nats.c share.
#pragma once

#include <nats/nats.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "platform/c_owned.hpp"
#include "relay/nats_url.hpp"

namespace tickwire::detail {

/// How long NATS has to answer, in the milliseconds that nats.c counts in.
inline constexpr std::int64_t nats_answer_ms = 5000;

using OwnedNatsConnection = COwned<natsConnection, natsConnection_Destroy>;

/// Why this thread's last call failed.
inline std::string last_nats_error(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* found = nats_GetLastError(&last);
  std::string_view text = found != nullptr && last == status ? found : "";
  // nats.c begins its text with the place in its own source.
  if (const std::size_t end = text.find("): "); text.starts_with('(') && end != text.npos) {
    text.remove_prefix(end + 3);
  }
  return std::string(text.empty() ? natsStatus_GetText(status) : text);
}

/// Connects to one of the servers, or throws, within a few seconds for each.
OwnedNatsConnection dial_nats(const NatsUrl& url);

}  // namespace tickwire::detail
