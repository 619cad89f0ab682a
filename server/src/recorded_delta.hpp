// Serves again a delta that was received, from a recording or from NATS, in either encoding.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "playback.hpp"
#include "tick_writer.hpp"
#include "tickwire/encoding.hpp"

namespace tickwire::detail {

/// The sections of the delta whose frames had the bodies `pieces`, and which has just made `log` of
/// `state`.
Sections mirrored_delta(std::span<const std::string_view> pieces, const WireState& state,
                        const ChangeLog& log, Encoding encoding);

/// Begins a delta with the state of the one that `playback` has just stepped to. Events and all
/// that was for the recording player are left out.
void begin_recorded_delta(const Playback& playback, Encoding encoding, Outbox& out,
                          TickWriter& writer);

/// Appends the events of `log` as fields of v1::Tick.
void put_events(std::string& out, const ChangeLog& log);

}  // namespace tickwire::detail
