// TLS over anything that moves bytes without blocking, behind a header that is free of OpenSSL.
#pragma once

#include <boost/system/error_code.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace tickwire::detail {

/// What came of one attempt to move bytes: some did, it has to wait, or it failed.
struct Transfer {
  enum class Wait { no, to_read, to_write };

  std::size_t bytes = 0;
  Wait wait = Wait::no;
  boost::system::error_code error;
};

/// What TLS runs over.
class TlsWire {
 public:
  virtual Transfer read(std::span<char> buffer) = 0;
  virtual Transfer write(std::span<const char> bytes) = 0;

 protected:
  ~TlsWire() = default;
};

/// One end of one connection.
class TlsSession {
 public:
  static constexpr std::size_t record_bytes = std::size_t{16} << 10U;

  virtual ~TlsSession() = default;

  /// Reading does this too, if it is not yet done.
  virtual Transfer handshake(TlsWire& wire) = 0;
  /// An orderly end reads as no bytes, with no wait and no error.
  virtual Transfer read(TlsWire& wire, std::span<char> buffer) = 0;
  /// It fails until the handshake is done. After a wait, the next write must begin with the same
  /// bytes.
  virtual Transfer write(TlsWire& wire, std::span<const char> bytes) = 0;
  /// Says that nothing more will be written, if the wire has room for that.
  virtual void end_writing(TlsWire& wire) = 0;
  /// One line, if TLS itself has failed rather than the wire.
  virtual const std::string& failure() const = 0;
};

/// A server's certificate, or a client's trust. Any thread may use it.
class TlsContext {
 public:
  virtual ~TlsContext() = default;

  /// A peer that does not speak TLS is sent `plain_answer` in the clear, and is then ignored.
  virtual std::unique_ptr<TlsSession> accept(std::string plain_answer) const = 0;
  /// The server's certificate must be for `host`, a name or an IP address.
  virtual std::unique_ptr<TlsSession> connect(const std::string& host) const = 0;
};

inline constexpr const char* tls_is_missing =
    "this build has no TLS; build it with -DTICKWIRE_TLS=ON";

bool tls_is_built();
/// From PEM files. Each throws an Error that names the file.
std::shared_ptr<const TlsContext> server_tls(const std::string& certificate,
                                             const std::string& key);
/// With no file, it trusts the system's authorities.
std::shared_ptr<const TlsContext> client_tls(const std::string& authorities);

}  // namespace tickwire::detail
