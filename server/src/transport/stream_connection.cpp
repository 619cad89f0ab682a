#include "transport/stream_connection.hpp"

#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <tuple>

namespace tickwire::detail {

void report_tls_failure(AdmissionControl& admission, std::string_view peer,
                        const ClientStream& stream) {
  const std::string failure = stream.tls_failure();
  if (!failure.empty()) admission.note_refusal(*admission.log(), peer, {Refusal::tls, failure});
}

void StreamConnection::move_to(const ClientSocket::executor_type& executor) {
  ClientSocket& socket = stream().socket();
  ErrorCode error;
  const auto protocol = socket.local_endpoint(error).protocol();
  if (error) return close();
  const int descriptor = socket.release(error);
  if (error) return close();
  socket = ClientSocket(ClientSocket::Plain(executor));
  std::ignore = socket.assign(protocol, descriptor, error);
  if (error) ::close(descriptor);
  if (!error) std::ignore = socket.non_blocking(true, error);
  if (error) close();
}

void StreamConnection::write_in(SendBatch* batch) { stream().socket().write_in(batch); }

std::uint64_t StreamConnection::count_losses() {
  tcp_info info{};
  socklen_t size = sizeof info;
  ::getsockopt(stream().socket().native_handle(), IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_total_retrans;
}

bool StreamConnection::is_all_delivered() {
  int unacknowledged = 0;
  return ioctl(stream().socket().native_handle(), TIOCOUTQ, &unacknowledged) == 0 &&
         unacknowledged == 0;
}

void StreamConnection::close_transport() {
  report_tls_failure(admission(), peer_name(), stream());
  stream().close();
}

}  // namespace tickwire::detail
