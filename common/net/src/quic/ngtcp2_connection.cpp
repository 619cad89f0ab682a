#include "quic/ngtcp2_connection.hpp"

#include <utility>

#include "quic/ngtcp2_values.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// HTTP/3's codes, which programs use too.
constexpr std::uint64_t no_error_code = 0x100;
constexpr std::uint64_t protocol_error_code = 0x101;
// For HTTP/3's own streams, and the one that carries padding.
constexpr std::size_t streams_beside_lanes = 8;

ngtcp2_settings quic_settings(TimePoint now) {
  ngtcp2_settings settings;
  ngtcp2_settings_default(&settings);
  settings.initial_ts = stamp_of(now);
  // Cubic takes every loss for congestion, and starves a lossy link.
  settings.cc_algo = NGTCP2_CC_ALGO_BBR;
  keep_least_window(settings);
  // So that a lost handshake is tried again well before a client gives up on UDP.
  settings.initial_rtt = 30 * NGTCP2_MILLISECONDS;
  settings.no_pmtud = 1;
  // Sessions and clients have time limits of their own, for silence too.
  settings.handshake_timeout = UINT64_MAX;
  return settings;
}

ngtcp2_transport_params quic_params(const RepairLimits& incoming) {
  ngtcp2_transport_params params;
  ngtcp2_transport_params_default(&params);
  params.initial_max_data = incoming.window_bytes;
  params.initial_max_stream_data_uni = incoming.window_bytes;
  params.initial_max_stream_data_bidi_remote = incoming.window_bytes;
  params.initial_max_streams_uni = most_lanes + streams_beside_lanes;
  params.max_udp_payload_size = largest_quic_packet_bytes;
  params.max_datagram_frame_size = largest_quic_packet_bytes;
  params.active_connection_id_limit = 4;
  return params;
}

std::string_view view_of(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// Calls `write(path)`, and puts the size and the path that result into the packet.
template <class Write>
ngtcp2_ssize fill_packet(QuicPacket& packet, const Write& write) {
  ngtcp2_path path = ngtcp2_path_of(packet.path);
  const ngtcp2_ssize size = write(path);
  packet.size = size > 0 ? static_cast<std::size_t>(size) : 0;
  packet.path.local.size = path.local.addrlen;
  packet.path.remote.size = path.remote.addrlen;
  return size;
}

}  // namespace

// No exception may pass through the library.
template <class Call>
int Ngtcp2Connection::guarded(void* user, const Call& call) {
  auto& self = *static_cast<Ngtcp2Connection*>(user);
  try {
    call(self);
    return 0;
  } catch (const std::exception& error) {
    self.ending_ = {QuicEnding::Cause::failure, error.what()};
    set_application_error(&self.close_error_, protocol_error_code, nullptr, 0);
    return NGTCP2_ERR_CALLBACK_FAILURE;
  }
}

