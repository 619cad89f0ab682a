#pragma once

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v6.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::detail {

/// The proxies whose word for a client's address is believed.
class TrustedProxies {
 public:
  using Ip = boost::asio::ip::address;

  /// Each is an IP address, or a network such as 10.0.0.0/8. Throws if one is malformed.
  explicit TrustedProxies(const std::vector<std::string>& networks);

  bool empty() const { return networks_.empty(); }
  bool contains(const Ip& address) const;
  /// Each proxy adds to the end of an X-Forwarded-For, so the client is the last that is not
  /// trusted, and what stands before it is its own word. Nothing if that one is no address.
  std::optional<Ip> client_in(std::string_view forwarded_for) const;

 private:
  // Those of IPv4 are mapped, as a socket that takes both versions shows them.
  std::vector<boost::asio::ip::network_v6> networks_;
};

}  // namespace tickwire::detail
