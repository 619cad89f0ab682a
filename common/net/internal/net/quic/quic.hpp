// QUIC without sockets, behind a header that is free of ngtcp2 and GnuTLS.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/repair/pieces.hpp"

namespace tickwire::detail {

inline constexpr const char* quic_is_missing =
    "this build has no QUIC; install ngtcp2 and build it with -DTICKWIRE_QUIC=ON";
bool quic_is_built();

/// What the handshake agrees on: a program's pieces as they are, or a browser's inside HTTP/3.
inline constexpr std::string_view native_alpn = "tickwire/1";
inline constexpr std::string_view http3_alpn = "h3";

/// The bytes of a `sockaddr_in` or a `sockaddr_in6`.
struct SocketAddress {
  template <class Endpoint>
  static SocketAddress of(const Endpoint& endpoint) {
    SocketAddress address{.size = static_cast<std::uint32_t>(endpoint.size())};
    std::memcpy(address.bytes.data(), endpoint.data(), address.size);
    return address;
  }
  template <class Endpoint>
  Endpoint to() const {
    Endpoint endpoint;
    std::memcpy(endpoint.data(), bytes.data(), size);
    return endpoint;
  }
  bool operator==(const SocketAddress& other) const {
    return size == other.size && std::memcmp(bytes.data(), other.bytes.data(), size) == 0;
  }

  alignas(8) std::array<char, 28> bytes{};
  std::uint32_t size = 0;
};

struct QuicPath {
  SocketAddress local;
  SocketAddress remote;
};

/// Every path that QUIC runs on carries this much. Larger packets would save 1% of the bytes.
inline constexpr std::size_t quic_packet_bytes = 1200;
/// The largest that a peer is allowed to send.
inline constexpr std::size_t largest_quic_packet_bytes = 1500;

struct QuicPacket {
  std::string_view view() const { return {bytes.data(), size}; }

  QuicPath path;
  std::size_t size = 0;
  std::array<char, quic_packet_bytes> bytes;
};

/// What is to be sent next. Writing takes out what it has put into a packet.
struct QuicOffer {
  bool empty() const { return head.empty() && bytes.empty() && datagrams.empty(); }

  std::int64_t stream = -1;
  /// The stream's next bytes, in two parts. They must stay put until they are acknowledged.
  std::string_view head;
  std::string_view bytes;
  std::vector<std::string> datagrams;
};

/// What a packet has brought. An `Error` from any of these ends the connection.
class QuicEvents {
 public:
  virtual void on_handshake(std::string_view alpn) = 0;
  /// A stream that is reset has `ended` too.
  virtual void on_stream(std::int64_t stream, std::string_view bytes, bool ended) = 0;
  virtual void on_datagram(std::string_view bytes) = 0;
  /// The stream's next bytes have arrived. `losses` counts all its packets that were lost so far.
  virtual void on_acknowledged(std::int64_t stream, std::size_t bytes, std::size_t losses) = 0;

 protected:
  ~QuicEvents() = default;
};

struct QuicEnding {
  enum class Cause { closed_here, closed_by_peer, lost, handshake, failure };

  Cause cause;
  /// One line. It holds nothing that the peer wrote.
  std::string text;
};

/// One end of one connection. The times that it is given must not go back.
class QuicConnection {
 public:
  virtual ~QuicConnection() = default;

  virtual void receive(const QuicPath& path, std::string_view packet, QuicEvents& events,
                       TimePoint now) = 0;
  /// Where the peer is now. Only a packet with its keys can change that.
  virtual SocketAddress peer() const = 0;
  /// Lets the peer send as much again as it has sent so far.
  virtual void grant() = 0;

  /// One that only this end writes. Nothing if the peer allows no more.
  virtual std::optional<std::int64_t> open_stream() = 0;
  /// Whether congestion control has room for more.
  virtual bool has_room() const = 0;
  /// Appends the packets that may leave now. It calls `refill` whenever the offer is empty.
  /// Returns whether it has stopped only because a burst may not be longer.
  virtual bool write(QuicOffer& offer, const std::function<void()>& refill,
                     std::vector<QuicPacket>& packets, TimePoint now) = 0;
  /// When to write again, at the latest.
  virtual TimePoint due_at() const = 0;

  /// Set once it is over.
  virtual const std::optional<QuicEnding>& ending() const = 0;
  /// Ends it. Returns the packet that tells the peer, unless that has closed it.
  virtual std::optional<QuicPacket> close(TimePoint now) = 0;
};

/// What a server finds a packet's connection by.
using QuicId = std::uint64_t;
/// Nothing if the packet has none.
std::optional<QuicId> quic_id_of(std::string_view packet);

/// A server's side of new connections. It is for one thread.
class QuicAcceptor {
 public:
  /// What a packet of no connection turns out to be. With neither member, it is garbage.
  struct Screening {
    /// It begins a connection, and its sender has proved its address.
    bool validated = false;
    /// Asks for that proof. It is smaller than the packet.
    std::optional<QuicPacket> retry;
  };
  /// Hears of each id that the connection takes or gives up, on the thread that uses it.
  using IdHook = std::function<void(QuicId id, bool taken)>;

  virtual ~QuicAcceptor() = default;

  /// It keeps nothing.
  virtual Screening screen(const QuicPath& path, std::string_view packet, TimePoint now) const = 0;
  /// These two are for a packet that was validated. The connection has yet to receive it.
  virtual std::unique_ptr<QuicConnection> accept(const QuicPath& path, std::string_view packet,
                                                 IdHook on_id, TimePoint now) = 0;
  virtual QuicPacket refuse(const QuicPath& path, std::string_view packet) const = 0;

  /// The SHA-256 of the certificate that browsers are shown at that time, in hexadecimal.
  virtual std::string browser_certificate_hash(TimePoint now) = 0;
  /// For new connections. Any thread may call it. If it throws, the certificate stays as it was.
  virtual void read_certificate(const std::string& certificate, const std::string& key) = 0;
};

/// With no PEM files it makes up a certificate, which browsers get in any case. Throws an Error
/// that names a file which it cannot use.
std::unique_ptr<QuicAcceptor> make_quic_acceptor(const std::string& certificate,
                                                 const std::string& key, bool takes_browsers);

/// A client's side of new connections. Any thread may use it.
class QuicDialer {
 public:
  virtual ~QuicDialer() = default;

  virtual std::unique_ptr<QuicConnection> connect(const QuicPath& path, const std::string& host,
                                                  TimePoint now) const = 0;
};

/// It checks no certificate without `authorities`. If that is empty, it trusts the system's.
std::shared_ptr<const QuicDialer> make_quic_dialer(const std::optional<std::string>& authorities);

}  // namespace tickwire::detail
