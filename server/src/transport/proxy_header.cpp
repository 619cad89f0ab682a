#include "transport/proxy_header.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/endian/conversion.hpp>
#include <charconv>
#include <string>
#include <vector>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

using namespace std::string_view_literals;

// Neither can begin a hello, a TLS record or a request that this server takes.
constexpr std::string_view text_header_start = "PROXY ";
constexpr std::string_view binary_header_start = "\r\n\r\n\0\r\nQUIT\n"sv;

[[noreturn]] void refuse_proxy_header(const std::string& problem) {
  throw Error("the header of the PROXY protocol " + problem);
}

std::optional<ProxyHeader> read_text_header(std::string_view bytes) {
  constexpr std::size_t longest = 107;
  const std::size_t end = bytes.substr(0, longest).find("\r\n");
  if (end == std::string_view::npos) {
    if (bytes.size() >= longest) refuse_proxy_header("has no end");
    return std::nullopt;
  }
  // PROXY, the protocol, the client's and the proxy's addresses, and their ports.
  std::vector<std::string> words;
  boost::split(words, bytes.substr(0, end), [](char letter) { return letter == ' '; });
  ProxyHeader header{.size = end + 2};
  if (words[1] == "UNKNOWN") return header;
  if (words.size() != 6) refuse_proxy_header("is malformed");
  boost::system::error_code error;
  const auto address = boost::asio::ip::make_address(words[2], error);
  std::uint16_t port = 0;
  const char* const port_end = words[4].data() + words[4].size();
  const auto [stop, failure] = std::from_chars(words[4].data(), port_end, port);
  if (error || words[1] != (address.is_v4() ? "TCP4" : "TCP6") || failure != std::errc() ||
      stop != port_end) {
    refuse_proxy_header("is malformed");
  }
  header.client.emplace(address, port);
  return header;
}

std::uint16_t big_endian_at(std::string_view bytes, std::size_t at) {
  return boost::endian::load_big_u16(reinterpret_cast<const unsigned char*>(&bytes[at]));
}

// `block` has the client's and the proxy's addresses, and then their ports.
template <class IpAddress>
boost::asio::ip::tcp::endpoint client_in_block(std::string_view block) {
  typename IpAddress::bytes_type address{};
  if (block.size() < (2 * address.size()) + 4)
    refuse_proxy_header("is too short for its addresses");
  std::copy_n(block.begin(), address.size(), address.begin());
  return {IpAddress(address), big_endian_at(block, 2 * address.size())};
}

std::optional<ProxyHeader> read_binary_header(std::string_view bytes) {
  constexpr std::size_t fixed_bytes = 16;
  constexpr char for_itself = 0x20;
  constexpr char for_a_client = 0x21;
  if (bytes.size() < fixed_bytes) return std::nullopt;
  const char command = bytes[12];
  const unsigned family = static_cast<unsigned char>(bytes[13]) >> 4U;
  if (command != for_itself && command != for_a_client) {
    refuse_proxy_header("has an unknown version or command");
  }
  ProxyHeader header{.size = fixed_bytes + big_endian_at(bytes, 14)};
  if (header.size > ProxyHeader::most_bytes) {
    refuse_proxy_header("is longer than " + std::to_string(ProxyHeader::most_bytes) + " bytes");
  }
  if (bytes.size() < header.size) return std::nullopt;
  if (command == for_itself) return header;
  const std::string_view block = bytes.substr(fixed_bytes, header.size - fixed_bytes);
  if (family > 3) refuse_proxy_header("has an unknown family of addresses");
  if (family == 1) header.client = client_in_block<boost::asio::ip::address_v4>(block);
  if (family == 2) header.client = client_in_block<boost::asio::ip::address_v6>(block);
  return header;
}

}  // namespace

std::optional<ProxyHeader> ProxyHeader::read(std::string_view bytes) {
  if (bytes.starts_with(text_header_start)) return read_text_header(bytes);
  if (bytes.starts_with(binary_header_start)) return read_binary_header(bytes);
  if (text_header_start.starts_with(bytes) || binary_header_start.starts_with(bytes)) {
    return std::nullopt;
  }
  return ProxyHeader();
}

}  // namespace tickwire::detail
