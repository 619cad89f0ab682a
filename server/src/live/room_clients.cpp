#include "live/room_clients.hpp"

#include <spdlog/fmt/fmt.h>

#include <utility>

namespace tickwire::detail {

TickSender::Delivery RoomClients::delivery() const {
  return skips_nobody() ? TickSender::Delivery::must_arrive : TickSender::Delivery::may_skip;
}

const GameReplication::View* RoomClients::view_of(const Client& client) const {
  return client.sees_all() ? &replication_.spectators() : replication_.view_of(client.eyes);
}

std::vector<Attendees::Client> RoomClients::list() const {
  std::vector<Attendees::Client> all;
  all.reserve(clients_.size());
  for (const auto& [session, client] : clients_) {
    all.push_back({session, client.seat != nullptr ? static_cast<std::uint32_t>(client.eyes) : 0});
  }
  return all;
}

const char* RoomClients::hold() const {
  if (!skips_nobody()) return nullptr;
  for (const auto& entry : clients_) {
    const TickSender& sender = entry.first->sender();
    if (sender.congested()) return "the room is waiting for a client that reads slowly";
    if (options_.lockstep && !sender.answered()) {
      return "the room is in lockstep, and is waiting for a client's answer";
    }
  }
  return nullptr;
}

bool RoomClients::add_to(Demand& demand) const {
  bool watched = false;
  for (const auto& [session, client] : clients_) {
    demand.clients[session->sender().format()] = true;
    watched = watched || client.sees_all();
  }
  return watched;
}

void RoomClients::greet(Session& session, const Client& client) {
  GameReplication::Tick tick(replication_, *view_of(client));
  session.sender().send(tick, writer_, delivery(), session.heard_at());
}

void RoomClients::flush_all() {
  for (const auto& entry : clients_) flush(*entry.first);
}

void RoomClients::flush_leaving() {
  for (const Departure& departure : game_.last_step().departures) {
    const Seat& seat = seats_.at(departure.player);
    if (seat.session != nullptr) flush(*seat.session);
  }
  for (Session* session : stranded()) flush(*session);
}

void RoomClients::flush(Session& session) {
  if (!session.sender().thinned()) return;
  GameReplication::Tick tick(replication_, *view_of(clients_.at(&session)));
  session.sender().flush(tick, writer_);
}

void RoomClients::send_tick(TimePoint now) {
  receivers_.clear();
  for (const auto& [session, client] : clients_) {
    const GameReplication::View* view = view_of(client);
    if (view != nullptr) receivers_.push_back({&session->sender(), client.seat, view});
  }
  for (const auto& [sender, seat, view] : receivers_) {
    GameReplication::Tick tick(replication_, *view);
    if (sender->thinned()) sender->prepare(tick);
  }
  each_fetched(
      receivers_,
      [](const Receiver& each) {
        fetch_early(each.sender, sizeof(TickSender));
        fetch_early(each.seat, each.seat != nullptr ? sizeof(Seat) : 0);
        fetch_early(each.view, sizeof(GameReplication::View));
      },
      [](const Receiver& each) {
        each.sender->fetch();
        each.view->groups.held().fetch();
      },
      [](const Receiver& each) {
        each.sender->queue().fetch_bytes();
        each.view->groups.held().fetch_deltas(each.sender->format());
      },
      [this, now](const Receiver& each) {
        const auto [sender, seat, view] = each;
        GameReplication::Tick tick(replication_, *view);
        sender->set_budget(skips_nobody() || seat == nullptr ? 0 : view->budget);
        sender->send(tick, writer_, delivery(), now);
        if (seat != nullptr && seat->commands.has_waiting()) seats_.release_commands(*seat);
      });
}

std::vector<Session*> RoomClients::stranded() const {
  std::vector<Session*> found;
  if (game_.last_step().departures.empty()) return found;
  for (const auto& [session, client] : clients_) {
    if (client.seat != nullptr || client.sees_all()) continue;
    if (!game_.players().contains(client.eyes)) found.push_back(session);
  }
  return found;
}

void RoomClients::dismiss_stranded() {
  for (Session* session : stranded()) {
    const auto player = static_cast<std::uint32_t>(clients_.at(session).eyes);
    session->refuse({Refusal::player, fmt::format("player {} has left the room", player)});
  }
}

void RoomClients::end(const RoomEnding& ending) {
  while (!clients_.empty()) {
    const auto [session, client] = *clients_.begin();
    if (const auto* view = ending.code != CloseCode::failed ? view_of(client) : nullptr) {
      GameReplication::Tick tick(replication_, *view);
      session->sender().send_last_state(tick, writer_);
    }
    auto fate = client.seat != nullptr ? ending.fates.of(client.seat->secret_hash) : nullptr;
    fate ? session->tell(std::move(fate)) : session->close(ending.code, ending.reason);
  }
}

}  // namespace tickwire::detail
