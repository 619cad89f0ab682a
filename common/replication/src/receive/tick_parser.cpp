#include "replication/receive/tick_parser.hpp"

#include "replication/codec/framing.hpp"
#include "replication/state/sampling.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

TickParser::TickParser(MemoryLimit limit) : limit_(limit), tick_(std::make_unique<v1::Tick>()) {}
TickParser::TickParser(TickParser&& other) noexcept = default;
TickParser& TickParser::operator=(TickParser&& other) noexcept = default;
TickParser::~TickParser() = default;

const v1::Tick& TickParser::parse(std::string_view fields) {
  if (parsed_bytes_ + fields.size() > limit_.harmless_bytes()) {
    free_memory();
    limit_.require_parsable(fields, *tick_);
  }
  parsed_bytes_ += fields.size();
  parse_frame(fields, *tick_);
  return *tick_;
}

void TickParser::free_memory() {
  tick_ = std::make_unique<v1::Tick>();
  parsed_bytes_ = 0;
}

std::uint32_t checked_stride(std::uint32_t stride) {
  if (stride > longest_stride) {
    throw Error("a delta covers " + std::to_string(stride) + " ticks, and the limit is " +
                std::to_string(longest_stride));
  }
  return std::max(stride, 1U);
}

void read_tick_extras(const v1::Tick& piece, const WireSchema& schema, ChangeLog& log) {
  for (const v1::Value& event : piece.events()) {
    if (event.type() >= schema.types().size() ||
        schema.types()[event.type()].kind != TypeKind::event) {
      throw Error("type " + std::to_string(event.type()) + " is not an event of the schema");
    }
    const std::uint32_t age =
        event.has_age() || log.events.empty() ? event.age() : log.events.back().age;
    if (age >= log.stride || (!log.events.empty() && age > log.events.back().age)) {
      throw Error("an event is out of order, or of a tick that its delta does not cover");
    }
    log.events.push_back({event.type(), event.value(), age});
  }
  if (!piece.far_groups().empty()) {
    if (!log.far_groups.empty()) throw Error("two pieces of a tick list far groups");
    log.far_groups.assign(piece.far_groups().begin(), piece.far_groups().end());
    std::ranges::sort(log.far_groups);
  }
  for (const v1::Rejection& rejection : piece.rejected()) {
    log.rejected.push_back({rejection.sequence(), rejection.reason()});
  }
  if (piece.has_acked()) log.acked = piece.acked();
  if (piece.has_me()) log.me = EntityId(piece.me());
  log.inputs = {piece.inputs_waiting(), piece.inputs_owed(), piece.inputs_starved()};
}

}  // namespace tickwire::detail
