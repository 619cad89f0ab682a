#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickwire/registry.hpp"

namespace tickwire {

/// An entity that a Nearby has found, and how far it is from the centre.
struct Neighbor {
  ConstEntity entity;
  double distance = 0;
};

namespace detail {

/// A place, from any numbers: `{body.x, body.y}`.
template <std::size_t Dimensions>
struct Coordinates {
  template <class... Numbers>
    requires(sizeof...(Numbers) == Dimensions && (std::is_arithmetic_v<Numbers> && ...))
  Coordinates(Numbers... numbers) : values{static_cast<double>(numbers)...} {}
  template <class Number>
  Coordinates(const std::array<Number, Dimensions>& numbers) {
    for (std::size_t i = 0; i < Dimensions; ++i) values[i] = static_cast<double>(numbers[i]);
  }

  std::array<double, Dimensions> values{};
};

/// A Query or a `fn(ConstEntity)`, for the length of one call. The default accepts all.
struct NearbyFilter {
  NearbyFilter() = default;
  NearbyFilter(const Query& matching) : query(&matching) {}
  template <std::predicate<ConstEntity> Fn>
    requires std::is_class_v<Fn>
  NearbyFilter(const Fn& fn) : accepts(std::cref(fn)) {}
  NearbyFilter(bool (*fn)(ConstEntity)) : accepts(fn) {}

  const Query* query = nullptr;
  std::function<bool(ConstEntity)> accepts;
};

/// Nearby, with the component's type erased. It is compiled for two and for three dimensions.
template <std::size_t Dimensions>
class SpatialIndex {
 public:
  using Point = std::array<double, Dimensions>;
  using Locate = std::function<Point(const void* component)>;

  static std::shared_ptr<SpatialIndex> make(const Registry& registry, const ComponentType& type,
                                            Locate locate);
  virtual ~SpatialIndex() = default;

  virtual std::vector<Neighbor> nearest(const Point& centre, std::size_t count, double radius,
                                        const NearbyFilter& filter) = 0;
  virtual std::vector<ConstEntity> in_box(const Point& low, const Point& high,
                                          const NearbyFilter& filter) = 0;
};

}  // namespace detail

/// Finds entities by where they are. It has those that own a T whose coordinates are finite, and
/// keeps up with the registry by itself, also with a mirror or a view. Copies share one index.
///
/// All the threads of a parallel system may ask at once. A game's own threads may too, without a
/// filter and while nothing changes the registry. Inside a system or an `each` that takes a `T&`,
/// moves show only up to the first question. A filter is a Query or a `bool(ConstEntity)`, which
/// must change nothing.
template <class T, std::size_t Dimensions = 2>
class Nearby {
  static_assert(Dimensions == 2 || Dimensions == 3, "tickwire: Nearby has two or three dimensions");

 public:
  using Point = detail::Coordinates<Dimensions>;
  using Filter = detail::NearbyFilter;

  /// Each axis is a member of T, or a `fn(const T&)`: `Nearby<Body>{registry, &Body::x, &Body::y}`.
  template <std::invocable<const T&>... Axes>
  explicit Nearby(const Registry& registry, Axes... axes)
      : index_(Index::make(registry, detail::checked_type<T>(), [axes...](const void* component) {
          return typename Index::Point{
              static_cast<double>(std::invoke(axes, *static_cast<const T*>(component)))...};
        })) {
    static_assert(sizeof...(Axes) == Dimensions,
                  "tickwire: Nearby<T> takes two axes, and Nearby<T, 3> takes three");
  }

  /// All that are no further than `radius`. The nearest comes first, and of two that are equally
  /// near the one with the lower index. Throws for a radius below 0, and for any NaN.
  std::vector<Neighbor> within(const Point& centre, double radius,
                               const Filter& filter = {}) const {
    return index_->nearest(centre.values, (std::numeric_limits<std::size_t>::max)(), radius,
                           filter);
  }
  /// The nearest `count`, or all if there are fewer, in the same order.
  std::vector<Neighbor> nearest(const Point& centre, std::size_t count,
                                const Filter& filter = {}) const {
    return index_->nearest(centre.values, count, std::numeric_limits<double>::infinity(), filter);
  }
  /// The nearest `count` of those that are no further than `radius`.
  std::vector<Neighbor> nearest(const Point& centre, std::size_t count, double radius,
                                const Filter& filter = {}) const {
    return index_->nearest(centre.values, count, radius, filter);
  }
  /// All in the box that has these opposite corners, with its edges, in order of index.
  std::vector<ConstEntity> in_box(const Point& corner, const Point& opposite,
                                  const Filter& filter = {}) const {
    return index_->in_box(corner.values, opposite.values, filter);
  }

 private:
  using Index = detail::SpatialIndex<Dimensions>;

  std::shared_ptr<Index> index_;
};

}  // namespace tickwire
