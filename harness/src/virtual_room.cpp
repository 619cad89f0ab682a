#include "virtual_room.hpp"

#include <vector>

namespace tickwire::detail {
namespace {

constexpr std::size_t most_ticks_to_get_in = 10'000;

}  // namespace

VirtualRoom::VirtualRoom(Simulation simulation, RoomOptions options)
    : simulation_(std::move(simulation)), options_(std::move(options)) {
  // A game's mistakes are worth a warning, and the trouble that a test makes for clients is not.
  server_.log = make_logger("warning");
  server_.admission.emplace(ServerOptions{.room = options_}, make_logger("error"), &simulation_);
  server_.step = [this](const VirtualTransport& waiting) { step(true, &waiting); };
  start();
}

void VirtualRoom::abandon() const {
  if (server_.feed && !server_.feed->ended()) server_.feed->finish();
}

void VirtualRoom::start() {
  server_.feed = LiveRoom::open(simulation_, options_, server_.log, [](const auto& job) { job(); });
  server_.listening = true;
}

// Every guest is polled even if a hook throws. By number, since a hook may add a guest.
std::exception_ptr VirtualRoom::try_exchange(const VirtualTransport* unpolled) {
  std::exception_ptr thrown;
  for (const Guest& guest : guests_) guest.transport->pump();
  for (std::size_t i = 0; i < guests_.size(); ++i) {
    try {
      if (guests_[i].session != nullptr && guests_[i].transport != unpolled) guests_[i].poll();
    } catch (...) {
      if (!thrown) thrown = std::current_exception();
    }
  }
  return thrown;
}

void VirtualRoom::exchange(const VirtualTransport* unpolled) {
  if (const std::exception_ptr thrown = try_exchange(unpolled)) std::rethrow_exception(thrown);
}

void VirtualRoom::step(bool may_tick, const VirtualTransport* unpolled) {
  // This poll answers the last tick, now that the test has had its turn.
  if (options_.lockstep) exchange(unpolled);
  for (const Guest& guest : guests_) {
    if (may_tick && guest.session != nullptr) guest.session->send_due_inputs();
  }
  server_.now += std::chrono::round<TimePoint::duration>(
      std::chrono::duration<double>(1 / options_.tick_rate));
  for (const Guest& guest : guests_) guest.transport->pump();
  const bool ticks = may_tick && server_.feed && server_.feed->ready();
  if (ticks) {
    // On which ticks the room saves must not depend on the speed of the disk.
    server_.feed->wait_for_disk();
    server_.feed->tick(server_.now);
  }
  const std::exception_ptr thrown = try_exchange(unpolled);
  if (ticks && server_.feed->ended()) finish();
  if (thrown) std::rethrow_exception(thrown);
  if (!ticks) return;
  if (const auto error = server_.feed->take_handler_error()) throw Error(*error);
}

void VirtualRoom::finish() const {
  if (const auto error = server_.feed->finish()) throw Error(*error);
}

void VirtualRoom::wait_until_in(const ClientSession& guest) {
  exchange();
  for (std::size_t ticks = 0; guest.state() == ClientState::connecting; ++ticks) {
    if (ticks == most_ticks_to_get_in) {
      throw Error("the room never let the client in; if it waits for more, use connect()");
    }
    tick();
  }
  if (guest.close_reason()) throw Error("the client is closed: " + guest.close_reason()->text);
}

void VirtualRoom::settle() {
  exchange();
  // Heartbeats and reconnections can keep a slow network busy for ever, so each client is waited
  // for only until it has once been quiet, and for a minute at most.
  std::vector<const VirtualTransport*> busy;
  busy.reserve(guests_.size());
  for (const Guest& guest : guests_) busy.push_back(guest.transport);
  const auto limit = server_.now + std::chrono::minutes(1);
  for (;; step(false)) {
    std::erase_if(busy, [](const VirtualTransport* transport) { return !transport->busy(); });
    if (busy.empty() || server_.now >= limit) return;
  }
}

void VirtualRoom::stop() {
  server_.listening = false;
  if (!server_.feed || server_.feed->ended()) return;
  finish();
  settle();
}

void VirtualRoom::crash() {
  for (const Guest& guest : guests_) guest.transport->cut("the server crashed");
  server_.feed.reset();
}

}  // namespace tickwire::detail
