// With trust/, the only source file that uses libssl. OpenSSL reaches the socket through a TlsWire,
// since its own socket code would raise SIGPIPE.
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <system_error>
#include <tuple>
#include <utility>
#include "tickwire/error.hpp"

#include "net/tls.hpp"
#include "trust/system_trust.hpp"

namespace tickwire::detail {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* made, void (*release)(T*)) {
  if (made == nullptr) throw std::bad_alloc();
  return {made, release};
}

// The first error is the cause, and the later ones only say who passed it on.
std::string take_openssl_error() {
  const unsigned long code = ERR_peek_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "an unknown error";
}

class OpenSslSession final : public TlsSession {
 public:
  OpenSslSession(SSL_CTX* context, std::shared_ptr<BIO_METHOD> method)
      : method_(std::move(method)), ssl_(own(SSL_new(context), SSL_free)) {
    BIO* bio = own(BIO_new(method_.get()), BIO_vfree).release();
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl_.get(), bio, bio);
  }

  static std::shared_ptr<BIO_METHOD> make_method() {
    auto method = own(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "tickwire"), BIO_meth_free);
    BIO_meth_set_read_ex(method.get(), [](BIO* bio, char* data, std::size_t size, std::size_t* n) {
      return of(bio).report(bio, of(bio).read_wire({data, size}), n);
    });
    BIO_meth_set_write_ex(method.get(),
                          [](BIO* bio, const char* data, std::size_t size, std::size_t* n) {
                            return of(bio).report(bio, of(bio).wire_->write({data, size}), n);
                          });
    BIO_meth_set_ctrl(method.get(), [](BIO*, int request, long, void*) {
      return request == BIO_CTRL_FLUSH ? 1L : 0L;
    });
    return method;
  }

  void accept(std::string plain_answer) {
    plain_answer_ = std::move(plain_answer);
    SSL_set_accept_state(ssl_.get());
  }

  void connect(const std::string& host) {
    host_ = host;
    X509_VERIFY_PARAM* wanted = SSL_get0_param(ssl_.get());
    X509_VERIFY_PARAM_set_hostflags(wanted, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (X509_VERIFY_PARAM_set1_ip_asc(wanted, host_.c_str()) != 1 &&
        (X509_VERIFY_PARAM_set1_host(wanted, host_.data(), host_.size()) != 1 ||
         SSL_set_tlsext_host_name(ssl_.get(), host_.data()) != 1)) {
      stop("no certificate can be for the name " + host_);
    }
    SSL_set_connect_state(ssl_.get());
  }

  Transfer handshake(TlsWire& wire) override {
    return attempt(wire, [&](std::size_t&) { return SSL_do_handshake(ssl_.get()); });
  }

  Transfer read(TlsWire& wire, std::span<char> buffer) override {
    if (!ignoring_) {
      const Transfer result = attempt(wire, [&](std::size_t& count) {
        return SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &count);
      });
      if (!foreign_ || plain_answer_.empty()) return result;
      ignoring_ = true;
      std::ignore = wire.write(plain_answer_);
    }
    // Closing with input unread would reset the connection, and the peer could lose the answer.
    const Transfer ignored = wire.read(buffer);
    return ignored.error ? ignored : Transfer{.wait = Transfer::Wait::to_read};
  }

  Transfer write(TlsWire& wire, std::span<const char> bytes) override {
    if (!established_) return {.error = make_error_code(boost::system::errc::not_connected)};
    const Transfer result = attempt(wire, [&](std::size_t& count) {
      return SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &count);
    });
    // The caller waits only for room to write, and would spin.
    if (result.wait == Transfer::Wait::to_read)
      return stop("the peer left a TLS message unfinished");
    if (result.bytes > 0 || result.wait != Transfer::Wait::no || result.error) return result;
    return {.error = make_error_code(boost::system::errc::broken_pipe)};
  }

  void end_writing(TlsWire& wire) override {
    if (!established_) return;
    std::ignore = attempt(wire, [&](std::size_t&) {
      std::ignore = SSL_shutdown(ssl_.get());
      return 1;
    });
  }

  const std::string& failure() const override { return failure_; }

 private:
  // OpenSSL reads on until it has data, so a peer that sends only control records could keep the
  // thread for ever.
  static constexpr int most_reads_per_attempt = 4;

  static OpenSslSession& of(BIO* bio) { return *static_cast<OpenSslSession*>(BIO_get_data(bio)); }

  Transfer read_wire(std::span<char> buffer) {
    if (++reads_ > most_reads_per_attempt) return {.wait = Transfer::Wait::to_read};
    const Transfer result = wire_->read(buffer);
    // Each end's first record is a handshake or an alert, of major version 3.
    for (std::size_t i = 0; i < result.bytes && heard_ < 2; ++i, ++heard_) {
      const char byte = buffer[i];
      const bool fits = heard_ == 0 ? byte == SSL3_RT_HANDSHAKE || byte == SSL3_RT_ALERT
                                    : byte == SSL3_VERSION_MAJOR;
      foreign_ = foreign_ || !fits;
    }
    return foreign_ ? Transfer{.error = make_error_code(boost::system::errc::protocol_error)}
                    : result;
  }

  int report(BIO* bio, const Transfer& result, std::size_t* count) {
    BIO_clear_retry_flags(bio);
    if (result.wait == Transfer::Wait::to_read) BIO_set_retry_read(bio);
    if (result.wait == Transfer::Wait::to_write) BIO_set_retry_write(bio);
    if (result.error) wire_error_ = result.error;
    *count = result.bytes;
    return result.bytes > 0 ? 1 : 0;
  }

  template <class Call>
  Transfer attempt(TlsWire& wire, const Call& call) {
    if (!failure_.empty()) return stop(failure_);
    wire_ = &wire;
    wire_error_ = {};
    reads_ = 0;
    ERR_clear_error();
    std::size_t count = 0;
    const int status = SSL_get_error(ssl_.get(), call(count));
    wire_ = nullptr;
    established_ = established_ || SSL_is_init_finished(ssl_.get()) == 1;
    if (status == SSL_ERROR_NONE) return {.bytes = count};
    if (status == SSL_ERROR_WANT_READ) return {.wait = Transfer::Wait::to_read};
    if (status == SSL_ERROR_WANT_WRITE) return {.wait = Transfer::Wait::to_write};
    if (foreign_) {
      return stop(host_.empty() ? "the client does not speak TLS"
                                : "that port does not speak TLS; write tcp:// or ws://");
    }
    if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
      return stop(explain(verdict));
    }
    if (wire_error_) return {.error = wire_error_};
    if (status == SSL_ERROR_ZERO_RETURN && established_) return {};
    return stop("TLS failed: " + take_openssl_error());
  }

  std::string explain(long verdict) const {
    const std::string subject = "the server's certificate ";
    switch (verdict) {
      case X509_V_ERR_HOSTNAME_MISMATCH:
      case X509_V_ERR_IP_ADDRESS_MISMATCH:
        return subject + "is not for the host " + host_;
      case X509_V_ERR_CERT_HAS_EXPIRED:
        return subject + "has expired";
      case X509_V_ERR_CERT_NOT_YET_VALID:
        return subject + "is not valid yet; check the clock";
      default:
        return subject + "is not trusted (" + X509_verify_cert_error_string(verdict) +
               "); name its authority with --ca or ClientOptions::ca";
    }
  }

  Transfer stop(std::string why) {
    ERR_clear_error();
    failure_ = std::move(why);
    return {.error = make_error_code(boost::system::errc::protocol_error)};
  }

  std::shared_ptr<BIO_METHOD> method_;
  Owned<SSL> ssl_;
  // A client has the first, and a server the second.
  std::string host_;
  std::string plain_answer_;
  std::string failure_;
  bool established_ = false;
  int heard_ = 0;
  bool foreign_ = false;
  bool ignoring_ = false;

  // During an attempt.
  TlsWire* wire_ = nullptr;
  boost::system::error_code wire_error_;
  int reads_ = 0;
};

