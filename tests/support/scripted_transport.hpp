#pragma once

#include <deque>
#include <string>
#include <utility>

#include "client/transport/client_transport.hpp"

namespace tickwire::test {

/// A client's transport on which the test plays the server. Its clock moves only in `pass`.
class ScriptedTransport final : public detail::ClientTransport {
 public:
  void deliver(std::string bytes) { events_.push_back({false, std::move(bytes), now_}); }
  void lose() { events_.push_back({true, "the connection was lost", now_}); }
  void pass(std::chrono::milliseconds time) { now_ += time; }

  void connect(std::string) override {}
  void send(std::string) override {}
  void disconnect() override { events_.clear(); }
  std::optional<detail::TransportEvent> next() override {
    if (events_.empty()) return std::nullopt;
    detail::TransportEvent event = std::move(events_.front());
    events_.pop_front();
    return event;
  }
  void wait(detail::TimePoint) override {}
  detail::TimePoint now() const override { return now_; }

 private:
  std::deque<detail::TransportEvent> events_;
  detail::TimePoint now_{std::chrono::hours(1)};
};

}  // namespace tickwire::test
