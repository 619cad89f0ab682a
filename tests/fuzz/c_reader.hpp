#pragma once

#include <array>

#include "tickwire/tickwire.h"

namespace tickwire::fuzz {

/// Uses all that the C library offers on a mirror of the sample game.
class CReader {
 public:
  explicit CReader(tw_mirror* mirror);

  void poll();

 private:
  void read_entity(tw_entity entity);

  tw_mirror* mirror_;
  std::array<tw_column*, 3> columns_{};
};

}  // namespace tickwire::fuzz
