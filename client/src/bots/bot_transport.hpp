#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// A transport that never blocks, since its thread has other bots to run, and that can be a slower
/// link. All of the latency is added on the way in: a client cannot tell which way was the slow
/// one. Over QUIC the packets have had it already, so that a lost one costs what it would.
class BotTransport : public ClientTransport {
 public:
  /// With 0 `bytes_per_second` it has no limit.
  BotTransport(std::unique_ptr<ClientTransport> transport, std::chrono::milliseconds latency,
               std::size_t bytes_per_second)
      : transport_(std::move(transport)), latency_(latency), bytes_per_second_(bytes_per_second) {}

  void connect(std::string hello) override;
  void send(std::string frames) override { transport_->send(std::move(frames)); }
  void disconnect() override;

  std::optional<TransportEvent> next() override;
  /// Only notes when the wait would have ended.
  void wait(TimePoint until) override;
  TimePoint now() const override { return transport_->now(); }
  Scheme scheme() const override { return transport_->scheme(); }

  TimePoint wakes_at() const { return wakes_at_; }

 private:
  void forget();
  std::optional<TransportEvent> take_packet();

  std::unique_ptr<ClientTransport> transport_;
  std::chrono::milliseconds latency_;
  std::size_t bytes_per_second_;
  // What waits for the link, how much of that has passed, and when the link will have done that.
  std::optional<TransportEvent> queued_;
  std::size_t passed_ = 0;
  TimePoint free_at_;
  std::optional<TransportEvent> held_;
  TimePoint wakes_at_;
};

}  // namespace tickwire::detail
