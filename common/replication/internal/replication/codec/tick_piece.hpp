#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/wire/field_reader.hpp"

namespace tickwire::detail {

/// One piece of a tick, as it came. Only its outermost fields are read, so it can be kept, filtered
/// and passed on as bytes, and is parsed once by the mirror that applies it.
class TickPiece {
 public:
  /// `fields` is an encoded v1::Tick, which must outlast it. Throws if that is malformed.
  explicit TickPiece(std::string_view fields);
  /// The piece in the body of a ServerMessage or a Record. Nothing if that holds something else.
  static std::optional<TickPiece> in_frame(std::string_view body);

  std::string_view fields() const { return merged_.empty() ? fields_ : merged_; }
  /// 0 in a delta that leaves its number out.
  std::uint64_t tick() const { return tick_; }
  /// Tick.stride, unchecked.
  std::uint32_t stride() const { return stride_; }
  bool more() const { return more_; }
  bool is_snapshot() const { return is_snapshot_; }
  bool drops_groups() const { return drops_groups_; }
  /// What it counts for towards MemoryLimit::tick_bytes. All of its frame counts, since a recorder
  /// keeps that whole.
  std::size_t weight() const;

  /// The encoded fields, but for `sections` and `compact`.
  std::string without_state() const;

 private:
  std::string_view fields_;
  // Set if the frame gave its tick in several fields, which protobuf joins.
  std::string merged_;
  std::size_t size_;
  std::uint64_t tick_ = 0;
  std::uint32_t stride_ = 0;
  std::size_t events_and_rejections_ = 0;
  bool more_ = false;
  bool is_snapshot_ = false;
  bool drops_groups_ = false;
};

}  // namespace tickwire::detail
