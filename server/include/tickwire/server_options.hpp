#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/room_options.hpp"
#include "tickwire/token.hpp"

namespace tickwire {

/// What a server allows its clients.
struct ServerLimits {
  /// Further clients are refused.
  std::size_t clients = 10'000;
  /// With those that have not said hello, and HTTP requests. Further ones wait until one closes,
  /// or on the HTTP port get only `/healthz` and `/metrics`.
  std::size_t connections = 16'384;
  /// From one IPv4 address or IPv6 /64 network. Loopback has no limit.
  std::size_t address_connections = 256;
  /// The largest message that a client may send.
  std::size_t message_bytes = std::size_t{1} << 20U;
  /// The same for its first message, which comes before anything is known of the client.
  std::size_t hello_bytes = std::size_t{256} << 10U;
  /// What a client may send in a second, with 128 bytes added for each message and each read. It
  /// can save up four seconds' worth and one largest message. A `fast` or `lockstep` room has no
  /// such limit.
  std::size_t byte_rate = std::size_t{512} << 10U;
  /// New connections a second from one address. It can save up ten seconds' worth. Loopback has no
  /// limit.
  std::size_t connect_rate = 20;
  /// How long a new connection has to say hello, or to make its HTTP request.
  std::chrono::milliseconds handshake_time{10'000};
  /// How long a client may show no sign of life.
  std::chrono::milliseconds idle_time{30'000};
  /// How long a closing connection may stall, and how long a stopped server waits for its clients.
  std::chrono::milliseconds drain_time{5'000};
  /// While the snapshots that wait for clients take this much in all, no further large one is made.
  /// A client that then reads nothing of its own for `drain_time` is closed.
  std::size_t snapshot_bytes = std::size_t{256} << 20U;
};

/// How one server hosts many rooms.
struct RoomPoolOptions {
  /// How many may be open at once. With 0 the server hosts one room, and ends when that does.
  std::size_t limit = 0;
  /// Whether a client that names a room which is not open opens it. Such a room takes
  /// ServerOptions::room, with its own name and a seed made from that name and the given seed.
  bool open_on_join = true;
  /// A room that has had no client for this long is closed.
  std::chrono::milliseconds idle_time{60'000};
  /// How many rooms can tick at the same time. 0 means RoomOptions::threads of ServerOptions::room,
  /// or if that is 0 too, twice the cores and at least 4.
  std::size_t threads = 0;
};

/// Where a server listens, what room it hosts and how it logs.
struct ServerOptions {
  /// `host:port`, where port 0 picks a free one, or `off`.
  std::string listen = "127.0.0.1:7777";
  /// The same, for HTTP: the viewer, WebSocket clients, `/healthz`, `/metrics` and the rest.
  std::string http = "off";
  /// Names by which HTTP clients may know the server, besides localhost, IP addresses and the name
  /// in `http`. `*` is any.
  std::vector<std::string> allowed_hosts;
  /// Other sites whose pages may connect, such as `https://example.com`. `*` is any.
  std::vector<std::string> allowed_origins;
  /// Served under `/play/` in place of the simulation's page, and read anew for each request.
  std::string page_folder;
  /// PEM files. With them, both ports speak only TLS.
  std::string tls_cert;
  std::string tls_key;
  /// With the key that signs tokens, each client needs one.
  std::optional<AuthKey> auth_key;
  /// Without a key: admit spectators, who see everything, on ports that are not loopback too.
  bool allow_spectators = false;
  /// The one room. Among many: the pattern for those that clients open, and the default name.
  RoomOptions room;
  RoomPoolOptions rooms;
  ServerLimits limits;
  /// A room has stalled once it has got no turn, or has been in one tick, for this long.
  std::chrono::milliseconds stall_time{5'000};
  /// trace, debug, info, warning, error, critical or off.
  std::string log_level = "info";
  /// For stderr: text, or json for one object a line.
  std::string log_format = "text";
  /// Takes the log in place of stderr. It is called from any thread, but from one at a time.
  std::function<void(std::string_view level, std::string_view message)> on_log;
  /// Also listen on UDP, at the port of `listen`: for `udp://` and `quic://` clients, and for
  /// browsers with WebTransport.
  bool quic = false;

  /// A PEM or JWKS file with the public keys of an identity provider, for RS256 and ES256. With it,
  /// each client needs a token.
  std::string auth_public_key;
  /// If given, a token's `aud` must name the first, and its `iss` must be the second.
  std::string auth_audience;
  std::string auth_issuer;
  /// The claim that holds a client's name.
  std::string auth_name_claim = "name";
  /// For a token whose `role` is missing, or is neither `player` nor `spectator`.
  std::optional<Role> auth_default_role;

  /// The path under which a proxy shows the HTTP port, such as `/game`. Any path, and the room in
  /// any address, may then begin with it.
  std::string path_prefix;
  /// The addresses or networks, such as `10.0.0.0/8`, of proxies whose word for a client's address
  /// is believed: `X-Forwarded-For`, or a header of the PROXY protocol.
  std::vector<std::string> trusted_proxies;
};

}  // namespace tickwire
