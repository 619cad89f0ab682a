#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/memory_limit.hpp"

#include "schema/typed/local_schema.hpp"

namespace tickwire::detail {

/// What one value's containers may take, since an empty message can stand for a large struct: 64
/// times its bytes and `spare`, up to `most`.
struct ValueAllowance {
  std::size_t spare = std::size_t{64} << 20U;
  std::size_t most = default_memory_limit;
};

/// Fills objects of a local C++ type from a peer's or a file's version of that type. Fields,
/// enumerators and alternatives match by name or former name. Immutable, cheap to copy, and
/// independent of its arguments.
///
/// An `object` is a constructed one, new or filled before. What the remote type lacks, and an
/// enumerator or alternative that the local type lacks, is the struct's default. Malformed input,
/// and a number that the local field cannot hold, throw Error and leave the object valid but
/// partly written.
class Decoder {
 public:
  /// Find `local_type` with `local.wire().match(remote, remote_type)`. Throws, naming the field,
  /// if the two types clash.
  Decoder(const WireSchema& remote, TypeNumber remote_type, const LocalSchema& local,
          TypeNumber local_type, ValueAllowance allowance = {});

  /// From a plain message. Returns at most how many bytes its strings and containers now own.
  std::size_t decode(std::string_view bytes, void* object) const;
  /// From the rest. It leaves alone the fields that are lanes of the remote type.
  void decode_rest(std::string_view rest, void* object) const;
  /// From one row of the remote type's lanes for each object.
  void write_lanes(const std::int64_t* rows, std::size_t count, void* const* objects) const;

  /// What the local type has no place for, such as `field Body.mass` or `enumerator Color.teal`.
  const std::vector<std::string>& dropped() const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace tickwire::detail
