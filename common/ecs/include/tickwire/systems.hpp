#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickwire/detail/parallel_visit.hpp"
#include "tickwire/query.hpp"
#include "tickwire/registry.hpp"

namespace tickwire {
namespace detail {

/// A system's function, with its type erased.
struct SystemFunction {
  virtual ~SystemFunction() = default;

  std::span<const Need> needs;
  bool wants_context = false;
  bool wants_step = false;
  bool wants_random = false;
};

struct SerialFunction : SystemFunction {
  virtual void run(const Visit& visit) = 0;
};

struct ParallelFunction : SystemFunction {
  virtual void run(const Slice& slice) const = 0;

  /// The first `parameters` needs are those of its parameters.
  std::size_t parameters = 0;
  std::span<const ComponentType* const> copied;
};

struct Surroundings;

/// Makes a function part of a type, so that calls to it can be inlined.
template <auto Fn, class = decltype(parameters_of(Fn))>
struct Inlined {};
template <auto Fn, class... P>
struct Inlined<Fn, Parameters<P...>> {
  void operator()(P... arguments) const { static_cast<void>(Fn(std::forward<P>(arguments)...)); }
};

}  // namespace detail

/// A system, as `Systems::list` reports it.
struct SystemInfo {
  std::string name;
  bool enabled = true;
  std::string phase;
  /// How long all its runs have taken. It differs from run to run, so no game state may follow it.
  std::chrono::nanoseconds time{};
};

/// Named functions that run in the order added. A function's parameters say what it needs: `T&`,
/// `const T&`, `T*`, `const T*`, `Named`, `With`, `Without`, `Entity`, `Variable` and `Registry&`.
/// It is called for each entity that fits, or once if it has no filter and asks nothing of one.
class Systems {
 public:
  Systems();
  /// What is left behind has no systems. A run that has begun ends with those that it had.
  Systems(Systems&& other) noexcept;
  Systems& operator=(Systems&& other) noexcept;
  ~Systems();

  /// Adds a system, switched on. A phase is a label for switching several at once, and does not
  /// affect the order. Throws if the name is empty or taken.
  template <class Fn>
  Systems& add(std::string_view name, Fn fn, std::string_view phase = {}) {
    return insert(name, erase_type(std::move(fn)), nullptr, phase);
  }
  /// Adds a system that visits only the entities that match `filter`.
  template <class Fn>
  Systems& add(std::string_view name, Fn fn, const Query& filter, std::string_view phase = {}) {
    return insert(name, erase_type(std::move(fn)), &filter, phase);
  }
  /// `add<swim>("swim")` lets the compiler inline a plain function into the loop, as it does a
  /// lambda. `add("swim", swim)` calls it through a pointer.
  template <auto Fn, class... Options>
  Systems& add(std::string_view name, const Options&... options) {
    return add(name, detail::Inlined<Fn>(), options...);
  }

  /// Like `add`, but threads share the system's entities, and the result is the same for any number
  /// of them. Besides components, it can take `ConstEntity`, `const Registry&`,
  /// `Variable<const T>`, `const Step&`, and `EntityRandom` and `Deferred` of parallel.hpp. Through
  /// a handle it reads every entity as it was when the system began, and any write throws. If `fn`
  /// throws, the other entities are still visited, nothing deferred happens, and the first entity's
  /// exception counts.
  template <class Fn>
  Systems& add_parallel(std::string_view name, Fn fn, std::string_view phase = {}) {
    return insert(name, erase_parallel(std::move(fn)), nullptr, phase);
  }
  template <class Fn>
  Systems& add_parallel(std::string_view name, Fn fn, const Query& filter,
                        std::string_view phase = {}) {
    return insert(name, erase_parallel(std::move(fn)), &filter, phase);
  }
  template <auto Fn, class... Options>
  Systems& add_parallel(std::string_view name, const Options&... options) {
    return add_parallel(name, detail::Inlined<Fn>(), options...);
  }

  /// Switch a system, or every system of a phase, with effect at once. An unknown name throws.
  Systems& enable(std::string_view name, bool on = true);
  Systems& disable(std::string_view name) { return enable(name, false); }
  Systems& enable_phase(std::string_view phase, bool on = true);
  Systems& disable_phase(std::string_view phase) { return enable_phase(phase, false); }
  /// Whether a system is switched on. An unknown name throws.
  bool enabled(std::string_view name) const;
  /// Every system, in running order.
  std::vector<SystemInfo> list() const;

  /// Runs each enabled system once; one added meanwhile waits for the next run. An exception ends
  /// the run, and is rethrown as an Error that names the system and nests the original.
  void run(Registry& registry);

 private:
  friend struct detail::Access;
  struct State;

  void run(Registry& registry, const detail::Surroundings& given);

  template <class Fn>
  static std::unique_ptr<detail::SystemFunction> erase_type(Fn fn) {
    using Takes = detail::SignatureOf<Fn>;
    if constexpr (Takes::valid) {
      struct Function final : detail::SerialFunction {
        explicit Function(Fn&& from) : held(std::move(from)) {
          needs = Takes::needs();
          wants_context = Takes::wants_context;
          wants_step = Takes::wants_step;
        }
        void run(const detail::Visit& visit) override { Takes::run(visit, held); }
        Fn held;
      };
      return std::unique_ptr<detail::SystemFunction>(new Function(std::move(fn)));
    } else {
      Takes::refuse();
      return nullptr;
    }
  }
  template <class Fn>
  static std::unique_ptr<detail::SystemFunction> erase_parallel(Fn fn) {
    using Takes = detail::SignatureOf<Fn>;
    using Parallel = detail::ParallelSignature<Fn>;
    if constexpr (!Takes::valid) {
      Takes::refuse();
    } else if constexpr (Parallel::check()) {
      struct Function final : detail::ParallelFunction {
        explicit Function(Fn&& from) : held(std::move(from)) {
          needs = Takes::needs();
          wants_step = Takes::wants_step;
          wants_random = Parallel::wants_random;
          parameters = Takes::parameters;
          copied = Parallel::copied();
        }
        void run(const detail::Slice& slice) const override { Parallel::run(slice, held); }
        Fn held;
      };
      return std::unique_ptr<detail::SystemFunction>(new Function(std::move(fn)));
    }
    return nullptr;
  }
  Systems& insert(std::string_view name, std::unique_ptr<detail::SystemFunction> function,
                  const Query* filter, std::string_view phase);

  // Shared with a run, since a system can assign to its own Systems.
  std::shared_ptr<State> state_;
};

}  // namespace tickwire
