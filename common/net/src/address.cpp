#include "net/address.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include "tickwire/error.hpp"

#include "net/percent.hpp"
#include "platform/read_real.hpp"

namespace tickwire::detail {
namespace {

// In the order of Scheme.
constexpr std::array<std::string_view, 6> schemes{"tcp", "tls", "ws", "wss", "udp", "quic"};
constexpr std::size_t max_address_size = 1024;
constexpr auto npos = std::string_view::npos;

[[noreturn]] void refuse_address(std::string_view text, const std::string& reason) {
  throw Error{"address \"" + std::string{text} + "\": " + reason};
}

// Drops the blanks that come with a pasted address, and makes sure that the rest can be quoted.
std::string_view trim_address(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  if (text.empty()) throw Error{"the address is empty; write host:port, such as localhost:7777"};
  if (text.size() > max_address_size) throw Error{"the address is longer than 1024 bytes"};
  if (std::ranges::any_of(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; })) {
    throw Error{"the address holds a control character"};
  }
  return text;
}

Scheme parse_scheme(std::string_view text, std::string_view scheme) {
  for (std::size_t i = 0; i < schemes.size(); ++i) {
    if (boost::iequals(scheme, schemes[i])) return static_cast<Scheme>(i);
  }
  if (boost::iequals(scheme, "http")) refuse_address(text, "write ws:// in place of http://");
  if (boost::iequals(scheme, "https")) refuse_address(text, "write wss:// in place of https://");
  refuse_address(
      text, "unknown scheme \"" + std::string{scheme} + "\" (known: tcp, tls, ws, wss, udp, quic)");
}

bool is_host_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view{"-._:%"}.find(c) != npos;
}

// Sets the host and the port from `authority`, which is a part of `text`.
void parse_authority(std::string_view text, std::string_view authority, Address& address) {
  std::string_view host = authority.substr(0, authority.find(':'));
  std::string_view rest = authority.substr(host.size());
  if (authority.starts_with('[')) {
    const std::size_t close = authority.find(']');
    if (close == npos) refuse_address(text, "the ] after the IPv6 address is missing");
    host = authority.substr(1, close - 1);
    rest = authority.substr(close + 1);
    if (host.find(':') == npos) refuse_address(text, "only an IPv6 address goes in brackets");
  } else if (std::ranges::count(authority, ':') > 1) {
    refuse_address(text, "too many colons; an IPv6 address goes in brackets, as in [::1]:7777");
  }
  if (host.empty()) refuse_address(text, "the host is missing; write host:port");
  if (!std::ranges::all_of(host, is_host_character)) {
    refuse_address(text, '"' + std::string{host} + "\" is not a host name or an IP address");
  }
  address.host = host;

  if (rest.empty() && is_web_socket(address.scheme)) {
    address.port = address.scheme == Scheme::ws ? 80 : 443;
    return;
  }
  if (!rest.starts_with(':') || rest.size() == 1) {
    refuse_address(text, "the port is missing; write host:port, such as localhost:7777");
  }
  const std::string port{rest.substr(1)};
  const char* end = port.data() + port.size();
  const auto [stop, failure] = std::from_chars(port.data(), end, address.port);
  if (failure != std::errc{} || stop != end) {
    refuse_address(text, "the port \"" + port + "\" is not a number up to 65535");
  }
}

// Sets the loss and the latency from `query`, which is what follows the ? of `text`.
void parse_bad_link(std::string_view text, std::string_view query, Address& address) {
  if (!is_quic(address.scheme)) {
    refuse_address(text, "only udp:// and quic:// can have a ? part, to play a bad link");
  }
  for (bool more = true; more;) {
    const std::string_view item = query.substr(0, query.find('&'));
    more = item.size() < query.size();
    query.remove_prefix(item.size() + (more ? 1 : 0));
    const std::string_view name = item.substr(0, item.find('=') + 1);
    const double value = read_real(std::string(item.substr(name.size()))).value_or(-1);
    if (name == "loss=" && value >= 0 && value <= 0.5) {
      address.loss = value;
    } else if (name == "latency=" && value >= 0 && value <= 60'000) {
      address.latency = std::chrono::milliseconds(std::lround(value));
    } else {
      refuse_address(text, '"' + std::string(item) +
                               "\" is neither loss= and a share from 0 to 0.5, nor latency= and "
                               "milliseconds from 0 to 60000");
    }
  }
}

std::string bad_link_query(const Address& address) {
  if (address.loss == 0 && address.latency.count() == 0) return {};
  std::array<char, 32> digits{};
  const auto loss = std::to_chars(digits.data(), digits.data() + digits.size(), address.loss);
  return "?loss=" + std::string(digits.data(), loss.ptr) +
         "&latency=" + std::to_string(address.latency.count());
}

}  // namespace

std::string_view name_of(Scheme scheme) { return schemes.at(static_cast<std::size_t>(scheme)); }

Address Address::parse(std::string_view text) {
  text = trim_address(text);
  Address address;
  std::string_view rest = text;
  if (const std::size_t end = text.find("://"); end != npos) {
    address.scheme = parse_scheme(text, text.substr(0, end));
    rest.remove_prefix(end + 3);
  }
  if (rest.find('#') != npos) refuse_address(text, "it cannot have a # part");
  if (const std::size_t mark = rest.find('?'); mark != npos) {
    parse_bad_link(text, rest.substr(mark + 1), address);
    rest = rest.substr(0, mark);
  }
  const std::size_t slash = rest.find('/');
  parse_authority(text, rest.substr(0, slash), address);
  if (address.port == 0)
    refuse_address(text, "port 0 is for listening; use the server's real port");
  rest = slash == npos ? std::string_view() : rest.substr(slash + 1);
  if (is_web_socket(address.scheme) && !rest.empty()) {
    address.path = '/' + percent_encoded(rest, "/%.~!$&'()*+,;=:@");
  }
  while (rest.ends_with('/')) rest.remove_suffix(1);
  const std::optional<std::string> room = percent_decoded(rest);
  if (!room)
    refuse_address(text, "a % in the room needs two hexadecimal digits; %25 is a % itself");
  address.room = *room;
  return address;
}

Address Address::parse_listener(std::string_view text) {
  text = trim_address(text);
  if (text.find('/') != npos) refuse_address(text, "write host:port alone, with no scheme or room");
  Address address;
  parse_authority(text, text, address);
  return address;
}

std::string Address::authority() const {
  return (host.find(':') == npos ? host : '[' + host + ']') + ':' + std::to_string(port);
}

std::string Address::url() const {
  return std::string{name_of(scheme)} + "://" + authority() +
         (path.empty() && !room.empty() ? '/' + percent_encoded(room) : path) +
         bad_link_query(*this);
}

bool looks_like_address(std::string_view text) {
  if (text.find("://") != npos) return true;
  const std::string_view authority = text.substr(0, text.find('/'));
  const std::size_t colon = authority.rfind(':');
  return colon != npos && colon + 1 < authority.size() &&
         authority.find_first_not_of("0123456789", colon + 1) == npos;
}

}  // namespace tickwire::detail
