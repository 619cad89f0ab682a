#pragma once

#include "playback.hpp"
#include "tick_writer.hpp"
#include "tickwire/encoding.hpp"

namespace tickwire::detail {

/// Begins a delta with the state of the one that `playback` has just stepped to. Events and all
/// that was for the recording player are left out.
void begin_recorded_delta(const Playback& playback, Encoding encoding, Outbox& out,
                          TickWriter& writer);

}  // namespace tickwire::detail
