#include "client/session/tick_assembler.hpp"

#include <utility>

#include "replication/codec/framing.hpp"

namespace tickwire::detail {

void TickAssembler::restart(std::optional<WireSchema> schema) {
  if (schema) {
    next_mirror_ = std::make_unique<WireMirror>(std::move(*schema), limit_);
  } else {
    mirror_->abandon_tick();
  }
  awaits_snapshot_ = true;
  mid_tick_ = false;
}

TickAssembler::Result TickAssembler::add(const TickPiece& piece) {
  if (!std::exchange(mid_tick_, piece.more())) {
    const std::uint32_t stride = piece.is_snapshot() ? 1 : checked_stride(piece.stride());
    incoming_tick_ =
        piece.is_snapshot() || piece.tick() != 0 ? piece.tick() : incoming_tick_ + stride;
    incoming_bytes_ = 0;
    in_snapshot_ = piece.is_snapshot();
    skipping_ = awaits_snapshot_ && !in_snapshot_;
    if (!keeps_state_) log_.clear();
    log_.stride = stride;
  }
  incoming_bytes_ += piece.weight();
  limit_.require(incoming_bytes_ <= limit_.tick_bytes(), "a tick");
  if (skipping_) return {};
  WireMirror& mirror = next_mirror_ ? *next_mirror_ : *mirror_;
  if (keeps_state_) return apply(piece, mirror);
  log_.tick = incoming_tick_;
  log_.snapshot = in_snapshot_;
  read_tick_extras(parser_.parse(piece.without_state()), mirror.state().schema(), log_);
  return {piece.more() ? nullptr : &log_};
}

// A snapshot can mend a delta that does not fit, but not a stream that is malformed or too large.
TickAssembler::Result TickAssembler::apply(const TickPiece& piece, WireMirror& mirror) try {
  const bool was_torn = std::exchange(torn_, torn_ || &mirror == mirror_.get());
  mirror.log_columns(logs_columns_);
  const bool applied = mirror.receive(piece);
  torn_ = was_torn;
  return {applied ? &mirror.changes() : nullptr};
} catch (const OverMemoryLimit&) {
  throw;
} catch (const MalformedFrame&) {
  throw;
} catch (const Error& error) {
  if (in_snapshot_) throw;
  next_mirror_ = std::make_unique<WireMirror>(mirror.state().schema(), limit_);
  skipping_ = true;
  return {nullptr, error.what()};
}

bool TickAssembler::accept() {
  awaits_snapshot_ = false;
  if (!next_mirror_) return false;
  previous_ = std::exchange(mirror_, std::move(next_mirror_));
  torn_ = false;
  return true;
}

}  // namespace tickwire::detail
