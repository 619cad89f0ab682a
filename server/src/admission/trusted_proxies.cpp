#include "admission/trusted_proxies.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "game/settings.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

namespace ip = boost::asio::ip;

ip::address_v6 as_v6(const ip::address& address) {
  if (address.is_v4()) return ip::make_address_v6(ip::v4_mapped, address.to_v4());
  return ip::address_v6(address.to_v6().to_bytes());
}

ip::network_v6 read_network(const std::string& given) {
  const std::string text = boost::trim_copy(given);
  const std::size_t slash = text.find('/');
  boost::system::error_code error;
  const ip::address address = ip::make_address(text.substr(0, slash), error);
  const unsigned all_bits = address.is_v4() ? 32 : 128;
  const std::string digits =
      slash == std::string::npos ? std::to_string(all_bits) : text.substr(slash + 1);
  unsigned bits = all_bits + 1;
  const char* const end = digits.data() + digits.size();
  if (error || std::from_chars(digits.data(), end, bits).ptr != end || bits > all_bits) {
    throw OptionError(quote(given) +
                      " is not a proxy's address; write one such as 127.0.0.1 or 10.0.0.0/8");
  }
  return ip::network_v6(as_v6(address), static_cast<unsigned short>(128 - all_bits + bits))
      .canonical();
}

// Some proxies add the port, as in 192.0.2.1:4711 and [2001:db8::1]:4711.
std::optional<ip::address> read_hop(std::string hop) {
  if (hop.starts_with('[')) {
    hop = hop.substr(1, hop.find(']') - 1);
  } else if (std::ranges::count(hop, ':') == 1) {
    hop.erase(hop.find(':'));
  }
  boost::system::error_code error;
  const ip::address address = ip::make_address(hop, error);
  return error ? std::nullopt : std::optional(address);
}

}  // namespace

TrustedProxies::TrustedProxies(const std::vector<std::string>& networks) {
  for (const std::string& network : networks) networks_.push_back(read_network(network));
}

bool TrustedProxies::contains(const Ip& address) const {
  return std::ranges::any_of(networks_, [&](const ip::network_v6& network) {
    return ip::network_v6(as_v6(address), network.prefix_length()).canonical() == network;
  });
}

std::optional<TrustedProxies::Ip> TrustedProxies::client_in(std::string_view forwarded_for) const {
  std::vector<std::string> hops;
  boost::split(hops, forwarded_for, [](char letter) { return letter == ','; });
  std::optional<Ip> client;
  for (; !hops.empty(); hops.pop_back()) {
    boost::trim(hops.back());
    if (hops.back().empty()) continue;
    client = read_hop(hops.back());
    if (!client || !contains(*client)) break;
  }
  return client;
}

}  // namespace tickwire::detail
