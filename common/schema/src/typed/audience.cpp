#include "tickwire/audience.hpp"

#include <ostream>

namespace tickwire {

std::ostream& operator<<(std::ostream& out, Team team) {
  return out << static_cast<std::uint32_t>(team);
}

std::ostream& operator<<(std::ostream& out, PlayerId player) {
  return out << static_cast<std::uint32_t>(player);
}

}  // namespace tickwire
