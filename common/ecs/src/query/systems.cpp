#include "tickwire/systems.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <optional>

#include "query/parallel_run.hpp"
#include "query/pool_aligner.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire {

struct Systems::State {
  struct System {
    SystemInfo info;
    std::unique_ptr<detail::SystemFunction> function;
    std::optional<Query> filter;
    std::unique_ptr<detail::ParallelRun> parallel;

    std::string label() const { return "system " + Key(info.name).to_string(); }
    void run(detail::Core& core, const detail::Surroundings& around) const;
  };

  System* find(std::string_view name) {
    const auto found = std::find_if(systems.begin(), systems.end(),
                                    [&](const System& system) { return system.info.name == name; });
    return found == systems.end() ? nullptr : &*found;
  }

  [[noreturn]] void unknown(const char* kind, std::string_view name,
                            std::string SystemInfo::* field) const {
    std::vector<std::string_view> names;
    std::string known;
    for (const System& system : systems) {
      const std::string& each = system.info.*field;
      if (each.empty() || std::count(names.begin(), names.end(), each) > 0) continue;
      known += (names.empty() ? "" : ", ") + Key(each).to_string();
      names.push_back(each);
    }
    throw Error(std::string("unknown ") + kind + " " + Key(name).to_string() +
                " (known: " + (known.empty() ? "none" : known) + ")");
  }

  System& get(std::string_view name) {
    if (System* system = find(name)) return *system;
    unknown("system", name, &SystemInfo::name);
  }

  /// A deque, because a running system can add another.
  std::deque<System> systems;
  /// In place of a room's.
  Random random{0};
};

void Systems::State::System::run(detail::Core& core, const detail::Surroundings& around) const {
  const auto [context, step, seeds] = around;
  if (function->wants_context && context == nullptr) {
    throw Error(label() + " takes a Room, so only a room can run it");
  }
  if (function->wants_step && step == nullptr) {
    throw Error(label() + " takes a Step, so only a room or a view can run it");
  }
  if (function->wants_random && context == nullptr && step != nullptr) {
    throw Error(label() +
                " takes an EntityRandom, whose seed only the room knows, so no view can " +
                "predict it");
  }
  try {
    const detail::Visit visit{&core, filter ? &*filter : nullptr, context, true, step};
    if (parallel) {
      parallel->run(visit, static_cast<const detail::ParallelFunction&>(*function), *seeds);
    } else {
      static_cast<detail::SerialFunction&>(*function).run(visit);
    }
  } catch (...) {
    std::throw_with_nested(Error(label() + ": " + detail::thrown_text()));
  }
}

Systems::Systems() : state_(std::make_shared<State>()) {}
Systems::Systems(Systems&& other) noexcept : Systems() { state_.swap(other.state_); }

Systems& Systems::operator=(Systems&& other) noexcept {
  state_ = Systems(std::move(other)).state_;
  return *this;
}

Systems::~Systems() = default;

Systems& Systems::insert(std::string_view name, std::unique_ptr<detail::SystemFunction> function,
                         const Query* filter, std::string_view phase) {
  if (name.empty()) throw Error("a system needs a name");
  if (const State::System* other = state_->find(name)) {
    throw Error(other->label() + " was already added; give each system its own name");
  }
  State::System system{{std::string(name), true, std::string(phase)}, std::move(function)};
  if (filter != nullptr) system.filter = *filter;
  if (const auto* parallel = dynamic_cast<const detail::ParallelFunction*>(system.function.get())) {
    if (filter == nullptr && std::ranges::none_of(parallel->needs, &detail::Need::is_of_entity)) {
      throw Error(system.label() +
                  " asks nothing of an entity, so threads have nothing to share; use add");
    }
    system.parallel = std::make_unique<detail::ParallelRun>();
  }
  state_->systems.push_back(std::move(system));
  return *this;
}

Systems& Systems::enable(std::string_view name, bool on) {
  state_->get(name).info.enabled = on;
  return *this;
}

Systems& Systems::enable_phase(std::string_view phase, bool on) {
  bool found = false;
  for (State::System& system : state_->systems) {
    if (phase.empty() || system.info.phase != phase) continue;
    system.info.enabled = on;
    found = true;
  }
  if (!found) state_->unknown("phase", phase, &SystemInfo::phase);
  return *this;
}

bool Systems::enabled(std::string_view name) const { return state_->get(name).info.enabled; }

std::vector<SystemInfo> Systems::list() const {
  std::vector<SystemInfo> infos;
  infos.reserve(state_->systems.size());
  for (const State::System& system : state_->systems) infos.push_back(system.info);
  return infos;
}

void Systems::run(Registry& registry) { run(registry, {}); }

void Systems::run(Registry& registry, const detail::Surroundings& given) {
  using Clock = std::chrono::steady_clock;
  detail::Storage& storage = detail::Storage::of(detail::Access::core(registry));
  storage.require_writable();
  detail::PoolAligner aligner(storage);
  const std::shared_ptr<State> state = state_;
  detail::Surroundings around = given;
  if (around.random == nullptr) around.random = &state->random;
  for (const State::System& system : state->systems) {
    if (system.info.enabled && !system.filter) aligner.claim(&system, system.function->needs);
  }
  for (std::size_t i = 0, count = state->systems.size(); i < count; ++i) {
    State::System& system = state->systems[i];
    if (!system.info.enabled) continue;
    const Clock::time_point start = Clock::now();
    if (!storage.in_pass()) storage.settle_followers();
    if (!system.filter) aligner.arrange(&system, system.function->needs);
    system.run(storage, around);
    system.info.time += Clock::now() - start;
  }
}

}  // namespace tickwire
