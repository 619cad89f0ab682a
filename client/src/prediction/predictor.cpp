#include "tickwire/detail/predictor.hpp"

#include "client/session/client_session.hpp"
#include "prediction/anticipation.hpp"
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
    bool repeats = false;
    if (schema_.wire().types()[type].each_tick) {
      const std::string buttons = schema_.wire().buttons(type, bytes);
      repeats = std::exchange(buttons_, buttons) == buttons;
    }
    for (const Rule& rule : rules_) {
      if (rule.command->number != type || !passes_checks(type, bytes)) continue;
      ErasedObject command(*rule.command->type);
      rule.decoder.decode(bytes, command.get());
      anticipation_.add(number, repeats,
                        [&rule, command = std::move(command)](ErasedObject& state) {
                          apply(rule, command, state);
                        });
    }
  }

  void follow_mirror() {
    tick_ = client_.tick();
    const auto entity = client_.entity();
    const void* found = entity ? find_(*entity) : nullptr;
    const auto before = anticipation_.follow(
        entity ? entity->id() : EntityId(),
        found != nullptr ? std::optional(ErasedObject(type_, found)) : std::nullopt,
        client_.acked(), client_.session().input_level().owed,
        [this](ErasedObject& guess, const ErasedObject& actual, std::size_t commands) {
          return reconciler_.reconcile(guess, actual.get(), commands);
        });
    if (!before) return;
    ++client_.session().predictions().corrections;
    const ErasedObject after = *anticipation_.value();
    correction_hooks.run(thrown, before->get(), after.get());
  }

  const void* value() {
    // The game's hooks can run before this one's, and must not see the last tick's prediction.
    if (tick_ != client_.tick()) follow_mirror();
    const ErasedObject* predicted = anticipation_.value();
    return predicted != nullptr ? predicted->get() : nullptr;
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

  bool passes_checks(TypeNumber type, std::string_view bytes) const {
    try {
      schema_.wire().check_values(type, bytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  static void apply(const Rule& rule, const ErasedObject& command, ErasedObject& state) {
    try {
      rule.apply(state.get(), command.get());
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
  std::uint64_t tick_ = 0;
  // Of the last input.
  std::optional<std::string> buttons_;
  Anticipation<ErasedObject> anticipation_;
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
