#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::detail {

enum class Scheme { tcp, tls, ws, wss, udp, quic };

std::string_view name_of(Scheme scheme);
inline bool is_quic(Scheme scheme) { return scheme == Scheme::udp || scheme == Scheme::quic; }
inline bool is_web_socket(Scheme scheme) { return scheme == Scheme::ws || scheme == Scheme::wss; }
/// What stands in for a scheme of QUIC that cannot be used.
inline Scheme fallback_of(Scheme scheme) {
  return scheme == Scheme::quic ? Scheme::tls : Scheme::tcp;
}

/// Where a server is, or where it listens.
struct Address {
  Scheme scheme = Scheme::tcp;
  /// A name or an IP address, without brackets.
  std::string host;
  std::uint16_t port = 0;
  /// Empty for the default room.
  std::string room;
  /// Of ws and wss: the path as it was written, fit for a request. A proxy may route by it.
  std::string path;
  /// Of udp and quic, from `?loss=0.05&latency=100`: the client plays a link that loses this share
  /// of its packets each way, and adds this much to the round trip.
  double loss = 0;
  std::chrono::milliseconds latency{0};

  /// Reads `host:port`, `[v6]:port` or a URL with any Scheme, each with an optional `/room`.
  /// Only ws and wss have a default port. Throws `Error`.
  static Address parse(std::string_view text);
  /// Reads `host:port` or `[v6]:port` to listen on, where port 0 means any. Throws `Error`.
  static Address parse_listener(std::string_view text);

  /// `host:port`, with brackets around an IPv6 address.
  std::string authority() const;
  /// The form that `parse` reads back: `tcp://host:port/room`.
  std::string url() const;

  bool operator==(const Address&) const = default;
};

/// Whether `text` is meant as an address, even a faulty one, and not as the name of a file: it has
/// a scheme, or a colon and digits before any slash. A caller lets a file that exists win.
bool looks_like_address(std::string_view text);

}  // namespace tickwire::detail
