#include "packets/packet_link.hpp"

#include <limits>
#include <utility>

namespace tickwire::detail {
namespace {

// What may wait in front of a link that is not `buffered`.
constexpr Seconds longest_link_queue{1};

}  // namespace

PacketLink::Way::Way(Agenda& agenda, PacketPath& there, PacketPath& back, const Network& network,
                     Sink sink)
    : agenda_(agenda),
      flow_(agenda, there, back, 2 * network.latency + network.jitter),
      sink_(std::move(sink)) {}

PacketStream::Sink PacketLink::Way::sink() {
  return [this](std::string_view bytes) {
    pending_ -= std::max<std::size_t>(bytes.size(), 1);
    sink_(bytes, agenda_.now());
  };
}

void PacketLink::Way::write(std::string bytes, TimePoint at) {
  pending_ += std::max<std::size_t>(bytes.size(), 1);
  agenda_.add(at, [this, written = std::move(bytes)] { stream_->write(written); });
}

PacketLink::PacketLink(const Network& network, Network::Transport transport, std::uint64_t seed,
                       TimePoint now, std::uint64_t& bytes_to_client, Ends ends)
    : network_(network),
      agenda_(now),
      down_(agenda_, network, seed, true, bytes_to_client),
      up_(agenda_, network, Random(seed)(), false, bytes_to_server_),
      to_client_(agenda_, down_, up_, network, std::move(ends.client)),
      to_server_(agenda_, up_, down_, network, std::move(ends.server)) {
  if (transport == Network::Transport::tcp) {
    to_client_.stream_ = make_tcp_stream(to_client_.flow_, to_client_.sink());
    to_server_.stream_ = make_tcp_stream(to_server_.flow_, to_server_.sink());
    return;
  }
  to_client_.stream_ =
      make_quic_stream(agenda_, to_client_.flow_, repair_to_client, to_client_.sink(),
                       {.on_parity = std::move(ends.on_parity),
                        .is_short_of_bytes = std::move(ends.is_short_of_bytes),
                        .on_gap = [this] { client_saw_gap_ = true; }});
  to_server_.stream_ =
      make_quic_stream(agenda_, to_server_.flow_, repair_to_server, to_server_.sink(),
                       {.reverse_gap = [this] { return std::exchange(client_saw_gap_, false); }});
}

std::size_t PacketLink::room(TimePoint now) const {
  if (network_.bytes_per_second == 0 || network_.buffered) {
    return std::numeric_limits<std::size_t>::max();
  }
  const Seconds free = std::max(longest_link_queue - down_.queue_time(now), Seconds());
  return static_cast<std::size_t>(free.count() * static_cast<double>(network_.bytes_per_second));
}

}  // namespace tickwire::detail
