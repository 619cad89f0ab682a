#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/transport/client_transport.hpp"
#include "link_buffer.hpp"
#include "packets/packet_link.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "tickwire/harness.hpp"

namespace tickwire::detail {

/// What all the transports of one harness share.
struct VirtualServer {
  TimePoint now;
  /// Null after a crash.
  std::unique_ptr<LiveRoom> feed;
  /// False once it is stopped. After its room's own end it still tells clients of that.
  bool listening = true;
  std::optional<AdmissionControl> admission;
  Logger log;
  /// Lets one time step pass, for a client that waits, and polls all the others.
  std::function<void(const VirtualTransport& waiting)> step;
};

/// Both ends of one client's connection, and the network between them.
class VirtualTransport final : public ClientTransport {
 public:
  VirtualTransport(VirtualServer& server, const Network& network, std::uint64_t seed)
      : server_(server),
        network_(network),
        random_(seed),
        peer_("client " + std::to_string(seed)) {}

  void connect(std::string hello) override;
  void send(std::string frames) override;
  void disconnect() override;
  std::optional<TransportEvent> next() override;
  void wait(TimePoint) override { server_.step(*this); }
  TimePoint now() const override { return server_.now; }
  Scheme scheme() const override {
    return transport_ == Network::Transport::quic ? Scheme::udp : Scheme::tcp;
  }

  const VirtualServer& server() const { return server_; }
  Network& network() { return network_; }
  const std::string& received() const { return received_; }
  /// From now on `received` does not grow.
  void keep_no_bytes() { keeps_bytes_ = false; }
  std::uint64_t link_bytes() const { return link_bytes_; }

  /// Gives the server all that has reached it by now, and sends what it has to send.
  void pump();
  /// Both ends lose the connection at once.
  void cut(std::string why);
  /// Whether anything is on its way, or could be.
  bool busy() const;

 private:
  using Queue = std::deque<TransportEvent>;

  void choose_link(TimePoint at);
  void serve(TimePoint until);
  void enqueue(Queue& queue, std::string_view bytes, TimePoint arrives);
  PacketLink::Way& way_of(const Queue& queue) const;
  void transmit(Queue& queue, std::string_view bytes, TimePoint at);
  void hang_up(Queue& queue, const char* why, TimePoint at);
  TimePoint arrival(const Queue& queue, TimePoint sent_at);
  void flush(TimePoint at);
  std::string take_output(TimePoint at);
  void drain_buffer(TimePoint at);

  VirtualServer& server_;
  Network network_;
  Random random_;
  std::string peer_;
  std::unique_ptr<Session> session_;
  bool open_ = false;
  TimePoint heartbeat_at_;
  TimePoint flushed_at_;
  double allowed_bytes_ = 0;
  LinkBuffer buffer_;
  // The server has hung up, which the client learns after what is in the buffer.
  bool hung_up_ = false;
  Queue to_server_;
  Queue to_client_;
  std::string received_;
  bool keeps_bytes_ = true;
  std::uint64_t link_bytes_ = 0;
  Network::Transport transport_ = Network::Transport::tcp;
  // Set once the connection needs packets. It then stands before the two queues.
  std::unique_ptr<PacketLink> packets_;
};

}  // namespace tickwire::detail
