#pragma once

#include <memory>
#include <utility>

#include "admission/connection_limiter.hpp"
#include "net/stream.hpp"
#include "server/session/session.hpp"
#include "transport/client_socket.hpp"

namespace tickwire::detail {

class Connection;
class SessionConnection;

using ClientStream = Stream<ClientSocket>;

/// The listener or a room. A connection lives on its owner's executor, and is closed or handed on
/// before the owner ends.
class ConnectionOwner {
 public:
  /// Its hello has passed admission control. It does nothing more until it is resumed.
  virtual void on_hello(const std::shared_ptr<SessionConnection>&) {}
  /// It has read or written. With `more`, it had to leave the rest for its next turn.
  virtual void on_traffic(bool) {}
  virtual void on_closed(Connection& connection) = 0;

 protected:
  ~ConnectionOwner() = default;
};

/// An accepted socket or QUIC connection, whatever it carries.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using ErrorCode = boost::system::error_code;

  Connection(ConnectionOwner& owner, ConnectionLimiter::Permit permit)
      : owner_(&owner), permit_(std::move(permit)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual void start() = 0;
  virtual void check_time(TimePoint now) = 0;

  bool closed() const { return closed_; }
  /// Null once it is closed.
  const ConnectionLimiter::Permit& permit() const { return permit_; }
  /// Drops it at once. A second call does nothing.
  void close() {
    if (std::exchange(closed_, true)) return;
    const auto self = shared_from_this();
    drop();
    permit_.reset();
    if (owner_ != nullptr) std::exchange(owner_, nullptr)->on_closed(*this);
  }
  /// Null while it is on its way from one owner to the next.
  void set_owner(ConnectionOwner* owner) { owner_ = owner; }

 protected:
  /// Closes the socket.
  virtual void drop() = 0;

  ConnectionOwner& owner() const { return *owner_; }
  void replace_permit(ConnectionLimiter::Permit permit) { permit_ = std::move(permit); }
  template <class Derived>
  std::shared_ptr<Derived> shared(Derived* self) {
    return {shared_from_this(), self};
  }

 private:
  ConnectionOwner* owner_;
  ConnectionLimiter::Permit permit_;
  bool closed_ = false;
};

}  // namespace tickwire::detail
