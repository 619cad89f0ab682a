#include "module_game.hpp"

#include <algorithm>

#include "c/api/entry.hpp"

namespace tickwire::detail {
namespace {

/// Lends the game's transport to a session, so that its farewell can arrive after it is gone.
class LentTransport final : public ClientTransport {
 public:
  LentTransport(std::shared_ptr<ModuleGame> game, VirtualTransport& transport)
      : game_(std::move(game)), transport_(transport) {}

  void connect(std::string hello) override { transport_.connect(std::move(hello)); }
  void send(std::string frames) override { transport_.send(std::move(frames)); }
  void disconnect() override { transport_.disconnect(); }
  std::optional<TransportEvent> next() override { return transport_.next(); }
  void wait(TimePoint) override {}
  TimePoint now() const override { return transport_.now(); }

 private:
  std::shared_ptr<ModuleGame> game_;
  VirtualTransport& transport_;
};

}  // namespace

class ModuleGame::Mirror final : public LiveMirror {
 public:
  Mirror(ModuleGame& game, VirtualTransport& transport, ClientSessionOptions options)
      : LiveMirror(std::make_unique<LentTransport>(game.shared_from_this(), transport),
                   std::move(options)),
        game_(game) {
    // A poll comes before the caller's turn, in which it may give a newer input for the next tick.
    session().inputs().leave_to_caller();
    game.mirrors_.push_back(this);
    game.room_.guests().push_back({&transport, &session(), [this] { follow_game(); }});
  }

  ~Mirror() override {
    std::erase(game_.mirrors_, this);
    std::ranges::find(game_.room_.guests(), &session(), &VirtualRoom::Guest::session)->session =
        nullptr;
  }

  tw_status poll(Reach, double) override {
    throw_invalid("the game polls its own clients; tick the game");
  }

 private:
  void follow_game() {
    const BusyMirror busy(*this);
    catch_up(Reach::all_due);
    end_poll();
  }

  ModuleGame& game_;
};

std::unique_ptr<LiveMirror> ModuleGame::join(ClientSessionOptions options, const Network& network) {
  forget_the_gone();
  drop_notices();
  auto transport = std::make_unique<VirtualTransport>(room_.server(), network, ++joins_);
  transport->keep_no_bytes();
  auto mirror = std::make_unique<Mirror>(*this, *transport, std::move(options));
  transports_.push_back(std::move(transport));
  room_.wait_until_in(mirror->session());
  return mirror;
}

void ModuleGame::forget_the_gone() {
  std::erase_if(room_.guests(), [this](const VirtualRoom::Guest& guest) {
    if (guest.session != nullptr || guest.transport->busy()) return false;
    std::erase_if(transports_, [&](const auto& each) { return each.get() == guest.transport; });
    return true;
  });
}

void ModuleGame::drop_notices() {
  for (Mirror* mirror : mirrors_) mirror->notices().clear();
}

bool ModuleGame::tick(bool keep_notices) {
  if (!keep_notices) drop_notices();
  const LiveRoom& feed = *room_.server().feed;
  if (!feed.ended()) room_.tick();
  // Its clients hear of the end, however far away they are.
  if (feed.ended()) room_.settle();
  return !feed.ended();
}

RoomEditor& ModuleGame::editor() {
  if (!editor_) editor_.emplace(room_.simulation().schema, room().registry());
  return *editor_;
}

bool ModuleGame::is_busy() const {
  return std::ranges::any_of(mirrors_, [](const Mirror* each) { return each->is_busy.load(); });
}

}  // namespace tickwire::detail
