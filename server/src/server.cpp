#include "tickwire/server.hpp"

#include <utility>

#include "host.hpp"
#include "room_feed.hpp"

namespace tickwire {
namespace {

std::shared_ptr<Room> room_of(const std::shared_ptr<detail::Feed>& feed) {
  if (!feed) return nullptr;
  return {feed, &static_cast<detail::RoomFeed&>(*feed).room()};
}

}  // namespace

struct Server::State {
  State(Simulation game, const ServerOptions& options, const detail::Logger& log)
      : simulation(std::make_shared<Simulation>(std::move(game))),
        host(options, log, detail::live_rooms(simulation, log), simulation.get()),
        only_room(options.rooms.limit == 0 ? room_of(host.open(options.room)) : nullptr) {}

  std::shared_ptr<const Simulation> simulation;
  detail::Host host;
  std::shared_ptr<Room> only_room;
};

Server::Server(Simulation simulation, const ServerOptions& options)
    : state_(std::make_unique<State>(
          std::move(simulation), options,
          detail::make_logger(options.log_level, options.on_log, options.log_format))) {}

Server::~Server() = default;

std::string Server::address() const {
  const auto& address = state_->host.address();
  return address ? address->url() : std::string();
}

std::uint16_t Server::port() const {
  const auto& address = state_->host.address();
  return address ? address->port : std::uint16_t{0};
}

std::string Server::http_address() const { return state_->host.http_url(); }

std::uint16_t Server::http_port() const {
  const auto& address = state_->host.http_address();
  return address ? address->port : std::uint16_t{0};
}

Room& Server::room() {
  if (!state_->only_room) throw Error("this server hosts many rooms; use find_room");
  return *state_->only_room;
}

std::shared_ptr<Room> Server::open_room(const RoomOptions& options) {
  if (state_->only_room) throw Error("this server hosts one room; set rooms.limit for more");
  return room_of(state_->host.open(options));
}

std::shared_ptr<Room> Server::find_room(std::string_view name) {
  return room_of(state_->host.find(name));
}

bool Server::close_room(std::string_view name) { return state_->host.close(name); }

std::vector<std::string> Server::room_names() const { return state_->host.room_names(); }

void Server::run() { state_->host.run(); }

void Server::stop() { state_->host.stop(); }

}  // namespace tickwire
