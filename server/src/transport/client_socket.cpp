#include "transport/client_socket.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <mutex>
#include <string>
#include <tuple>

namespace tickwire::detail {

// NOLINTBEGIN(misc-no-recursion): a wait starts the next attempt, and returns at once.
class ClientSocket::SocketOutbox final : public Outbox,
                                         public std::enable_shared_from_this<SocketOutbox> {
 public:
  explicit SocketOutbox(ClientSocket& socket)
      : descriptor_(socket.native_handle()), socket_(&socket), executor_(socket.get_executor()) {}

  /// If the sending threads have fallen behind, several ticks go in one call to the kernel.
  bool add(std::size_t size, const std::function<void(char*)>& copy, bool& is_first) {
    const std::scoped_lock lock(mutex_);
    if (is_stuck_ || failure_ != 0 || bytes_.size() + size > most_bytes) return false;
    is_first = bytes_.empty();
    bytes_.resize(bytes_.size() + size);
    copy(bytes_.data() + bytes_.size() - size);
    return true;
  }

  void send() override {
    const std::scoped_lock lock(mutex_);
    if (send_locked() != boost::asio::error::would_block || std::exchange(is_stuck_, true)) return;
    boost::asio::post(executor_, [self = shared_from_this()] { self->await_room(); });
  }

  ErrorCode send_now() {
    const std::scoped_lock lock(mutex_);
    return send_locked();
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    std::ignore = send_locked();
    bytes_.clear();
    socket_ = nullptr;
  }

 private:
  // It is not under the session's cap, and a larger write gains little from a batch.
  static constexpr std::size_t most_bytes = std::size_t{16} << 10U;

  ErrorCode send_locked() {
    if (!bytes_.empty()) {
      const ssize_t sent = ::send(descriptor_, bytes_.data(), bytes_.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN && errno != EINTR) failure_ = errno;
      bytes_.erase(
          0, failure_ != 0 ? bytes_.size() : static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
    if (failure_ != 0) return {failure_, boost::system::system_category()};
    return bytes_.empty() ? ErrorCode() : boost::asio::error::would_block;
  }

  // On the socket's executor. No later write need come to push the rest out.
  void await_room() {
    if (socket_ == nullptr) return;
    socket_->async_wait(wait_write, [self = shared_from_this()](ErrorCode error) {
      if (error) return;
      {
        const std::scoped_lock lock(self->mutex_);
        self->is_stuck_ = false;
      }
      self->send();
    });
  }

  std::mutex mutex_;
  std::string bytes_;
  int descriptor_;
  int failure_ = 0;
  // The kernel has had no room, and the socket's executor waits for some.
  bool is_stuck_ = false;
  // Null once it has closed. Only for its executor.
  ClientSocket* socket_;
  executor_type executor_;
};
// NOLINTEND(misc-no-recursion)

bool ClientSocket::leave_in_outbox(std::size_t size, const std::function<void(char*)>& copy) {
  if (!is_open()) return false;
  if (!outbox_) outbox_ = std::make_shared<SocketOutbox>(*this);
  bool is_first = false;
  if (!outbox_->add(size, copy, is_first)) return false;
  if (is_first) batch_->add(outbox_);
  return true;
}

ClientSocket::ErrorCode ClientSocket::empty_outbox() { return outbox_->send_now(); }

void ClientSocket::abandon_outbox() {
  if (outbox_) std::exchange(outbox_, nullptr)->abandon();
}

}  // namespace tickwire::detail
