#pragma once

// The typed half of a parallel system. The compiled half lists the system's rows, and gives each
// thread slices of them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickwire/detail/visit.hpp"

namespace tickwire::detail {

struct DeferredChange {
  virtual ~DeferredChange() = default;
  virtual void apply(Registry& registry) = 0;
};

/// What one thread has gathered during one run of a parallel system.
struct alignas(64) ParallelLane {
  struct Entry {
    std::size_t row;
    std::unique_ptr<DeferredChange> change;
  };

  std::vector<Entry> deferred;
  /// Its first exception, and that row's number.
  std::exception_ptr failure;
  std::size_t failed_row = 0;
};

/// The rows from `begin` to `end` of one batch.
struct Slice {
  const Visit& visit;
  ParallelLane& lane;
  std::uint64_t seed;
  /// The number of the batch's first row, among all that the system visits.
  std::size_t first_row;
  const std::uint32_t* entities;
  bool is_run;
  /// For a run, the first value for each parameter. Otherwise the values of each row in turn.
  void* const* values;
  std::size_t begin;
  std::size_t end;
};

template <class P>
decltype(auto) argument_in(const Slice& slice, std::size_t row,
                           [[maybe_unused]] ValueOf<P>* value) {
  if constexpr (Parameter<P>::needs_parallel) {
    return Parameter<P>::get(slice, row);
  } else {
    return Parameter<P>::get({slice.visit, slice.entities + row}, value);
  }
}

/// How to copy what a parameter writes, or null. A copy of plain bytes is cheap enough to make
/// whether or not anything seems to read it.
template <class P, bool IsRead>
constexpr const ComponentType* copied_type() {
  if constexpr (Parameter<P>::need.writes && (IsRead || std::is_trivially_copyable_v<ValueOf<P>>)) {
    return &component_type<ValueOf<P>>();
  }
  return nullptr;
}

template <class R, class C, class... P>
std::true_type is_mutable_call(R (C::*)(P...));
std::false_type is_mutable_call(...);

template <class Fn>
concept MutableFunction = decltype(is_mutable_call(&Fn::operator()))::value;

/// What follows from a parallel system's function.
template <class Fn, class List = decltype(parameters_of(std::declval<Fn>()))>
struct ParallelSignature;

template <class Fn, class... P>
struct ParallelSignature<Fn, Parameters<P...>> {
  template <class T>
  static constexpr bool takes = (std::is_same_v<std::remove_cvref_t<P>, T> || ...);

  static constexpr bool wants_random = (Parameter<P>::wants_random || ...);
  template <class T>
  static constexpr bool reads = (std::is_same_v<ValueOf<P>, const T> || ...);
  /// Whether its signature shows a way to another entity's components.
  static constexpr bool looks_around =
      takes<Registry> || takes<ConstEntity> || (std::is_class_v<Fn> && !std::is_empty_v<Fn>) ||
      ((Parameter<P>::wants_step || Parameter<P>::need.kind == Need::Kind::variable ||
        (Parameter<P>::need.writes && reads<ValueOf<P>>)) ||
       ...);

  /// Gives an unsafe function one error, and no more.
  static constexpr bool check() {
    if constexpr (takes<Entity>) {
      static_assert(!takes<Entity>,
                    "tickwire: a parallel system cannot take an Entity; take a ConstEntity, and "
                    "a Deferred to change it");
    } else if constexpr ((std::is_same_v<P, Registry&> || ...)) {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: a parallel system cannot take a Registry&; take a const Registry&, "
                    "and a Deferred to change it");
    } else if constexpr ((Parameter<P>::wants_context || ...)) {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: a parallel system cannot take a Room; take a const Step&, an "
                    "EntityRandom or a Deferred");
    } else if constexpr (((Parameter<P>::need.kind == Need::Kind::variable &&
                           Parameter<P>::need.writes) ||
                          ...)) {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: a parallel system cannot write a Variable; take a Variable<const "
                    "T>, and a Deferred to change it");
    } else if constexpr (MutableFunction<Fn>) {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: a parallel system cannot be mutable, since its threads share what "
                    "it holds");
    } else if constexpr (looks_around && ((Parameter<P>::need.writes &&
                                           !std::is_copy_constructible_v<ValueOf<P>>) ||
                                          ...)) {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: a parallel system that captures anything or takes a handle can "
                    "write only components that can be copied");
    } else {
      return true;
    }
    return false;
  }

  /// By parameter: the types of which readers need a copy from before the system.
  static std::span<const ComponentType* const> copied() {
    static constexpr std::array<const ComponentType*, sizeof...(P)> types{
        copied_type<P, looks_around>()...};
    return types;
  }

  static void run(const Slice& slice, const Fn& fn) {
    run(slice, fn, std::index_sequence_for<P...>());
  }

 private:
  template <std::size_t... I>
  static void run(const Slice& slice, const Fn& fn, std::index_sequence<I...>) {
    const auto visit = [&](const auto& value_of) {
      for (std::size_t row = slice.begin, end = slice.end; row < end; ++row) {
        try {
          static_cast<void>(
              fn(argument_in<P>(slice, row, value_of(std::type_identity<P>(), I, row))...));
        } catch (...) {
          if (slice.lane.failure) continue;
          slice.lane.failure = std::current_exception();
          slice.lane.failed_row = slice.first_row + row;
        }
      }
    };
    if (slice.is_run) {
      const std::array<void*, sizeof...(P)> first{slice.values[I]...};
      return visit([&first]<class Q>(std::type_identity<Q>, std::size_t i, std::size_t row) {
        return value_in_run<Q>(first[i], row);
      });
    }
    visit([&slice]<class Q>(std::type_identity<Q>, std::size_t i, std::size_t row) {
      return static_cast<ValueOf<Q>*>(slice.values[row * sizeof...(P) + i]);
    });
  }
};

}  // namespace tickwire::detail
