#include "replication/receive/tick_parser.hpp"

#include "replication/codec/framing.hpp"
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

void read_tick_extras(const v1::Tick& piece, const WireSchema& schema, ChangeLog& log) {
  for (const v1::Value& event : piece.events()) {
    if (event.type() >= schema.types().size() ||
        schema.types()[event.type()].kind != TypeKind::event) {
      throw Error("type " + std::to_string(event.type()) + " is not an event of the schema");
    }
    log.events.push_back({event.type(), event.value()});
  }
  for (const v1::Rejection& rejection : piece.rejected()) {
    log.rejected.push_back({rejection.sequence(), rejection.reason()});
  }
  if (piece.has_acked()) log.acked = piece.acked();
  if (piece.has_me()) log.me = EntityId(piece.me());
}

}  // namespace tickwire::detail
