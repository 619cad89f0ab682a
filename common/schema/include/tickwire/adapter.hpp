#pragma once

namespace tickwire {

/// Lets a type that cannot be described be a field or a component. Specialize it with two
/// functions that convert to and from any type that can:
///
///     template <>
///     struct tickwire::Adapter<std::chrono::seconds> {
///       static std::int64_t to(std::chrono::seconds time) { return time.count(); }
///       static std::chrono::seconds from(std::int64_t n) { return std::chrono::seconds{n}; }
///     };
template <class T>
struct Adapter {};

}  // namespace tickwire
