// What a connection that carries a session does, whatever its transport.
#pragma once

#include <optional>
#include <vector>

#include "transport/connection.hpp"

namespace tickwire::detail {

class SessionConnection : public Connection {
 public:
  SessionConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                    AdmissionControl& admission, Peer peer);

  /// These three are for a connection that has stopped at its hello.
  Session& session() { return session_.value(); }
  /// Binds it to another executor, which may be of another context. A failure closes it.
  virtual void move_to(const ClientSocket::executor_type& executor) = 0;
  void resume();

  /// Writes what its session has waiting, if the socket has room.
  virtual void flush() = 0;
  /// The same, but it may leave the call to the kernel to another thread.
  void flush_in(SendBatch& batch);
  /// These start to fetch what that needs: the connection, and then what it points to.
  void fetch() const { fetch_early(this, sizeof(SessionConnection) + transport_bytes); }
  virtual void fetch_more() {
    if (session_) session_->queue().fetch();
  }
  void check_time(TimePoint now) final;
  /// Nothing once its session is over.
  std::optional<LinkFigures> link(TimePoint now) const {
    return session_ && !session_->closed() ? std::optional(session_->link(now)) : std::nullopt;
  }

 protected:
  virtual ClientSocket::executor_type executor() = 0;
  /// The bytes that have come since the last call, whatever became of them.
  virtual std::size_t take_received() = 0;
  /// Until it is given null, what it writes may join this batch.
  virtual void write_in(SendBatch* batch) = 0;
  /// A count that grows whenever a packet is lost on the way to the peer.
  virtual std::uint64_t count_losses() = 0;
  /// Whether the peer's machine has acknowledged all that was written.
  virtual bool is_all_delivered() = 0;
  virtual void close_transport() = 0;
  /// Reads into `input_`, and then calls `received`.
  virtual void read() = 0;

  void received(ErrorCode error, std::size_t count);
  /// For work that the peer causes and that brings the session no bytes.
  void add_cost(std::size_t bytes) { uncharged_ += bytes; }
  /// Counts that against the peer's rate, which can close the connection.
  void charge(TimePoint now);
  /// Ends the session, and gives the peer some time to close.
  void end_session();
  /// Closes it, and counts the last words of a session that has ended as heard.
  void close_in_order();
  AdmissionControl& admission() const { return admission_; }
  const std::string& peer_name() const { return peer_name_; }

  // Empty once the connection only waits for the peer to close.
  std::optional<Session> session_;
  std::vector<char> input_ = std::vector<char>(2048);

 private:
  // About what a subclass adds, and uses in a flush.
  static constexpr std::size_t transport_bytes = 192;

  void drop() final;

  AdmissionControl& admission_;
  std::string peer_name_;
  TimePoint linger_until_;
  std::shared_ptr<Fate> fate_;
  std::size_t uncharged_ = 0;
  // The socket's bytes less the session's, which is what TLS and WebSocket add.
  std::int64_t overhead_ = 0;
  std::size_t discarded_ = 0;
};

}  // namespace tickwire::detail
