#include "replication/receive/wire_mirror.hpp"

#include "receive/compact_reader.hpp"
#include "receive/section_reader.hpp"
#include "replication/send/snapshot.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

WireMirror::WireMirror(WireSchema schema, MemoryLimit limit)
    : editor_(std::move(schema), limit),
      compact_(std::make_unique<CompactReader>(editor_)),
      parser_(limit) {}

WireMirror::~WireMirror() = default;

bool WireMirror::receive(const TickPiece& piece) {
  if (piece.more()) {
    piece_bytes_ += piece.weight();
    state().limit().require(piece_bytes_ <= state().limit().tick_bytes(), "a tick");
    pieces_.emplace_back(piece.fields());
    return false;
  }
  const bool whole = pieces_.empty();
  for (std::string& bytes : pieces_)
    apply_piece(std::exchange(bytes, {}), &bytes == pieces_.data());
  abandon_tick();
  apply_piece(piece.fields(), whole);
  if (changes().snapshot || !whole) parser_.free_memory();
  editor_.end_tick();
  return true;
}

void WireMirror::receive_frames(std::string_view frames) {
  while (!frames.empty()) {
    const std::size_t size = take_number(TokenType::varint, frames);
    receive(TickPiece::in_frame(frames.substr(0, size)).value());
    frames.remove_prefix(size);
  }
}

void WireMirror::receive_snapshot(std::span<const Group* const> groups, std::uint64_t tick,
                                  bool complete) {
  encode_snapshot(Format::compact, with_own_numbers(groups), {tick, complete}, {},
                  [this](const std::string& frames) { receive_frames(frames); });
}

void WireMirror::begin_tick(const v1::Tick& first) {
  const bool implied = !first.has_snapshot() && first.tick() == 0;
  const std::uint32_t stride = first.has_snapshot() ? 1 : checked_stride(first.stride());
  const std::uint64_t number = implied ? tick() + stride : first.tick();
  if (!first.has_snapshot() && (!started_ || number != tick() + stride)) {
    throw Error("the delta of tick " + std::to_string(number) + " does not follow " +
                (started_ ? "tick " + std::to_string(tick()) : "a snapshot"));
  }
  started_ = true;
  editor_.begin_tick(number, first.has_snapshot(), first.snapshot().complete());
  changes().stride = stride;
  compact_->begin_tick();
  for (const GroupId id : first.dropped()) editor_.drop_group(id);
}

void WireMirror::apply_piece(std::string_view fields, bool first) {
  const v1::Tick& piece = parser_.parse(fields);
  if (first) begin_tick(piece);
  for (const v1::Section& section : piece.sections()) apply_section(section, editor_);
  compact_->read(piece.compact());
  read_tick_extras(piece, state().schema(), changes());
}

}  // namespace tickwire::detail
