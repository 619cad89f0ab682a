#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "transport/connection.hpp"

namespace tickwire::detail {

/// The few connections that the HTTP port takes while the server is full, so that a probe gets an
/// answer. Those that say nothing cannot keep it out, since each new one takes the place of
/// another.
class SpareConnections {
 public:
  /// It may close the oldest of the address that has the most.
  void add(Connection& connection) {
    open_.push_back(&connection);
    if (open_.size() <= most_open) return;
    const auto address_of = [](const Connection* each) { return each->permit()->address; };
    const auto company = [&](const Connection* each) {
      return std::ranges::count(open_, address_of(each), address_of);
    };
    (*std::ranges::max_element(open_, {}, company))->close();
  }
  /// For any connection, as it closes.
  void remove(Connection& connection) { std::erase(open_, &connection); }

 private:
  static constexpr std::size_t most_open = 16;

  // Oldest first.
  std::vector<Connection*> open_;
};

}  // namespace tickwire::detail
