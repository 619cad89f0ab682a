#pragma once

#include <map>
#include <memory>

#include "net/quic/quic.hpp"
#include "quic/gnutls_session.hpp"

namespace tickwire::detail {

class Ngtcp2Connection final : public QuicConnection {
 public:
  /// A client.
  Ngtcp2Connection(std::unique_ptr<GnuTlsSession> tls, const QuicPath& path, TimePoint now);
  /// A server, for the packet that has answered its Retry. `original` is the id of the one before.
  Ngtcp2Connection(std::unique_ptr<GnuTlsSession> tls, const QuicPath& path,
                   const ngtcp2_pkt_hd& header, const ngtcp2_cid& original,
                   QuicAcceptor::IdHook on_id, TimePoint now);
  Ngtcp2Connection(const Ngtcp2Connection&) = delete;
  Ngtcp2Connection& operator=(const Ngtcp2Connection&) = delete;
  ~Ngtcp2Connection() override { ngtcp2_conn_del(connection_); }

  void receive(const QuicPath& path, std::string_view packet, QuicEvents& events,
               TimePoint now) override;
  SocketAddress peer() const override;
  void grant() override;
  std::optional<std::int64_t> open_stream() override;
  bool has_room() const override { return ngtcp2_conn_get_cwnd_left(connection_) > 0; }
  bool write(QuicOffer& offer, const std::function<void()>& refill,
             std::vector<QuicPacket>& packets, TimePoint now) override;
  TimePoint due_at() const override;
  const std::optional<QuicEnding>& ending() const override { return ending_; }
  std::optional<QuicPacket> close(TimePoint now) override;

 private:
  static ngtcp2_callbacks callbacks();
  template <class Call>
  static int guarded(void* user, const Call& call);

  void start(int status);
  ngtcp2_ssize write_packet(QuicOffer& offer, ngtcp2_path& path, QuicPacket& packet,
                            ngtcp2_tstamp stamp);
  void fail(int status);

  std::unique_ptr<GnuTlsSession> tls_;
  QuicAcceptor::IdHook on_id_;
  ngtcp2_conn* connection_ = nullptr;
  // A server has none until it has read a packet, and ngtcp2 must not write before that.
  bool has_keys_ = false;
  // During `receive`.
  QuicEvents* events_ = nullptr;
  // By stream, the bytes that have come since the last grant.
  std::map<std::int64_t, std::size_t> ungranted_;
  std::optional<QuicEnding> ending_;
  CloseError close_error_{};
};

}  // namespace tickwire::detail