ngtcp2_callbacks Ngtcp2Connection::callbacks() {
  using Self = Ngtcp2Connection;
  using std::int64_t, std::size_t, std::uint32_t, std::uint64_t, std::uint8_t;
  ngtcp2_callbacks all{};
  all.client_initial = ngtcp2_crypto_client_initial_cb;
  all.recv_retry = ngtcp2_crypto_recv_retry_cb;
  all.encrypt = ngtcp2_crypto_encrypt_cb;
  all.decrypt = ngtcp2_crypto_decrypt_cb;
  all.hp_mask = ngtcp2_crypto_hp_mask_cb;
  all.update_key = ngtcp2_crypto_update_key_cb;
  all.delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb;
  all.delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb;
  all.get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb;
  all.version_negotiation = ngtcp2_crypto_version_negotiation_cb;
  all.rand = [](uint8_t* bytes, size_t size, const ngtcp2_rand_ctx*) {
    fill_randomly(bytes, size);
  };

  all.recv_client_initial = [](ngtcp2_conn* connection, const ngtcp2_cid* cid, void* user) {
    const int status = ngtcp2_crypto_recv_client_initial_cb(connection, cid, user);
    static_cast<Self*>(user)->has_keys_ = status == 0;
    return status;
  };
  // TLS has nothing to say after its handshake, and a KeyUpdate would trip an assertion.
  all.recv_crypto_data = [](ngtcp2_conn* connection, EncryptionLevel level, uint64_t offset,
                            const uint8_t* bytes, size_t size, void* user) {
    if (level == level_after_handshake) return 0;
    return ngtcp2_crypto_recv_crypto_data_cb(connection, level, offset, bytes, size, user);
  };
  all.get_new_connection_id = [](ngtcp2_conn*, ngtcp2_cid* cid, uint8_t* token, size_t size,
                                 void* user) {
    *cid = random_cid(size);
    fill_randomly(token, NGTCP2_STATELESS_RESET_TOKENLEN);
    return guarded(user, [&](Self& self) { self.on_id_(id_at(cid->data), true); });
  };
  all.remove_connection_id = [](ngtcp2_conn*, const ngtcp2_cid* cid, void* user) {
    return guarded(user, [&](Self& self) { self.on_id_(id_at(cid->data), false); });
  };
  all.handshake_completed = [](ngtcp2_conn*, void* user) {
    return guarded(user, [](Self& self) { self.events_->on_handshake(self.tls_->alpn()); });
  };
  all.recv_stream_data = [](ngtcp2_conn*, uint32_t flags, int64_t stream, uint64_t,
                            const uint8_t* bytes, size_t size, void* user, void*) {
    return guarded(user, [&](Self& self) {
      self.ungranted_[stream] += size;
      self.events_->on_stream(stream, view_of(bytes, size),
                              (flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0);
    });
  };
  all.stream_reset = [](ngtcp2_conn*, int64_t stream, uint64_t, uint64_t, void* user, void*) {
    return guarded(user, [&](Self& self) { self.events_->on_stream(stream, {}, true); });
  };
  all.recv_datagram = [](ngtcp2_conn*, uint32_t, const uint8_t* bytes, size_t size, void* user) {
    return guarded(user, [&](Self& self) { self.events_->on_datagram(view_of(bytes, size)); });
  };
  all.acked_stream_data_offset = [](ngtcp2_conn* connection, int64_t stream, uint64_t,
                                    uint64_t size, void* user, void*) {
    const size_t losses = ngtcp2_conn_get_stream_loss_count(connection, stream);
    return guarded(user, [&](Self& self) { self.events_->on_acknowledged(stream, size, losses); });
  };
  return all;
}

// It has a socket to itself, so it needs no id, and each packet to it is 8 bytes shorter.
Ngtcp2Connection::Ngtcp2Connection(std::unique_ptr<GnuTlsSession> tls, const QuicPath& path,
                                   TimePoint now)
    : tls_(std::move(tls)), on_id_([](QuicId, bool) {}), has_keys_(true) {
  const ngtcp2_cid theirs = random_cid();
  const ngtcp2_cid none{};
  const ngtcp2_path where = ngtcp2_path_of(path);
  const ngtcp2_callbacks hooks = callbacks();
  const ngtcp2_settings settings = quic_settings(now);
  const ngtcp2_transport_params params = quic_params(repair_to_client);
  start(ngtcp2_conn_client_new(&connection_, &theirs, &none, &where, NGTCP2_PROTO_VER_V1, &hooks,
                               &settings, &params, nullptr, this));
}

// It keeps the id that its Retry gave.
Ngtcp2Connection::Ngtcp2Connection(std::unique_ptr<GnuTlsSession> tls, const QuicPath& path,
                                   const ngtcp2_pkt_hd& header, const ngtcp2_cid& original,
                                   QuicAcceptor::IdHook on_id, TimePoint now)
    : tls_(std::move(tls)), on_id_(std::move(on_id)) {
  const ngtcp2_path where = ngtcp2_path_of(path);
  const ngtcp2_callbacks hooks = callbacks();
  ngtcp2_settings settings = quic_settings(now);
  ngtcp2_transport_params params = quic_params(repair_to_server);
  // For a browser's request.
  params.initial_max_streams_bidi = 1;
  params.original_dcid = original;
  params.retry_scid = header.dcid;
  params.retry_scid_present = 1;
  note_retry(header, settings, params);
  on_id_(id_at(header.dcid.data), true);
  start(ngtcp2_conn_server_new(&connection_, &header.scid, &header.dcid, &where, header.version,
                               &hooks, &settings, &params, nullptr, this));
}

void Ngtcp2Connection::start(int status) {
  if (status != 0) throw Error(std::string("cannot start QUIC: ") + ngtcp2_strerror(status));
  tls_->attach(connection_);
  set_application_error(&close_error_, no_error_code, nullptr, 0);
}

void Ngtcp2Connection::receive(const QuicPath& path, std::string_view packet, QuicEvents& events,
                               TimePoint now) {
  if (ending_ || packet.empty()) return;
  events_ = &events;
  const ngtcp2_path where = ngtcp2_path_of(path);
  const int status = ngtcp2_conn_read_pkt(connection_, &where, nullptr, ngtcp2_bytes(packet),
                                          packet.size(), stamp_of(now));
  if (status != 0) fail(status);
}

void Ngtcp2Connection::fail(int status) {
  using Cause = QuicEnding::Cause;
  if (ending_) return;
  if (status == NGTCP2_ERR_DRAINING || status == NGTCP2_ERR_DROP_CONN ||
      status == NGTCP2_ERR_IDLE_CLOSE) {
    ending_ = {status == NGTCP2_ERR_DRAINING ? Cause::closed_by_peer : Cause::lost,
               "the peer is gone"};
  } else if (status == NGTCP2_ERR_CRYPTO) {
    const std::uint8_t alert = ngtcp2_conn_get_tls_alert(connection_);
    const char* name = gnutls_alert_get_name(static_cast<gnutls_alert_description_t>(alert));
    ending_ = {Cause::handshake, std::string("TLS for QUIC failed: ") +
                                     (name != nullptr ? name : "an unknown alert")};
    set_tls_alert(&close_error_, alert, nullptr, 0);
  } else {
    ending_ = {Cause::failure, std::string("QUIC failed: ") + ngtcp2_strerror(status)};
    set_library_error(&close_error_, status, nullptr, 0);
  }
}

SocketAddress Ngtcp2Connection::peer() const {
  const ngtcp2_addr& remote = ngtcp2_conn_get_path(connection_)->remote;
  SocketAddress address{.size = remote.addrlen};
  std::memcpy(address.bytes.data(), remote.addr, address.size);
  return address;
}

void Ngtcp2Connection::grant() {
  for (const auto& [stream, bytes] : std::exchange(ungranted_, {})) {
    ngtcp2_conn_extend_max_offset(connection_, bytes);
    const int status = ngtcp2_conn_extend_max_stream_offset(connection_, stream, bytes);
    if (ngtcp2_err_is_fatal(status) != 0) fail(status);
  }
}

std::optional<std::int64_t> Ngtcp2Connection::open_stream() {
  std::int64_t stream = 0;
  if (ngtcp2_conn_open_uni_stream(connection_, &stream, nullptr) != 0) return std::nullopt;
  return stream;
}

bool Ngtcp2Connection::write(QuicOffer& offer, const std::function<void()>& refill,
                             std::vector<QuicPacket>& packets, TimePoint now) {
  if (!ending_ && due_at() <= now) {
    if (const int status = ngtcp2_conn_handle_expiry(connection_, stamp_of(now))) fail(status);
  }
  if (ending_ || !has_keys_) return false;
  // A burst is as long as pacing allows, which is ten packets at least.
  const std::size_t burst = ngtcp2_conn_get_send_quantum(connection_);
  std::size_t sent = 0;
  while (sent < burst) {
    if (offer.empty()) refill();
    QuicPacket& packet = packets.emplace_back();
    const ngtcp2_ssize size = fill_packet(packet, [&](ngtcp2_path& path) {
      return write_packet(offer, path, packet, stamp_of(now));
    });
    sent += packet.size;
    if (size > 0) continue;
    packets.pop_back();
    if (size < 0) fail(static_cast<int>(size));
    break;
  }
  ngtcp2_conn_update_pkt_tx_time(connection_, stamp_of(now));
  return sent >= burst;
}

ngtcp2_ssize Ngtcp2Connection::write_packet(QuicOffer& offer, ngtcp2_path& path, QuicPacket& packet,
                                            ngtcp2_tstamp stamp) {
  std::uint8_t* out = buffer_of(packet);
  bool blocked = false;
  if (!offer.head.empty() || !offer.bytes.empty()) {
    const std::array parts{ngtcp2_vec{ngtcp2_bytes(offer.head), offer.head.size()},
                           ngtcp2_vec{ngtcp2_bytes(offer.bytes), offer.bytes.size()}};
    const std::size_t first = offer.head.empty() ? 1 : 0;
    ngtcp2_ssize taken = 0;
    const ngtcp2_ssize size = ngtcp2_conn_writev_stream(
        connection_, &path, nullptr, out, quic_packet_bytes, &taken,
        offer.datagrams.empty() ? NGTCP2_WRITE_STREAM_FLAG_NONE : NGTCP2_WRITE_STREAM_FLAG_MORE,
        offer.stream, &parts[first], parts.size() - first, stamp);
    const auto count = static_cast<std::size_t>(std::max<ngtcp2_ssize>(taken, 0));
    const std::size_t of_head = std::min(count, offer.head.size());
    offer.head.remove_prefix(of_head);
    offer.bytes.remove_prefix(count - of_head);
    blocked = size == NGTCP2_ERR_STREAM_DATA_BLOCKED;
    if (size != NGTCP2_ERR_WRITE_MORE && !blocked) return size;
  }
  while (!blocked && !offer.datagrams.empty()) {
    const std::string& datagram = offer.datagrams.back();
    const ngtcp2_vec part{ngtcp2_bytes(datagram), datagram.size()};
    int taken = 0;
    const ngtcp2_ssize size =
        ngtcp2_conn_writev_datagram(connection_, &path, nullptr, out, quic_packet_bytes, &taken,
                                    NGTCP2_WRITE_DATAGRAM_FLAG_MORE, 0, &part, 1, stamp);
    // The peer takes none, or none so large. It can do without.
    const bool unwanted = size == NGTCP2_ERR_INVALID_STATE || size == NGTCP2_ERR_INVALID_ARGUMENT;
    if (taken != 0 || unwanted) offer.datagrams.pop_back();
    if (size != NGTCP2_ERR_WRITE_MORE && !unwanted) return size;
  }
  return ngtcp2_conn_write_pkt(connection_, &path, nullptr, out, quic_packet_bytes, stamp);
}

TimePoint Ngtcp2Connection::due_at() const {
  const ngtcp2_tstamp stamp = ngtcp2_conn_get_expiry(connection_);
  if (ending_ || stamp >= INT64_MAX / 2) return TimePoint::max();
  return TimePoint(std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(stamp)));
}

std::optional<QuicPacket> Ngtcp2Connection::close(TimePoint now) {
  using Cause = QuicEnding::Cause;
  if (!ending_) ending_ = {Cause::closed_here, "the connection was closed"};
  if (!has_keys_ || ending_->cause == Cause::closed_by_peer || ending_->cause == Cause::lost)
    return std::nullopt;
  QuicPacket packet{};
  const ngtcp2_ssize size = fill_packet(packet, [&](ngtcp2_path& path) {
    return ngtcp2_conn_write_connection_close(connection_, &path, nullptr, buffer_of(packet),
                                              quic_packet_bytes, &close_error_, stamp_of(now));
  });
  return size > 0 ? std::optional(packet) : std::nullopt;
}

}  // namespace tickwire::detail
