#include "virtual_transport.hpp"

#include <algorithm>

#include "net/quic/quic.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* server_hung_up = "the server closed the connection";

}  // namespace

void VirtualTransport::connect(std::string hello) {
  session_.reset();
  to_server_.clear();
  buffer_.clear();
  hung_up_ = false;
  packets_.reset();
  transport_ = network_.transport;
  if (network_.offline || !server_.feed || !server_.listening) {
    return hang_up(to_client_, "connection refused", now());
  }
  session_ = std::make_unique<Session>(*server_.admission, Peer{peer_, "127.0.0.1"}, now(),
                                       server_.feed.get());
  session_->sender().count_losses_with(
      [this] { return packets_ ? packets_->to_client().losses() : 0; });
  open_ = true;
  heartbeat_at_ = flushed_at_ = now();
  send(std::move(hello));
}

void VirtualTransport::choose_link(TimePoint at) {
  const std::array shares{network_.loss, network_.reordered, network_.duplicated};
  if (!std::ranges::all_of(shares, [](double share) { return share >= 0 && share <= 1; })) {
    throw Error("a Network's loss, reordered and duplicated are shares, from 0 to 1");
  }
  const bool quic = transport_ == Network::Transport::quic;
  if (quic && !quic_is_built()) throw Error(quic_is_missing);
  if (packets_ || !buffer_.empty() || (!quic && std::ranges::max(shares) == 0)) return;
  const auto end_at = [this](Queue& queue, const char* why) {
    return [this, &queue, why](std::string_view bytes, TimePoint arrives) {
      if (&queue == &to_client_ && !open_) return;
      if (!queue.empty()) arrives = std::max(arrives, queue.back().at);
      bytes.empty() ? queue.push_back({true, why, arrives}) : enqueue(queue, bytes, arrives);
    };
  };
  const auto on_parity = [this](std::size_t bytes) {
    if (session_) session_->note_parity(bytes);
  };
  const auto is_short = [this] { return session_ && session_->sender().is_short_of_bytes(); };
  packets_ =
      std::make_unique<PacketLink>(network_, transport_, random_(), at, link_bytes_,
                                   PacketLink::Ends{end_at(to_client_, server_hung_up),
                                                    end_at(to_server_, ""), on_parity, is_short});
}

PacketLink::Way& VirtualTransport::way_of(const Queue& queue) const {
  return &queue == &to_client_ ? packets_->to_client() : packets_->to_server();
}

void VirtualTransport::send(std::string frames) {
  if (!open_) return;
  choose_link(now());
  transmit(to_server_, frames, now());
}

void VirtualTransport::disconnect() {
  if (std::exchange(open_, false)) hang_up(to_server_, "", now());
  to_client_.clear();
}

std::optional<TransportEvent> VirtualTransport::next() {
  if (to_client_.empty() || to_client_.front().at > now()) return std::nullopt;
  TransportEvent event = std::move(to_client_.front());
  to_client_.pop_front();
  if (!event.lost && keeps_bytes_) received_ += event.data;
  return event;
}

TimePoint VirtualTransport::arrival(const Queue& queue, TimePoint sent_at) {
  const std::chrono::microseconds late(random_.integer<std::int64_t>(0, network_.jitter.count()));
  return std::max(sent_at + network_.latency + late, queue.empty() ? sent_at : queue.back().at);
}

void VirtualTransport::transmit(Queue& queue, std::string_view bytes, TimePoint at) {
  if (packets_) {
    if (!bytes.empty()) way_of(queue).write(std::string(bytes), at);
    return;
  }
  const std::size_t segments = (bytes.size() + tcp_segment_bytes - 1) / tcp_segment_bytes;
  if (&queue == &to_client_) link_bytes_ += bytes.size() + segments * tcp_header_bytes;
  enqueue(queue, bytes, arrival(queue, at));
}

