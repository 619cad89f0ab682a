#include "virtual_transport.hpp"

#include <algorithm>

namespace tickwire::detail {

void VirtualTransport::connect(std::string hello) {
  session_.reset();
  to_server_.clear();
  buffer_.clear();
  hung_up_ = false;
  if (network_.offline || !server_.feed || !server_.listening) {
    return hang_up(to_client_, "connection refused", now());
  }
  session_ = std::make_unique<Session>(*server_.admission, Peer{peer_, "127.0.0.1"}, now(),
                                       server_.feed.get());
  open_ = true;
  heartbeat_at_ = flushed_at_ = now();
  send(std::move(hello));
}

void VirtualTransport::send(std::string frames) {
  if (open_) transmit(to_server_, frames, now());
}

void VirtualTransport::disconnect() {
  if (std::exchange(open_, false)) hang_up(to_server_, {}, now());
  to_client_.clear();
}

std::optional<TransportEvent> VirtualTransport::next() {
  if (to_client_.empty() || to_client_.front().at > now()) return std::nullopt;
  TransportEvent event = std::move(to_client_.front());
  to_client_.pop_front();
  if (!event.lost) received_ += event.data;
  return event;
}

TimePoint VirtualTransport::arrival(const Queue& queue, TimePoint sent_at) {
  const std::chrono::microseconds late(random_.integer<std::int64_t>(0, network_.jitter.count()));
  return std::max(sent_at + network_.latency + late, queue.empty() ? sent_at : queue.back().at);
}

void VirtualTransport::transmit(Queue& queue, std::string_view bytes, TimePoint at) {
  const TimePoint arrives = arrival(queue, at);
  while (!bytes.empty()) {
    const std::size_t largest = network_.largest_piece;
    const auto piece =
        bytes.substr(0, largest == 0 ? bytes.size() : random_.integer<std::size_t>(1, largest));
    queue.push_back({false, std::string(piece), arrives});
    bytes.remove_prefix(piece.size());
  }
}

void VirtualTransport::hang_up(Queue& queue, std::string why, TimePoint at) {
  queue.push_back({true, std::move(why), arrival(queue, at)});
}

void VirtualTransport::pump() {
  if (open_ && now() >= heartbeat_at_) {
    heartbeat_at_ = now() + heartbeat_interval;
    send(heartbeat_frame(now()));
  }
  for (; session_ && !to_server_.empty() && to_server_.front().at <= now();
       to_server_.pop_front()) {
    const TransportEvent& event = to_server_.front();
    if (event.lost) {
      session_.reset();
    } else {
      session_->receive(event.data, event.at);
      flush(event.at);
    }
  }
  if (session_) {
    session_->check_time(now());
    flush(now());
  }
  if (session_) return;
  to_server_.clear();
  drain_buffer(now());
}

std::string VirtualTransport::take_output(TimePoint at) {
  const std::chrono::duration<double> passed = std::max(at, flushed_at_) - flushed_at_;
  flushed_at_ = std::max(at, flushed_at_);
  const auto rate = network_.buffered ? 0 : static_cast<double>(network_.bytes_per_second);
  allowed_bytes_ = std::min(allowed_bytes_ + passed.count() * rate, rate);

  std::string bytes;
  std::string_view view;
  while (!network_.stalled && session_->queue().peek({&view, 1}) != 0) {
    if (rate > 0) view = view.substr(0, static_cast<std::size_t>(allowed_bytes_));
    if (view.empty()) break;
    allowed_bytes_ = std::max(0.0, allowed_bytes_ - static_cast<double>(view.size()));
    bytes += view;
    session_->queue().consume(view.size());
  }
  return bytes;
}

void VirtualTransport::flush(TimePoint at) {
  const std::string bytes = take_output(at);
  if (network_.buffered || !buffer_.empty()) {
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
    hang_up(to_client_, "the server closed the connection", at);
  }
}

void VirtualTransport::cut(std::string why) {
  session_.reset();
  to_server_.clear();
  buffer_.clear();
  hung_up_ = false;
  if (!open_) return;
  to_client_.clear();
  to_client_.push_back({true, std::move(why), now()});
}

bool VirtualTransport::busy() const {
  return !to_client_.empty() || (open_ && !buffer_.empty()) ||
         (session_ && (!to_server_.empty() || (!network_.stalled && !session_->queue().empty())));
}

}  // namespace tickwire::detail