class OpenSslContext final : public TlsContext {
 public:
  explicit OpenSslContext(const SSL_METHOD* side) : context_(own(SSL_CTX_new(side), SSL_CTX_free)) {
    ERR_clear_error();
    SSL_CTX_set_min_proto_version(get(), TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
    SSL_CTX_set_options(get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(get(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(get(), 0);
    SSL_CTX_set_mode(get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_read_ahead(get(), 1);
  }

  SSL_CTX* get() const { return context_.get(); }

  std::unique_ptr<TlsSession> accept(std::string plain_answer) const override {
    auto session = std::make_unique<OpenSslSession>(get(), method_);
    session->accept(std::move(plain_answer));
    return session;
  }

  std::unique_ptr<TlsSession> connect(const std::string& host) const override {
    auto session = std::make_unique<OpenSslSession>(get(), method_);
    session->connect(host);
    return session;
  }

 private:
  Owned<SSL_CTX> context_;
  std::shared_ptr<BIO_METHOD> method_ = OpenSslSession::make_method();
};

}  // namespace

bool tls_is_built() { return true; }

std::shared_ptr<const TlsContext> server_tls(const std::string& certificate,
                                             const std::string& key) {
  auto context = std::make_shared<OpenSslContext>(TLS_server_method());
  // Without this, OpenSSL would ask the terminal for a key's passphrase.
  SSL_CTX_set_default_passwd_cb(context->get(), [](char*, int, int, void*) { return -1; });
  // In this order a key that does not match is dropped, so that only the last check fails.
  if (SSL_CTX_use_PrivateKey_file(context->get(), key.c_str(), SSL_FILETYPE_PEM) != 1) {
    throw Error(key + ": cannot read it as a PEM private key without a passphrase: " +
                take_openssl_error());
  }
  if (SSL_CTX_use_certificate_chain_file(context->get(), certificate.c_str()) != 1) {
    throw Error(certificate + ": cannot read it as a PEM certificate: " + take_openssl_error());
  }
  if (SSL_CTX_check_private_key(context->get()) != 1) {
    ERR_clear_error();
    throw Error(key + ": this is not the key of the certificate in " + certificate);
  }
  return context;
}

std::shared_ptr<const TlsContext> client_tls(const std::string& authorities) {
  auto context = std::make_shared<OpenSslContext>(TLS_client_method());
  SSL_CTX_set_verify(context->get(), SSL_VERIFY_PEER, nullptr);
  if (authorities.empty()) {
    trust_as_the_system_does(context->get());
    return context;
  }
  if (SSL_CTX_load_verify_file(context->get(), authorities.c_str()) != 1) {
    throw Error(authorities + ": cannot read it as PEM certificates: " + take_openssl_error());
  }
  // The file may hold the server's own certificate, or an intermediate one.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context->get()), X509_V_FLAG_PARTIAL_CHAIN);
  return context;
}

}  // namespace tickwire::detail