void VirtualTransport::enqueue(Queue& queue, std::string_view bytes, TimePoint arrives) {
  while (!bytes.empty()) {
    const std::size_t largest = network_.largest_piece;
    const auto piece =
        bytes.substr(0, largest == 0 ? bytes.size() : random_.integer<std::size_t>(1, largest));
    queue.push_back({false, std::string(piece), arrives});
    bytes.remove_prefix(piece.size());
  }
}

void VirtualTransport::hang_up(Queue& queue, const char* why, TimePoint at) {
  if (packets_) return way_of(queue).write({}, at);
  queue.push_back({true, why, arrival(queue, at)});
}

void VirtualTransport::pump() {
  if (open_ && now() >= heartbeat_at_) {
    heartbeat_at_ = now() + heartbeat_interval;
    send(heartbeat_frame(now()));
  }
  const auto run_packets = [this] {
    while (packets_ && packets_->agenda().run_next(now())) serve(packets_->agenda().now());
  };
  run_packets();
  serve(now());
  if (session_) {
    session_->check_time(now());
    flush(now());
  }
  run_packets();
  if (session_) return;
  to_server_.clear();
  drain_buffer(now());
}

void VirtualTransport::serve(TimePoint until) {
  for (; session_ && !to_server_.empty() && to_server_.front().at <= until;
       to_server_.pop_front()) {
    const TransportEvent& event = to_server_.front();
    if (event.lost) {
      session_.reset();
    } else {
      session_->receive(event.data, event.at);
      flush(event.at);
    }
  }
}

std::string VirtualTransport::take_output(TimePoint at) {
  const std::chrono::duration<double> passed = std::max(at, flushed_at_) - flushed_at_;
  flushed_at_ = std::max(at, flushed_at_);
  const auto rate = network_.buffered ? 0 : static_cast<double>(network_.bytes_per_second);
  allowed_bytes_ = packets_ ? static_cast<double>(packets_->room(at))
                            : std::min(allowed_bytes_ + passed.count() * rate, rate);

  std::string bytes;
  std::string_view view;
  while (!network_.stalled && !session_->queue().empty() &&
         session_->queue().peek({&view, 1}) != 0) {
    if (rate > 0) view = view.substr(0, static_cast<std::size_t>(allowed_bytes_));
    if (view.empty()) break;
    allowed_bytes_ = std::max(0.0, allowed_bytes_ - static_cast<double>(view.size()));
    bytes += view;
    session_->queue().consume(view.size());
  }
  return bytes;
}

void VirtualTransport::flush(TimePoint at) {
  choose_link(at);
  const std::string bytes = take_output(at);
  if ((network_.buffered && !packets_) || !buffer_.empty()) {
    drain_buffer(at);
    buffer_.add(bytes);
  } else if (open_) {
    transmit(to_client_, bytes, at);
  }
  if (session_->done()) {
    session_.reset();
    hung_up_ = true;
  }
  drain_buffer(at);
}

void VirtualTransport::drain_buffer(TimePoint at) {
  if (!open_) return buffer_.clear();
  buffer_.drain(network_.bytes_per_second, at, [this](const std::string& bytes, TimePoint sent_at) {
    transmit(to_client_, bytes, sent_at);
  });
  if (buffer_.empty() && std::exchange(hung_up_, false)) {
    hang_up(to_client_, server_hung_up, at);
  }
}

void VirtualTransport::cut(std::string why) {
  session_.reset();
  to_server_.clear();
  buffer_.clear();
  hung_up_ = false;
  packets_.reset();
  if (!open_) return;
  to_client_.clear();
  to_client_.push_back({true, std::move(why), now()});
}

bool VirtualTransport::busy() const {
  if (packets_ && open_ && packets_->to_client().busy()) return true;
  if (packets_ && session_ && packets_->to_server().busy()) return true;
  return !to_client_.empty() || (open_ && !buffer_.empty()) ||
         (session_ && (!to_server_.empty() || (!network_.stalled && !session_->queue().empty())));
}

}  // namespace tickwire::detail
