#include "session/mirrored_tick.hpp"

namespace tickwire::detail {

MirroredTick::MirroredTick(const WireMirror& mirror, bool complete, const Executor& executor)
    : state_(mirror.state(), nullptr, executor),
      strides_(mirror.state().schema(), executor, default_checksum_interval, mirror.tick()),
      complete_(complete) {
  take_events(mirror.changes());
}

void MirroredTick::follow(const WireMirror& mirror, Formats formats) {
  rolled_back_from_.reset();
  strides_.begin_tick(mirror.tick());
  state_.follow(mirror.state(), mirror.changes(), formats);
  take_events(mirror.changes());
}

void MirroredTick::take_events(const ChangeLog& log) {
  head_ = {log.tick, log.stride};
  events_.clear();
  std::string field;
  for (const ChangeLog::Event& event : log.events) {
    field.clear();
    put_event(field, event.type, event.value);
    events_.add(log.tick - event.age, field);
  }
}

void MirroredTick::write_snapshot(TickWriter& out) {
  if (rolled_back_from_) {
    out.begin_snapshot({*rolled_back_from_, true});
    out.finish();
  }
  state_.write_snapshot({head_.tick, complete_}, out);
  events_.write_only(head_.tick, out);
}

// For a client of 1.0, the state stands still in the ticks that a thinned recording lacks.
void MirroredTick::write_delta(TickWriter& out, bool take_strides) {
  if (take_strides) {
    state_.write_delta(head_, out);
    return events_.write(head_.tick, out);
  }
  for (std::uint64_t age = head_.stride - 1; age > 0; --age) {
    out.begin_delta({head_.tick - age});
    events_.write_only(head_.tick - age, out);
    out.finish();
  }
  state_.write_delta({head_.tick}, out);
  events_.write_only(head_.tick, out);
}

}  // namespace tickwire::detail
