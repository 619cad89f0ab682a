#pragma once

#include "transport/session_connection.hpp"

namespace tickwire::detail {

/// A session on a TCP socket of its own, bare or in a WebSocket.
class StreamConnection : public SessionConnection {
 public:
  using SessionConnection::SessionConnection;

  void move_to(const ClientSocket::executor_type& executor) final;
  void fetch_more() final {
    SessionConnection::fetch_more();
    stream().socket().fetch();
  }

 protected:
  virtual ClientStream& stream() = 0;

 private:
  ClientSocket::executor_type executor() final { return stream().get_executor(); }
  std::size_t take_received() final { return stream().take_received(); }
  void write_in(SendBatch* batch) final;
  std::uint64_t count_losses() final;
  bool is_all_delivered() final;
  void close_transport() final;
};

/// Notes a stream whose TLS has failed.
void report_tls_failure(AdmissionControl& admission, std::string_view peer,
                        const ClientStream& stream);

}  // namespace tickwire::detail
