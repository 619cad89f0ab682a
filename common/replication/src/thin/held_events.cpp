#include "replication/thin/held_events.hpp"

#include "schema/wire/field_reader.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

void HeldEvents::add(std::uint64_t tick, std::string_view field) {
  if (batches_.empty() || batches_.back().tick != tick ||
      batches_.back().fields.size() >= copy_limit_bytes) {
    batches_.push_back({tick, {}});
  }
  batches_.back().fields += field;
  bytes_ += field.size();
}

void HeldEvents::clear() {
  batches_.clear();
  bytes_ = 0;
}

void HeldEvents::write(std::uint64_t tick, TickWriter& out) const {
  std::uint64_t age = 0;
  for (const Batch& batch : batches_) {
    std::string_view fields = batch.fields;
    if (std::exchange(age, tick - batch.tick) != tick - batch.tick) {
      std::string first;
      put_nested(first, v1::Tick::kEventsFieldNumber, [&] {
        first += take_field(fields).payload();
        put_number(first, v1::Value::kAgeFieldNumber, age);
      });
      out.add_fields(first);
    }
    out.add_fields(fields);
  }
}

void HeldEvents::write_only(std::uint64_t tick, TickWriter& out) const {
  for (const Batch& batch : batches_) {
    if (batch.tick == tick) out.add_fields(batch.fields);
  }
}

void HeldEvents::append_to(HeldEvents& other) const {
  for (const Batch& batch : batches_) other.add(batch.tick, batch.fields);
}

}  // namespace tickwire::detail
