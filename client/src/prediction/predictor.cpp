#include "tickwire/detail/predictor.hpp"

#include <deque>

#include "client/session/client_session.hpp"
#include "prediction/reconciler.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

class Predictor::State {
 public:
  State(const Client& client, const LocalSchema& schema, const LocalType& component, Finder find,
        std::vector<Step> steps)
      : client_(client),
        schema_(schema),
        type_(*component.type),
        reconciler_(schema, component),
        find_(find) {
    for (Step& step : steps) {
      const LocalType& command = schema.require(TypeKind::command, *step.command);
      rules_.push_back({&command, Decoder(schema.wire(), command.number, schema, command.number),
                        std::move(step.apply)});
    }
    follow_mirror();
  }

  // From its bytes, since the room gets the command as its precision has rounded it.
  void add_command(std::uint64_t number, TypeNumber type, std::string_view bytes) {
    if (client_.state() == ClientState::closed) return;
    for (const Rule& rule : rules_) {
      if (rule.command->number != type || !passes_checks(type, bytes)) continue;
      ErasedObject command(*rule.command->type);
      rule.decoder.decode(bytes, command.get());
      pending_.push_back({number, &rule, std::move(command)});
      if (predicted_) apply(pending_.back(), *predicted_);
    }
  }

  void follow_mirror() {
    tick_ = client_.tick();
    const auto entity = client_.entity();
    const void* actual = entity ? find_(*entity) : nullptr;
    const EntityId id = actual != nullptr ? entity->id() : EntityId();
    if (std::exchange(entity_, id) != id) settled_.reset();

    std::size_t steps = 0;
    for (; !pending_.empty() && pending_.front().number <= client_.acked(); ++steps) {
      if (settled_) apply(pending_.front(), *settled_);
      pending_.pop_front();
    }
    if (actual == nullptr) return predicted_.reset();

    const bool corrected = settled_ && !reconciler_.reconcile(*settled_, actual, steps);
    if (!settled_) settled_.emplace(type_, actual);
    const auto before = std::exchange(predicted_, ErasedObject(type_, settled_->get()));
    for (const Pending& command : pending_) apply(command, *predicted_);
    if (corrected) {
      ++client_.session().predictions().corrections;
      const ErasedObject after(type_, predicted_->get());
      correction_hooks.run(thrown, before->get(), after.get());
    }
  }

  const void* value() {
    // The game's hooks can run before this one's, and must not see the last tick's prediction.
    if (tick_ != client_.tick()) follow_mirror();
    return predicted_ ? predicted_->get() : nullptr;
  }

  HookList<const void*, const void*> correction_hooks;
  std::exception_ptr thrown;
  Hook send_hook;
  Hook tick_hook;

 private:
  struct Rule {
    const LocalType* command;
    Decoder decoder;
    std::function<void(void*, const void*)> apply;
  };
  struct Pending {
    std::uint64_t number;
    const Rule* rule;
    ErasedObject value;
  };

  bool passes_checks(TypeNumber type, std::string_view bytes) const {
    try {
      schema_.wire().check_values(type, bytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  static void apply(const Pending& command, ErasedObject& state) {
    try {
      command.rule->apply(state.get(), command.value.get());
    } catch (...) {
      // In the room this rejects the command, keeps what was written.
    }
  }

  const Client& client_;
  const LocalSchema& schema_;
  const ComponentType& type_;
  Reconciler reconciler_;
  Finder find_;
  std::vector<Rule> rules_;
  std::deque<Pending> pending_;
  std::uint64_t tick_ = 0;
  EntityId entity_;
  // The room's own value at that tick, as well as it is known: the mirror's is rounded.
  std::optional<ErasedObject> settled_;
  std::optional<ErasedObject> predicted_;
};

Predictor::Predictor(Client& client, const ComponentType& component, Finder find,
                     std::vector<Step> steps) {
  const LocalSchema& schema = client.typed().local();
  state_ = std::make_unique<State>(client, schema, schema.require(TypeKind::component, component),
                                   find, std::move(steps));
  state_->send_hook = client.on_send(std::bind_front(&State::add_command, state_.get()));
  state_->tick_hook = client.on_tick([state = state_.get()] {
    state->follow_mirror();
    if (state->thrown) std::rethrow_exception(std::exchange(state->thrown, {}));
  });
}

Predictor::~Predictor() {
  state_->send_hook.remove();
  state_->tick_hook.remove();
}

const void* Predictor::value() const { return state_->value(); }

Hook Predictor::on_correction(std::function<void(const void*, const void*)> fn) {
  return state_->correction_hooks.add(std::move(fn));
}

}  // namespace tickwire::detail
