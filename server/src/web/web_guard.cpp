#include "web/web_guard.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "cli/printable.hpp"
#include "net/address.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* host_advice =
    "A proxy must pass on the browser's Host, with its port (in nginx, proxy_set_header Host "
    "$http_host).";

std::string in_lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string quoted_header(std::string_view text) {
  constexpr std::size_t longest = 200;
  return '"' + printable(text.substr(0, longest)) + '"';
}

// Reads `host` or `host:port`, and nothing more.
std::optional<Address> read_authority(std::string_view text, bool secure = false) {
  if (text.find('/') != std::string_view::npos) return std::nullopt;
  try {
    return Address::parse((secure ? "wss://" : "ws://") + in_lower_case(text));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> read_host(std::string_view text) {
  std::optional<Address> address = read_authority(text);
  if (!address) return std::nullopt;
  if (address->host.ends_with('.')) address->host.pop_back();
  return address->host;
}

std::optional<std::string> read_origin(std::string_view text) {
  const std::size_t end = text.find("://");
  if (end == 0 || end == std::string_view::npos) return std::nullopt;
  const std::string scheme = in_lower_case(text.substr(0, end));
  text.remove_prefix(end + 3);
  if (text.ends_with('/')) text.remove_suffix(1);
  const bool secure = scheme == "https";
  const std::optional<Address> address = read_authority(text, secure);
  if (!address) return std::nullopt;
  std::string authority = address->authority();
  if (address->port == (secure ? 443 : 80)) authority.erase(authority.rfind(':'));
  return scheme + "://" + authority;
}

bool is_ip_address(const std::string& host) {
  in6_addr bytes{};
  return inet_pton(AF_INET, host.c_str(), &bytes) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &bytes) == 1;
}

bool is_listed(const std::vector<std::string>& list, const std::optional<std::string>& name) {
  return std::ranges::any_of(list,
                             [&](const std::string& each) { return each == "*" || each == name; });
}

}  // namespace

std::string canonical_host(std::string_view text) {
  if (text == "*") return "*";
  if (auto host = read_host(text)) return *host;
  throw Error(quoted_header(text) + " is not a host; write a name such as game.example.com, or *");
}

std::string canonical_origin(std::string_view text) {
  if (text == "*") return "*";
  if (auto origin = read_origin(text)) return *origin;
  throw Error(quoted_header(text) +
              " is not an origin; write one such as http://localhost:5173, with no path, or *");
}

WebGuard::WebGuard(const ServerOptions& options)
    : hosts_{"localhost", in_lower_case(Address::parse_listener(options.http).host)} {
  for (const std::string& host : options.allowed_hosts) hosts_.push_back(canonical_host(host));
  for (const std::string& each : options.allowed_origins)
    origins_.push_back(canonical_origin(each));
}

std::optional<std::string> WebGuard::refusal(std::string_view host,
                                             std::optional<std::string_view> origin) const {
  if (!allows_host(host)) {
    return "the Host " + quoted_header(host) +
           " is not a name of this server; use its IP address, or start it with --allow-host. " +
           host_advice;
  }
  if (origin && !allows_origin(*origin, host)) {
    return "the Origin " + quoted_header(*origin) + " is another site than the Host " +
           quoted_header(host) + ". " + host_advice +
           " To let another site's pages in, start the server with --allow-origin";
  }
  return std::nullopt;
}

bool WebGuard::allows_host(std::string_view host) const {
  const std::optional<std::string> name = read_host(host);
  return is_listed(hosts_, name) || (name && is_ip_address(*name));
}

// Behind a proxy that ends TLS, the server's own pages have an https origin.
bool WebGuard::allows_origin(std::string_view origin, std::string_view host) const {
  const std::optional<std::string> site = read_origin(origin);
  return is_listed(origins_, site) ||
         (site && (site == read_origin("http://" + std::string(host)) ||
                   site == read_origin("https://" + std::string(host))));
}

}  // namespace tickwire::detail
