#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "link.hpp"

namespace tickwire::detail {

/// A link that never blocks, since its thread has other bots to run, and that can add latency.
/// All of that is added on the way in: a client cannot tell which way was the slow one.
class BotLink : public Link {
 public:
  BotLink(std::unique_ptr<Link> link, std::chrono::milliseconds latency)
      : link_(std::move(link)), latency_(latency) {}

  void connect(std::string hello) override {
    held_.reset();
    link_->connect(std::move(hello));
  }
  void send(std::string frames) override { link_->send(std::move(frames)); }
  void disconnect() override {
    held_.reset();
    link_->disconnect();
  }

  std::optional<LinkEvent> next() override {
    if (!held_) {
      held_ = link_->next();
      if (!held_) return std::nullopt;
      held_->at += latency_;
    }
    if (latency_.count() != 0 && held_->at > now()) return std::nullopt;
    if (held_->lost) last_loss_ = held_->data;
    return std::exchange(held_, std::nullopt);
  }
  /// Only notes when the wait would have ended.
  void wait(TimePoint until) override { wakes_at_ = held_ ? std::min(until, held_->at) : until; }
  TimePoint now() const override { return link_->now(); }

  TimePoint wakes_at() const { return wakes_at_; }
  /// Why the network last ended a connection, if it has since the last call.
  std::string take_loss() { return std::exchange(last_loss_, {}); }

 private:
  std::unique_ptr<Link> link_;
  std::chrono::milliseconds latency_;
  std::optional<LinkEvent> held_;
  TimePoint wakes_at_;
  std::string last_loss_;
};

}  // namespace tickwire::detail
