// How connections begin, on both sides.
#include <mutex>
#include <utility>

#include "quic/ngtcp2_connection.hpp"
#include "quic/ngtcp2_values.hpp"

namespace tickwire::detail {
namespace {

constexpr ngtcp2_duration retry_lifetime = 10 * NGTCP2_SECONDS;
constexpr std::chrono::days certificate_renewal{MadeUpCertificate::valid_days / 2};

// Nothing unless it is a client's first packet, of the full size that QUIC asks for.
std::optional<ngtcp2_pkt_hd> initial_header(std::string_view packet) {
  ngtcp2_pkt_hd header;
  if (ngtcp2_accept(&header, ngtcp2_bytes(packet), packet.size()) != 0) return std::nullopt;
  if (header.version != NGTCP2_PROTO_VER_V1 || header.dcid.datalen < NGTCP2_MIN_INITIAL_DCIDLEN)
    return std::nullopt;
  return header;
}

// Each client must first return a Retry's token, which proves that it gets what is sent to it.
class Ngtcp2Acceptor final : public QuicAcceptor {
 public:
  Ngtcp2Acceptor(QuicCredentials given, bool takes_browsers)
      : given_(std::move(given)), takes_browsers_(takes_browsers) {
    fill_randomly(secret_.data(), secret_.size());
  }

  Screening screen(const QuicPath& path, std::string_view packet, TimePoint now) const override {
    const auto header = initial_header(packet);
    if (!header) return {};
    const auto token = token_of(*header);
    // Any other token is from a server that had this address before.
    if (token.empty() || token[0] != NGTCP2_CRYPTO_TOKEN_MAGIC_RETRY) {
      return {.retry = retry(path, *header, now)};
    }
    return {.validated = original_id(path, *header, now).has_value()};
  }

  std::unique_ptr<QuicConnection> accept(const QuicPath& path, std::string_view packet,
                                         IdHook on_id, TimePoint now) override {
    const ngtcp2_pkt_hd header = initial_header(packet).value();
    const QuicCredentials& own = made_up(now).credentials;
    const std::scoped_lock lock{given_mutex_};
    auto tls =
        std::make_unique<GnuTlsSession>(given_ ? given_ : own, takes_browsers_ ? own : nullptr);
    return std::make_unique<Ngtcp2Connection>(std::move(tls), path, header,
                                              original_id(path, header, now).value(),
                                              std::move(on_id), now);
  }

  QuicPacket refuse(const QuicPath& path, std::string_view packet) const override {
    const ngtcp2_pkt_hd header = initial_header(packet).value();
    QuicPacket answer{.path = path};
    const ngtcp2_ssize size = ngtcp2_crypto_write_connection_close(
        buffer_of(answer), quic_packet_bytes, header.version, &header.scid, &header.dcid,
        NGTCP2_CONNECTION_REFUSED, nullptr, 0);
    answer.size = size > 0 ? static_cast<std::size_t>(size) : 0;
    return answer;
  }

  std::string browser_certificate_hash(TimePoint now) override { return made_up(now).hash; }

  void read_certificate(const std::string& certificate, const std::string& key) override {
    QuicCredentials fresh = detail::read_certificate(certificate, key);
    const std::scoped_lock lock{given_mutex_};
    given_ = std::move(fresh);
  }

 private:
  const MadeUpCertificate& made_up(TimePoint now) {
    if (!made_up_ || now - made_up_at_ >= certificate_renewal) {
      made_up_.emplace();
      made_up_at_ = now;
    }
    return *made_up_;
  }

  std::optional<QuicPacket> retry(const QuicPath& path, const ngtcp2_pkt_hd& header,
                                  TimePoint now) const {
    const ngtcp2_cid id = random_cid();
    const ngtcp2_addr peer = ngtcp2_address(path.remote);
    std::array<std::uint8_t, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN> token{};
    const ngtcp2_ssize token_size = ngtcp2_crypto_generate_retry_token(
        token.data(), secret_.data(), secret_.size(), header.version, peer.addr, peer.addrlen, &id,
        &header.dcid, stamp_of(now));
    if (token_size < 0) return std::nullopt;
    QuicPacket answer{.path = path};
    const ngtcp2_ssize size = ngtcp2_crypto_write_retry(
        buffer_of(answer), quic_packet_bytes, header.version, &header.scid, &id, &header.dcid,
        token.data(), static_cast<std::size_t>(token_size));
    if (size < 0) return std::nullopt;
    answer.size = static_cast<std::size_t>(size);
    return answer;
  }

  std::optional<ngtcp2_cid> original_id(const QuicPath& path, const ngtcp2_pkt_hd& header,
                                        TimePoint now) const {
    const ngtcp2_addr peer = ngtcp2_address(path.remote);
    const auto token = token_of(header);
    ngtcp2_cid id;
    const int status = ngtcp2_crypto_verify_retry_token(
        &id, token.data(), token.size(), secret_.data(), secret_.size(), header.version, peer.addr,
        peer.addrlen, &header.dcid, retry_lifetime, stamp_of(now));
    return status == 0 ? std::optional(id) : std::nullopt;
  }

  std::mutex given_mutex_;
  QuicCredentials given_;
  bool takes_browsers_;
  std::array<std::uint8_t, 32> secret_{};
  std::optional<MadeUpCertificate> made_up_;
  TimePoint made_up_at_;
};

class Ngtcp2Dialer final : public QuicDialer {
 public:
  explicit Ngtcp2Dialer(const std::optional<std::string>& authorities)
      : credentials_(authorities ? read_authorities(*authorities) : no_credentials()),
        checks_(authorities.has_value()) {}

  std::unique_ptr<QuicConnection> connect(const QuicPath& path, const std::string& host,
                                          TimePoint now) const override {
    return std::make_unique<Ngtcp2Connection>(
        std::make_unique<GnuTlsSession>(credentials_, host, checks_), path, now);
  }

 private:
  QuicCredentials credentials_;
  bool checks_;
};

}  // namespace

bool quic_is_built() { return true; }

std::optional<QuicId> quic_id_of(std::string_view packet) {
  ngtcp2_version_cid ids;
  if (packet.empty() || ngtcp2_pkt_decode_version_cid(&ids, ngtcp2_bytes(packet), packet.size(),
                                                      sizeof(QuicId)) != 0) {
    return std::nullopt;
  }
  return ids.dcidlen == sizeof(QuicId) ? std::optional(id_at(ids.dcid)) : std::nullopt;
}

std::unique_ptr<QuicAcceptor> make_quic_acceptor(const std::string& certificate,
                                                 const std::string& key, bool takes_browsers) {
  return std::make_unique<Ngtcp2Acceptor>(
      certificate.empty() ? nullptr : read_certificate(certificate, key), takes_browsers);
}

std::shared_ptr<const QuicDialer> make_quic_dialer(const std::optional<std::string>& authorities) {
  return std::make_shared<Ngtcp2Dialer>(authorities);
}

}  // namespace tickwire::detail
