#include "mock_peer.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "replication/codec/framing.hpp"
#include "schema/wire/wire_schema.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {

MockPeer::MockPeer(Manner manner, std::string greeting)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&place);
  socklen_t size = sizeof place;
  if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0 ||
      (manner != Manner::refuses && listen(socket_, 16) != 0)) {
    throw std::system_error{errno, std::generic_category(), "cannot open a port"};
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
  if (manner == Manner::refuses) return;
  thread_ = std::thread([this, manner, bytes = std::move(greeting)] {
    for (int peer = 0; (peer = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
         close(peer)) {
      send(peer, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (manner == Manner::hangs_up) shutdown(peer, SHUT_WR);
      for (std::array<char, 4096> heard{}; read(peer, heard.data(), heard.size()) > 0;) {
      }
    }
  });
}

MockPeer::~MockPeer() {
  shutdown(socket_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  close(socket_);
}

std::string stream_that_disagrees() {
  v1::ServerMessage first;
  v1::Welcome& welcome = *first.mutable_welcome();
  welcome.set_version(detail::protocol_version);
  welcome.set_run(1);
  welcome.set_tick_rate(60);
  detail::WireSchema{{.game = "mock"}}.to_proto(*welcome.mutable_schema());
  v1::ServerMessage empty;
  empty.mutable_tick()->mutable_snapshot();
  v1::ServerMessage wrong;
  wrong.mutable_tick()->set_tick(1);
  v1::Section& section = *wrong.mutable_tick()->add_sections();
  section.add_entered()->set_id(1);
  section.set_checksum(12345);
  return detail::frame_of(first) + detail::frame_of(empty) + detail::frame_of(wrong);
}

}  // namespace tickwire::test
