// Keeps other sites' pages, in the browser of someone who can reach the server, away from it.
//
// A page can open a WebSocket to any address, and the browser only tells whose page it is: the
// Origin. A page can also point its own name at the server's address (DNS rebinding), and then only
// the Host gives it away. An IP address or localhost cannot be pointed anywhere, so those are safe
// as a Host, whatever address the server listens on.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// A host's name as it is compared: in lower case, without a port. Throws if it is malformed.
std::string canonical_host(std::string_view text);
/// An origin as browsers send it: in lower case, without a default port. Throws if it is malformed.
std::string canonical_origin(std::string_view text);

class WebGuard {
 public:
  /// Throws if an allowed host or origin is malformed.
  explicit WebGuard(const ServerOptions& options);

  /// Why a request with these headers is refused, if it is. Programs send no Origin.
  std::optional<std::string> refusal(std::string_view host,
                                     std::optional<std::string_view> origin) const;

 private:
  bool allows_host(std::string_view host) const;
  bool allows_origin(std::string_view origin, std::string_view host) const;

  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
};

}  // namespace tickwire::detail
