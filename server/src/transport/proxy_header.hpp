// The PROXY protocol, versions 1 and 2, by which a proxy names its client before the client's
// bytes.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <cstddef>
#include <optional>
#include <string_view>

namespace tickwire::detail {

struct ProxyHeader {
  /// A longer one is refused. The protocol asks that it fit in one packet.
  static constexpr std::size_t most_bytes = 2048;

  /// Reads the first bytes of a connection. Nothing if it takes more of them to tell. Throws if
  /// they begin a header that is malformed.
  static std::optional<ProxyHeader> read(std::string_view bytes);

  /// 0 if the connection has no header.
  std::size_t size = 0;
  /// Nothing if the proxy speaks for itself, as in a check of health.
  std::optional<boost::asio::ip::tcp::endpoint> client;
};

}  // namespace tickwire::detail
