#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <cstddef>
#include <functional>
#include <memory>

#include "ecs/fetch_early.hpp"
#include "transport/send_batch.hpp"

namespace tickwire::detail {

/// A non-blocking TCP socket whose small writes can be left to another thread. To the code above
/// it, such as TLS, they look as if the kernel had taken them, and they keep their order.
class ClientSocket : public boost::asio::ip::tcp::socket {
 public:
  using Plain = boost::asio::ip::tcp::socket;
  using ErrorCode = boost::system::error_code;

  explicit ClientSocket(Plain socket) : Plain(std::move(socket)) {}
  /// Only before it has first been given a batch.
  ClientSocket(ClientSocket&&) noexcept = default;
  ClientSocket& operator=(ClientSocket&&) noexcept = default;
  ~ClientSocket() { abandon_outbox(); }

  /// Until it is given null, writes join this batch if they fit. The last write before a shutdown
  /// must not, since only a direct write shows that all before it has gone too.
  void write_in(SendBatch* batch) { batch_ = batch; }

  /// Starts to fetch what such a write needs.
  void fetch() const { fetch_early(outbox_.get(), 128); }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    if (batch_ != nullptr) {
      const std::size_t size = boost::asio::buffer_size(buffers);
      const auto copy = [&](char* to) {
        boost::asio::buffer_copy(boost::asio::buffer(to, size), buffers);
      };
      if (leave_in_outbox(size, std::cref(copy))) {
        error = {};
        return size;
      }
    }
    error = outbox_ ? empty_outbox() : ErrorCode();
    return error ? 0 : Plain::write_some(buffers, error);
  }

  ErrorCode close(ErrorCode& error) {
    abandon_outbox();
    return Plain::close(error);
  }

 private:
  class SocketOutbox;

  bool leave_in_outbox(std::size_t size, const std::function<void(char*)>& copy);
  ErrorCode empty_outbox();
  void abandon_outbox();

  SendBatch* batch_ = nullptr;
  std::shared_ptr<SocketOutbox> outbox_;
};

}  // namespace tickwire::detail
