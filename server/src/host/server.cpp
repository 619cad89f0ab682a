#include "tickwire/server.hpp"

#include <utility>

#include "host/host.hpp"
#include "server/live/live_room.hpp"

namespace tickwire {
namespace {

std::shared_ptr<Room> room_of(const std::shared_ptr<detail::Feed>& feed) {
  if (!feed) return nullptr;
  return {feed, &static_cast<detail::LiveRoom&>(*feed).room()};
}

}  // namespace

struct Server::State {
  State(Simulation game, const ServerOptions& options, const detail::Logger& log)
      : simulation(std::make_shared<Simulation>(std::move(game))),
        host(options, log, detail::live_rooms(simulation, log), simulation.get()),
        only_room(options.rooms.limit == 0 ? room_of(host.router().open(options.room)) : nullptr) {}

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
  const auto& address = state_->host.listener().address();
  return address ? address->url() : std::string();
}

std::uint16_t Server::port() const {
  const auto& address = state_->host.listener().address();
  return address ? address->port : std::uint16_t{0};
}

std::string Server::http_address() const { return state_->host.listener().http_url(); }

std::uint16_t Server::http_port() const {
  const auto& address = state_->host.listener().http_address();
  return address ? address->port : std::uint16_t{0};
}

Room& Server::room() {
  if (!state_->only_room) throw Error("this server hosts many rooms; use find_room");
  return *state_->only_room;
}

std::shared_ptr<Room> Server::open_room(const RoomOptions& options) {
  if (state_->only_room) throw Error("this server hosts one room; set rooms.limit for more");
  return room_of(state_->host.router().open(options));
}

std::shared_ptr<Room> Server::find_room(std::string_view name) {
  const auto room = state_->host.rooms().find(name);
  return room ? room_of(room->feed()) : nullptr;
}

bool Server::close_room(std::string_view name) {
  const auto room = state_->host.rooms().find(name);
  if (room) room->close();
  return room != nullptr;
}

std::vector<std::string> Server::room_names() const {
  std::vector<std::string> names;
  for (const auto& room : state_->host.rooms().list()) names.push_back(room->name());
  return names;
}

void Server::run() { state_->host.run(); }

void Server::stop() { state_->host.stop(); }

void Server::reload() { state_->host.reload(); }

}  // namespace tickwire
