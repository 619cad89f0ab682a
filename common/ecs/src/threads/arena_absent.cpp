#include "threads/arena.hpp"

namespace tickwire::detail {

std::unique_ptr<Arena> Arena::make(std::size_t) { return nullptr; }

}  // namespace tickwire::detail
