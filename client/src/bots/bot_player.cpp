#include "client/bots/bot_player.hpp"

#include <random>

#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

class RandomPlayer : public BotPlayer {
 public:
  explicit RandomPlayer(BotSeat seat)
      : listener_(*seat.listener),
        has_mirror_(seat.options.mirror),
        holds_input_(seat.holds_input),
        random_(seat.seed),
        session_(std::move(seat.transport), std::move(seat.options)) {}

  ClientSession& session() override { return session_; }

  void poll() override {
    while (const Arrival* arrival = session_.next()) {
      if (arrival->replaced) learn_commands();
      if (arrival->rollback) listener_.on_rollback(*arrival->rollback);
      for (const auto& [sequence, reason] : arrival->log->rejected) listener_.on_rejected(reason);
    }
    for (const std::string& what : session_.take_desyncs()) listener_.on_desync(what);
    session_.end_poll();
  }

  void take_turn() override {
    if (commands_.empty()) return;
    const TypeNumber type = commands_[random_() % commands_.size()];
    const std::uint64_t seed = random_();
    std::string value = schema_.random_message(type, seed, some_entities(seed));
    if (holds_input_ && schema_.types()[type].each_tick && session_.player() != 0) {
      return session_.hold_input(schema_, type, std::move(value));
    }
    session_.send(type, std::move(value));
  }

 private:
  void learn_commands() {
    schema_ = WireSchema::from_proto(session_.welcome().schema());
    commands_.clear();
    session_.inputs().let_go();
    for (TypeNumber type = 0; type < schema_.types().size(); ++type) {
      if (schema_.types()[type].kind == TypeKind::command) commands_.push_back(type);
    }
  }

  // Picks slots at random, since listing a large world on every turn would cost more than
  // mirroring it. A bot without a mirror knows only its own entity.
  std::vector<EntityId> some_entities(std::uint64_t seed) const {
    std::vector<EntityId> ids;
    std::minstd_rand pick{static_cast<std::uint32_t>(seed)};
    const auto groups = has_mirror_ ? session_.wire_state().groups() : std::vector<const Group*>{};
    for (int tries = 0; tries < 16 && !groups.empty(); ++tries) {
      const Group& group = *groups[pick() % groups.size()];
      if (group.ids().empty()) continue;
      const EntityId id = group.ids()[pick() % group.ids().size()];
      if (id && id != EntityId::global()) ids.push_back(id);
    }
    if (ids.empty() && session_.me()) ids.push_back(session_.me());
    return ids;
  }

  BotListener& listener_;
  bool has_mirror_;
  bool holds_input_;
  std::mt19937_64 random_;
  WireSchema schema_;
  std::vector<TypeNumber> commands_;
  ClientSession session_;
};

}  // namespace

class ScriptedPlayer : public BotPlayer {
 public:
  ScriptedPlayer(BotSeat seat, const Schema& schema, const std::function<void(Bot&)>& behaviour)
      : bot_(schema, std::move(seat.transport), seat.options) {
    bot_.index_ = seat.index;
    bot_.seed_ = seat.seed;
    BotListener* listener = seat.listener;
    bot_.on_rejected(
        [listener](std::uint64_t, std::string_view why) { listener->on_rejected(why); });
    bot_.on_rollback([listener](const Rollback& rollback) { listener->on_rollback(rollback); });
    bot_.on_desync([listener](std::string_view what) { listener->on_desync(what); });
    behaviour(bot_);
  }

  ClientSession& session() override { return bot_.session(); }

  // In lockstep a poll applies one tick, and only the next one answers it.
  void poll() override {
    const ClientCounters& counters = bot_.session().counters();
    for (std::uint64_t ticks = counters.ticks; bot_.poll() && counters.ticks != ticks;) {
      ticks = counters.ticks;
    }
  }

  void take_turn() override {
    if (bot_.turn_) bot_.turn_();
  }

 private:
  Bot bot_;
};

std::unique_ptr<BotPlayer> make_random_player(BotSeat seat) {
  return std::make_unique<RandomPlayer>(std::move(seat));
}

std::unique_ptr<BotPlayer> make_scripted_player(BotSeat seat, const Schema& schema,
                                                const std::function<void(Bot&)>& behaviour) {
  return std::make_unique<ScriptedPlayer>(std::move(seat), schema, behaviour);
}

}  // namespace tickwire::detail

namespace tickwire {

Bot::Bot(const Schema& schema, std::unique_ptr<detail::ClientTransport> transport,
         const detail::ClientSessionOptions& options)
    : Client(schema, std::move(transport), options.room, options.client),
      name_(options.client.name) {}

}  // namespace tickwire
