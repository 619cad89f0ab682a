#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/repair/parity_control.hpp"
#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// What is to leave together. Only a piece that no parity covers can be larger than one packet.
struct RepairPacket {
  /// A piece as a lane carries it, or nothing. It stays where it is until it is acknowledged.
  std::string_view piece;
  std::uint64_t number = 0;
  std::vector<std::string> parities;
};

/// Cuts a stream into pieces, and adds parity. What carries the pieces must deliver each in the
/// end.
///
/// The bytes that wait when it starts to cut are a batch, usually one tick. A batch is followed by
/// its parity, unless it is small: then its parity rides with the next batch, which saves a packet.
class RepairSender {
 public:
  explicit RepairSender(const RepairLimits& limits) : window_bytes_(limits.window_bytes) {}

  /// How many more bytes are worth writing now.
  std::size_t room() const;
  void write(std::string_view bytes, TimePoint now);
  /// Nothing more will be written. A second call does nothing.
  void end() { ending_ = true; }

  /// Call it whenever a packet can be sent.
  std::optional<RepairPacket> next(TimePoint now);
  /// When `next` will have a parity that has waited for a ride in vain.
  TimePoint due_at() const { return rider_ > 0 ? rider_due_at_ : TimePoint::max(); }
  /// `lost` says whether it had to be sent again.
  void note_acknowledged(std::uint64_t number, bool lost, TimePoint now);
  void note_reverse_loss(TimePoint now) { control_.note_reverse_loss(now); }
  /// The stream itself is short of bytes.
  void note_congestion(TimePoint now) { control_.note_congestion(now); }

  bool has_unsent() const { return unsent() > 0 || ending_ != ended_; }
  bool all_acknowledged() const { return !has_unsent() && pieces_.empty(); }
  /// Whether a piece has been acknowledged before an earlier one.
  bool has_gap() const { return acknowledged_end_ > oldest_; }
  /// It grows whenever a piece turns out to be lost, or looks so.
  std::uint64_t losses() const { return losses_; }
  /// Those since the last call.
  std::size_t take_parity_bytes() { return std::exchange(parity_bytes_, 0); }

 private:
  struct Piece {
    std::string_view content() const { return std::string_view(bytes).substr(bytes.size() - size); }
    bool needs_parity() const { return !acknowledged && size <= largest_summed_piece_bytes; }

    /// With its head.
    std::string bytes;
    std::size_t size = 0;
    TimePoint sent_at;
    /// How long its batch had been held back by then, which is a queue like any on the way.
    Seconds waited{};
    bool acknowledged = false;
    bool lost = false;
  };

  std::size_t unsent() const { return pending_.size() - cut_; }
  bool may_cut() const;
  std::size_t next_piece_size(TimePoint now);
  void cut_piece(std::size_t size, RepairPacket& packet, TimePoint now);
  std::size_t take_overdue(TimePoint now);
  void add_parities(RepairPacket& packet, std::size_t room);
  std::size_t summed_size() const;
  std::string make_parity(std::size_t size);

  std::size_t window_bytes_;
  std::string pending_;
  std::size_t cut_ = 0;
  // When the first byte was written that is in no batch yet.
  TimePoint written_at_;
  bool ending_ = false;
  bool ended_ = false;

  // From `oldest_` on, which is not acknowledged.
  std::deque<Piece> pieces_;
  std::uint64_t oldest_ = 0;
  std::uint64_t acknowledged_end_ = 0;
  std::uint64_t overdue_end_ = 0;
  std::uint64_t losses_ = 0;
  std::size_t piece_bytes_ = 0;

  ParityControl control_;
  std::size_t batch_bytes_ = 0;
  std::size_t batch_left_ = 0;
  TimePoint batch_written_at_;
  // Counts of parities: those for the present batch, those that wait for a ride, and those due now.
  double planned_ = 0;
  double rider_ = 0;
  double owed_ = 0;
  TimePoint rider_due_at_;
  std::uint64_t parities_ = 0;
  std::size_t parity_bytes_ = 0;
};

}  // namespace tickwire::detail
