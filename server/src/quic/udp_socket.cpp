#include "quic/udp_socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <tuple>

#include "transport/listening_port.hpp"

namespace tickwire::detail {
namespace {

// For the tick of thousands of clients. The kernel caps it at what its settings allow.
constexpr int udp_buffer_bytes = 4 << 20;

// What a message's header points to, besides its bytes and its peer.
struct MessageParts {
  iovec bytes;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control;
};

msghdr message_of(MessageParts& parts, const SocketAddress& peer, std::size_t peer_size) {
  return {.msg_name = const_cast<char*>(peer.bytes.data()),
          .msg_namelen = static_cast<socklen_t>(peer_size),
          .msg_iov = &parts.bytes,
          .msg_iovlen = 1,
          .msg_control = parts.control.data(),
          .msg_controllen = parts.control.size()};
}

// Where the IP address lies in a socket's address, and in the control message that carries it.
struct AddressLayout {
  int level;
  int type;
  std::size_t control_bytes;
  std::size_t in_control;
  std::size_t in_address;
  std::size_t bytes;
};

AddressLayout layout_of(const SocketAddress& address) {
  if (address.size == sizeof(sockaddr_in)) {
    return {IPPROTO_IP,
            IP_PKTINFO,
            sizeof(in_pktinfo),
            offsetof(in_pktinfo, ipi_spec_dst),
            offsetof(sockaddr_in, sin_addr),
            sizeof(in_addr)};
  }
  return {IPPROTO_IPV6,
          IPV6_PKTINFO,
          sizeof(in6_pktinfo),
          offsetof(in6_pktinfo, ipi6_addr),
          offsetof(sockaddr_in6, sin6_addr),
          sizeof(in6_addr)};
}

void read_local_address(const msghdr& message, SocketAddress& local) {
  const AddressLayout layout = layout_of(local);
  const cmsghdr* control = CMSG_FIRSTHDR(&message);
  if (control == nullptr || control->cmsg_type != layout.type) return;
  std::memcpy(&local.bytes[layout.in_address], CMSG_DATA(control) + layout.in_control,
              layout.bytes);
}

void write_local_address(const SocketAddress& local, msghdr& message) {
  const AddressLayout layout = layout_of(local);
  std::memset(message.msg_control, 0, message.msg_controllen);
  auto* control = static_cast<cmsghdr*>(message.msg_control);
  control->cmsg_len = CMSG_LEN(layout.control_bytes);
  control->cmsg_level = layout.level;
  control->cmsg_type = layout.type;
  std::memcpy(CMSG_DATA(control) + layout.in_control, &local.bytes[layout.in_address],
              layout.bytes);
  message.msg_controllen = CMSG_SPACE(layout.control_bytes);
}

void send_packets(int descriptor, std::span<const QuicPacket> packets) {
  constexpr std::size_t batch = UdpSocket::batch;
  while (!packets.empty()) {
    const std::size_t count = std::min(packets.size(), batch);
    std::array<MessageParts, batch> parts;
    std::array<mmsghdr, batch> messages;
    for (std::size_t i = 0; i < count; ++i) {
      const QuicPacket& packet = packets[i];
      parts[i].bytes = {const_cast<char*>(packet.bytes.data()), packet.size};
      messages[i] = {message_of(parts[i], packet.path.remote, packet.path.remote.size)};
      write_local_address(packet.path.local, messages[i].msg_hdr);
    }
    const int sent = ::sendmmsg(descriptor, messages.data(), static_cast<unsigned>(count), 0);
    packets = packets.subspan(static_cast<std::size_t>(std::max(sent, 1)));
  }
}

}  // namespace

// QUIC would take a packet that has been overtaken for a lost one. So there is one queue, which one
// thread at a time sends, and while it has any packet all later ones join it.
class UdpSocket::PacketOutbox final : public Outbox {
 public:
  explicit PacketOutbox(int descriptor) : descriptor_(descriptor) {}

  /// Returns false, unless they `must_wait`, if they can be sent at once.
  bool add(std::span<const QuicPacket> packets, bool must_wait) {
    const std::scoped_lock lock(mutex_);
    if (!must_wait && !is_sending_ && waiting_.empty()) return false;
    if (waiting_.size() < most_packets)
      waiting_.insert(waiting_.end(), packets.begin(), packets.end());
    return true;
  }

  void send() override {
    std::unique_lock lock(mutex_);
    if (std::exchange(is_sending_, true)) return;
    while (!waiting_.empty()) {
      sending_.swap(waiting_);
      lock.unlock();
      send_packets(descriptor_, sending_);
      sending_.clear();
      lock.lock();
    }
    is_sending_ = false;
  }

 private:
  static constexpr std::size_t most_packets = 16384;

  int descriptor_;
  std::mutex mutex_;
  bool is_sending_ = false;
  std::vector<QuicPacket> waiting_;
  std::vector<QuicPacket> sending_;
};

UdpSocket::UdpSocket(boost::asio::io_context& io, const boost::asio::ip::udp::endpoint& endpoint)
    : socket_(io, endpoint),
      outbox_(std::make_shared<PacketOutbox>(socket_.native_handle())),
      bound_(SocketAddress::of(socket_.local_endpoint())) {
  keep_from_child_processes(socket_.native_handle());
  socket_.non_blocking(true);
  socket_.set_option(boost::asio::socket_base::receive_buffer_size(udp_buffer_bytes));
  socket_.set_option(boost::asio::socket_base::send_buffer_size(udp_buffer_bytes));
  const int on = 1;
  const int option = endpoint.address().is_v4() ? IP_PKTINFO : IPV6_RECVPKTINFO;
  if (::setsockopt(socket_.native_handle(), layout_of(bound_).level, option, &on, sizeof on) != 0) {
    throw boost::system::system_error(errno, boost::system::system_category());
  }
}

std::span<const UdpSocket::Received> UdpSocket::receive() {
  std::array<MessageParts, batch> parts;
  std::array<mmsghdr, batch> messages;
  for (std::size_t i = 0; i < batch; ++i) {
    const SocketAddress& peer = received_[i].path.remote;
    parts[i].bytes = {buffers_[i].data(), buffers_[i].size()};
    messages[i] = {message_of(parts[i], peer, peer.bytes.size())};
  }
  const auto count = static_cast<std::size_t>(
      std::max(::recvmmsg(socket_.native_handle(), messages.data(), batch, 0, nullptr), 0));
  for (std::size_t i = 0; i < count; ++i) {
    const msghdr& message = messages[i].msg_hdr;
    Received& packet = received_[i];
    packet.path.remote.size = message.msg_namelen;
    packet.path.local = bound_;
    read_local_address(message, packet.path.local);
    packet.bytes = {buffers_[i].data(),
                    (message.msg_flags & MSG_TRUNC) == 0 ? messages[i].msg_len : 0};
  }
  return {received_.data(), count};
}

void UdpSocket::send(std::span<const QuicPacket> packets, SendBatch* send_batch) {
  if (packets.empty() || !is_open()) return;
  if (!outbox_->add(packets, send_batch != nullptr))
    return send_packets(socket_.native_handle(), packets);
  if (send_batch != nullptr) send_batch->add(outbox_);
}

void UdpSocket::close() {
  outbox_->send();
  boost::system::error_code ignored;
  std::ignore = socket_.close(ignored);
}

}  // namespace tickwire::detail
