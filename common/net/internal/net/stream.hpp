// A socket with or without TLS, as one type, so that the code above it and Beast compile once.
#pragma once

#include <algorithm>
#include <array>
#include <boost/asio/compose.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "net/tls.hpp"

namespace tickwire::detail {

/// The socket must be non-blocking. One read and one write may be under way at a time, and while
/// none is, the stream may be moved. Steps run on the executor of their operation's handler.
// NOLINTBEGIN(misc-no-recursion): a step starts the next one, which returns at once.
template <class Socket>
class Stream {
 public:
  using ErrorCode = boost::system::error_code;
  using executor_type = typename Socket::executor_type;

  explicit Stream(Socket socket, std::unique_ptr<TlsSession> tls = nullptr)
      : socket_(std::move(socket)), tls_(std::move(tls)) {}

  Socket& socket() { return socket_; }
  const Socket& socket() const { return socket_; }
  executor_type get_executor() { return socket_.get_executor(); }
  bool encrypted() const { return tls_ != nullptr; }
  /// One line, if TLS has failed.
  std::string tls_failure() const { return tls_ ? tls_->failure() : std::string(); }
  /// The bytes that the socket has given since the last call, whatever became of them.
  std::size_t take_received() { return std::exchange(received_, 0); }

  /// Without TLS it is one call to the kernel. After `would_block`, or after writing only a part,
  /// the next write must begin with the bytes that are left.
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    if (!tls_) return socket_.write_some(buffers, error);
    const Transfer result = write_records(buffers);
    error = result.wait == Transfer::Wait::no ? result.error
                                              : ErrorCode(boost::asio::error::would_block);
    return result.bytes;
  }

  /// Tells the peer that nothing more will be written.
  ErrorCode end_writing() {
    end_tls();
    ErrorCode error;
    std::ignore = socket_.shutdown(Socket::shutdown_send, error);
    return error;
  }

  /// Tells it that only in TLS.
  void end_tls() {
    Wire wire{*this};
    if (tls_) tls_->end_writing(wire);
  }

  void close() {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
  }

  /// For a client with TLS. A server's handshake happens inside its first read.
  template <class Handler>
  void async_handshake(Handler&& handler) {
    run(Handshaking{}, std::forward<Handler>(handler));
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    Reading reading;
    auto next = boost::asio::buffer_sequence_begin(buffers);
    for (; reading.buffer.size() == 0 && next != boost::asio::buffer_sequence_end(buffers);
         ++next) {
      reading.buffer = *next;
    }
    run(reading, std::forward<Handler>(handler));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    run(Writing<Buffers>{buffers}, std::forward<Handler>(handler));
  }

 private:
  static constexpr std::size_t most_records_per_write = 16;

  class Wire final : public TlsWire {
   public:
    explicit Wire(Stream& stream) : stream_(stream) {}

    Transfer read(std::span<char> buffer) override {
      ErrorCode error;
      const std::size_t count = stream_.socket_.read_some(
          boost::asio::mutable_buffer(buffer.data(), buffer.size()), error);
      stream_.received_ += count;
      return outcome(count, error, Transfer::Wait::to_read);
    }
    Transfer write(std::span<const char> bytes) override {
      ErrorCode error;
      const std::size_t count =
          stream_.socket_.write_some(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
      return outcome(count, error, Transfer::Wait::to_write);
    }

   private:
    Stream& stream_;
  };

  struct Handshaking {
    Transfer operator()(Stream& stream) const {
      Wire wire{stream};
      return stream.tls_->handshake(wire);
    }
  };

  struct Reading {
    Transfer operator()(Stream& stream) const {
      if (buffer.size() == 0) return {};
      Wire wire{stream};
      const Transfer result =
          stream.tls_->read(wire, {static_cast<char*>(buffer.data()), buffer.size()});
      const bool ended = result.bytes == 0 && result.wait == Transfer::Wait::no && !result.error;
      return ended ? Transfer{.error = boost::asio::error::eof} : result;
    }

    boost::asio::mutable_buffer buffer;
  };

  template <class Buffers>
  struct Writing {
    Transfer operator()(Stream& stream) const {
      ErrorCode error;
      const std::size_t count = stream.write_some(buffers, error);
      return outcome(count, error, Transfer::Wait::to_write);
    }

    Buffers buffers;
  };

  // Repeats an attempt each time that the socket is ready for it.
  template <class Attempt>
  struct Operation {
    template <class Self>
    void operator()(Self& self, ErrorCode error = {}) {
      if (result) return finish(self, result->error, result->bytes);
      if constexpr (std::is_same_v<Attempt, Reading>) {
        // Asio's own read needs fewer calls to the kernel than a wait does.
        if (!stream.tls_) {
          const boost::asio::mutable_buffer buffer = attempt.buffer;
          return stream.socket_.async_read_some(buffer, std::move(self));
        }
      }
      const Transfer tried = error ? Transfer{.error = error} : attempt(stream);
      if (tried.wait != Transfer::Wait::no) {
        waited = true;
        const bool reads = tried.wait == Transfer::Wait::to_read;
        return stream.socket_.async_wait(reads ? Socket::wait_read : Socket::wait_write,
                                         std::move(self));
      }
      if (waited) return finish(self, tried.error, tried.bytes);
      result = tried;
      const executor_type executor = stream.get_executor();
      boost::asio::post(executor, std::move(self));
    }

    template <class Self>
    void operator()(Self& self, ErrorCode error, std::size_t count) {
      stream.received_ += count;
      finish(self, error, count);
    }

    // By value, since completing may destroy the operation.
    template <class Self>
    static void finish(Self& self, ErrorCode error, std::size_t count) {
      self.complete(error, count);
    }

    Stream& stream;
    Attempt attempt;
    bool waited = false;
    std::optional<Transfer> result;
  };

  static Transfer outcome(std::size_t count, ErrorCode error, Transfer::Wait wait) {
    if (error == boost::asio::error::would_block) return {.wait = wait};
    return {.bytes = count, .error = error};
  }

  template <class Attempt, class Handler>
  void run(Attempt attempt, Handler handler) {
    boost::asio::async_compose<Handler, void(ErrorCode, std::size_t)>(
        Operation<Attempt>{*this, std::move(attempt)}, handler, socket_);
  }

  // Small buffers are gathered, so that a tick is one record and one call to the kernel.
  template <class Buffers>
  Transfer write_records(const Buffers& buffers) {
    Wire wire{*this};
    std::array<char, TlsSession::record_bytes> record;
    std::size_t written = 0;
    for (std::size_t records = 0; records < most_records_per_write; ++records) {
      std::size_t skipped = written;
      boost::asio::mutable_buffer room(record.data(), record.size());
      auto next = boost::asio::buffer_sequence_begin(buffers);
      for (; next != boost::asio::buffer_sequence_end(buffers); ++next) {
        const boost::asio::const_buffer buffer = *next;
        room += boost::asio::buffer_copy(room, buffer + skipped);
        skipped -= std::min(skipped, buffer.size());
      }
      if (room.size() == record.size()) break;
      const Transfer result = tls_->write(wire, {record.data(), record.size() - room.size()});
      if (result.bytes == 0 && written == 0) return result;
      if (result.bytes == 0) break;
      written += result.bytes;
    }
    return {.bytes = written};
  }

  Socket socket_;
  std::unique_ptr<TlsSession> tls_;
  std::size_t received_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace tickwire::detail
