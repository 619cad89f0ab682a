#include "raw_client.hpp"

#include "net/address.hpp"

namespace tickwire::test {

RawClient::RawClient(const std::string& address, int receive_buffer)
    : BlockingSocket(detail::Address::parse(address).port, receive_buffer) {}

void RawClient::say_hello() const {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(detail::protocol_version);
  send(message);
}

void RawClient::answer() const {
  v1::ClientMessage message;
  message.set_answered(tick());
  send(message);
}

void RawClient::ping() const {
  v1::ClientMessage message;
  message.mutable_ping();
  send(message);
}

bool RawClient::fetch(detail::FrameReader& frames) {
  const std::string bytes = read_some(16384);
  frames.append(bytes);
  return !bytes.empty();
}

v1::Close RawClient::read_to_end() {
  v1::Close last = read_rest();
  hang_up();
  return last;
}

}  // namespace tickwire::test
