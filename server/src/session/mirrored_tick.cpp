#include "session/mirrored_tick.hpp"

namespace tickwire::detail {

MirroredTick::MirroredTick(const WireMirror& mirror, bool complete, Executor executor)
    : state_(mirror.state(), nullptr, std::move(executor)), complete_(complete) {
  take_events(mirror.changes());
}

void MirroredTick::follow(const WireMirror& mirror, Formats formats) {
  rolled_back_from_.reset();
  state_.follow(mirror.state(), mirror.changes(), formats);
  take_events(mirror.changes());
}

void MirroredTick::take_events(const ChangeLog& log) {
  tick_ = log.tick;
  events_.clear();
  for (const auto& [type, value] : log.events) put_event(events_, type, value);
}

void MirroredTick::write_snapshot(TickWriter& out) {
  if (rolled_back_from_) {
    out.begin_snapshot({*rolled_back_from_, true});
    out.finish();
  }
  state_.write_snapshot({tick_, complete_}, out);
  out.add_fields(events_);
}

void MirroredTick::write_delta(TickWriter& out) {
  state_.write_delta(tick_, out);
  out.add_fields(events_);
}

}  // namespace tickwire::detail
