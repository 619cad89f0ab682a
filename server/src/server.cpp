#include "tickwire/server.hpp"

#include <utility>

#include "room_feed.hpp"
#include "tick_loop.hpp"

namespace tickwire {

struct Server::State {
  State(Simulation game, const ServerOptions& options, const detail::Logger& log)
      : simulation(std::move(game)),
        loop(options, log, simulation.page),
        feed(simulation, options.room, log, loop.executor()) {}

  Simulation simulation;
  detail::TickLoop loop;
  detail::RoomFeed feed;
};

Server::Server(Simulation simulation, const ServerOptions& options)
    : state_(std::make_unique<State>(std::move(simulation), options,
                                     detail::make_logger(options.log_level, options.on_log))) {}

Server::~Server() = default;

std::string Server::address() const {
  const auto& address = state_->loop.address();
  return address ? address->url() : std::string();
}

std::uint16_t Server::port() const {
  const auto& address = state_->loop.address();
  return address ? address->port : std::uint16_t{0};
}

std::string Server::http_address() const {
  const auto& address = state_->loop.http_address();
  return address ? "http://" + address->authority() : std::string();
}

std::uint16_t Server::http_port() const {
  const auto& address = state_->loop.http_address();
  return address ? address->port : std::uint16_t{0};
}

Room& Server::room() { return state_->feed.room(); }

void Server::run() { state_->loop.run(state_->feed); }

void Server::stop() { state_->loop.stop(); }

}  // namespace tickwire
