#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "replication/receive/change_log.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::v1 {
class Tick;
}

namespace tickwire::detail {

/// Parses the pieces of ticks into one message, so that a steady stream allocates little.
class TickParser {
 public:
  explicit TickParser(MemoryLimit limit);
  TickParser(TickParser&& other) noexcept;
  TickParser& operator=(TickParser&& other) noexcept;
  ~TickParser();

  /// The result lasts until the next call. Throws MalformedFrame or OverMemoryLimit.
  const v1::Tick& parse(std::string_view fields);
  /// A message that is used again keeps the memory of all that it has held.
  void free_memory();

 private:
  MemoryLimit limit_;
  std::unique_ptr<v1::Tick> tick_;
  std::size_t parsed_bytes_ = 0;
};

/// How many ticks a delta with this Tick.stride covers. Throws if that is too many.
std::uint32_t checked_stride(std::uint32_t stride);

/// Adds to `log`, which has its stride, what `piece` has besides state: events, far groups,
/// acknowledgements and `me`.
void read_tick_extras(const v1::Tick& piece, const WireSchema& schema, ChangeLog& log);

}  // namespace tickwire::detail
