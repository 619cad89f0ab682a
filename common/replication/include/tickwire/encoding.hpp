#pragma once

namespace tickwire {

/// How changed numbers travel. Both carry the same values.
enum class Encoding {
  /// Columns of bit-packed differences: the fewest bytes.
  packed,
  /// An ordinary protobuf message for each changed component.
  plain,
};

}  // namespace tickwire
