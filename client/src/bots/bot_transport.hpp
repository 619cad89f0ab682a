#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// A transport that never blocks, since its thread has other bots to run, and that can add latency.
/// All of that is added on the way in: a client cannot tell which way was the slow one.
class BotTransport : public ClientTransport {
 public:
  BotTransport(std::unique_ptr<ClientTransport> transport, std::chrono::milliseconds latency)
      : transport_(std::move(transport)), latency_(latency) {}

  void connect(std::string hello) override {
    held_.reset();
    transport_->connect(std::move(hello));
  }
  void send(std::string frames) override { transport_->send(std::move(frames)); }
  void disconnect() override {
    held_.reset();
    transport_->disconnect();
  }

  std::optional<TransportEvent> next() override {
    if (!held_) {
      held_ = transport_->next();
      if (!held_) return std::nullopt;
      held_->at += latency_;
    }
    if (latency_.count() != 0 && held_->at > now()) return std::nullopt;
    return std::exchange(held_, std::nullopt);
  }
  /// Only notes when the wait would have ended.
  void wait(TimePoint until) override { wakes_at_ = held_ ? std::min(until, held_->at) : until; }
  TimePoint now() const override { return transport_->now(); }

  TimePoint wakes_at() const { return wakes_at_; }

 private:
  std::unique_ptr<ClientTransport> transport_;
  std::chrono::milliseconds latency_;
  std::optional<TransportEvent> held_;
  TimePoint wakes_at_;
};

}  // namespace tickwire::detail
