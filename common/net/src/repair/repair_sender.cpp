#include "net/repair/repair_sender.hpp"

#include <algorithm>
#include <cmath>

#include "net/repair/varint.hpp"
#include "repair/parity.hpp"

namespace tickwire::detail {
namespace {

// More stays in the session's queue, where its cap sees it.
constexpr std::size_t most_unsent_bytes = std::size_t{64} << 10U;
// A larger batch is a snapshot or a backlog, and gets no parity.
constexpr std::size_t largest_summed_batch_bytes = std::size_t{32} << 10U;
// A little more than a tick at 60 Hz.
constexpr std::chrono::milliseconds longest_wait_for_ride{20};
// A parity is as long as its longest piece, so a rare long one is covered only for this time.
constexpr std::chrono::milliseconds outlier_time{60};
// What a piece or a parity needs in a packet besides its bytes, about.
constexpr std::size_t item_overhead_bytes = 16;

std::size_t divided_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

}  // namespace

std::size_t RepairSender::room() const {
  return ending_ ? 0 : most_unsent_bytes - std::min(unsent(), most_unsent_bytes);
}

void RepairSender::write(std::string_view bytes, TimePoint now) {
  if (unsent() == batch_left_) written_at_ = now;
  if (2 * cut_ >= pending_.size()) pending_.erase(0, std::exchange(cut_, 0));
  pending_ += bytes;
}

bool RepairSender::may_cut() const {
  return has_unsent() && pieces_.size() < most_pieces_ahead &&
         piece_bytes_ + largest_piece_bytes + item_overhead_bytes <= window_bytes_;
}

std::optional<RepairPacket> RepairSender::next(TimePoint now) {
  RepairPacket packet;
  const bool cuts = may_cut();
  if (cuts || now >= due_at()) owed_ += std::exchange(rider_, 0);
  const std::size_t size = cuts ? next_piece_size(now) : 0;
  add_parities(packet, packet_room_bytes - std::min(size, packet_room_bytes));
  if (cuts) cut_piece(size, packet, now);
  if (!cuts && packet.parities.empty()) return std::nullopt;
  return packet;
}

std::size_t RepairSender::next_piece_size(TimePoint now) {
  if (batch_left_ == 0) {
    if (!pieces_.empty()) control_.note_oldest(now - pieces_.front().sent_at, now);
    batch_left_ = batch_bytes_ = unsent();
    batch_written_at_ = batch_bytes_ > 0 ? written_at_ : now;
    planned_ =
        batch_bytes_ <= largest_summed_batch_bytes ? control_.parities_for(batch_bytes_, now) : 0;
  }
  if (planned_ == 0 || batch_left_ == 0) return std::min(batch_left_, largest_piece_bytes);
  return divided_up(batch_left_, divided_up(batch_left_, largest_summed_piece_bytes));
}

void RepairSender::cut_piece(std::size_t size, RepairPacket& packet, TimePoint now) {
  packet.number = oldest_ + pieces_.size();
  Piece& piece =
      pieces_.emplace_back(Piece{.size = size, .sent_at = now, .waited = now - batch_written_at_});
  piece.bytes.reserve(size + item_overhead_bytes);
  put_quic_varint(piece.bytes, size + 1);
  put_quic_varint(piece.bytes, packet.number);
  packet.piece = piece.bytes.append(pending_, cut_, size);
  piece_bytes_ += piece.bytes.size();
  cut_ += size;
  if (unsent() == 0 && pending_.capacity() > largest_summed_batch_bytes) {
    std::string().swap(pending_);
    cut_ = 0;
  }
  ended_ = size == 0;
  batch_left_ -= size;
  if (batch_left_ > 0) return;

  // Parity that found no time between two batches is not made up for.
  owed_ = std::min(owed_, std::min(planned_, 1.0));
  const auto overdue = static_cast<double>(take_overdue(now));
  if (planned_ > 0) owed_ += std::min(overdue, std::ceil(planned_));
  const bool rides = 2 * (batch_bytes_ + item_overhead_bytes) <= packet_room_bytes;
  (rides ? rider_ : owed_) += planned_;
  rider_due_at_ = now + longest_wait_for_ride;
}

// Counts the pieces that have become overdue since the last call.
std::size_t RepairSender::take_overdue(TimePoint now) {
  std::size_t count = 0;
  for (overdue_end_ = std::max(overdue_end_, oldest_); overdue_end_ < oldest_ + pieces_.size();
       ++overdue_end_) {
    const Piece& piece = pieces_[overdue_end_ - oldest_];
    if (now - piece.sent_at <= control_.patience()) break;
    count += piece.needs_parity() ? 1 : 0;
  }
  return count;
}

void RepairSender::add_parities(RepairPacket& packet, std::size_t room) {
  if (owed_ < 1) return;
  const std::size_t size = summed_size();
  if (size == 0) owed_ = 0;
  for (; owed_ >= 1 && size + item_overhead_bytes <= room; --owed_) {
    room -= size + item_overhead_bytes;
    parity_bytes_ += packet.parities.emplace_back(make_parity(size)).size();
  }
}

// The size of the next sum, or 0 if no piece needs one.
std::size_t RepairSender::summed_size() const {
  std::size_t fresh = 0;
  std::size_t size = 0;
  for (std::size_t back = 1; back <= std::min(pieces_.size(), parity_span); ++back) {
    const Piece& piece = pieces_[pieces_.size() - back];
    if (!piece.needs_parity()) continue;
    const std::size_t term = term_head_bytes + piece.size;
    if (pieces_.back().sent_at - piece.sent_at <= outlier_time) fresh = std::max(fresh, term);
    if (2 * term <= 3 * fresh) size = std::max(size, term);
  }
  return size;
}

std::string RepairSender::make_parity(std::size_t size) {
  ParityHead head{.row = static_cast<std::uint8_t>(parities_++ % parity_span)};
  std::string sum(size, '\0');
  for (std::size_t i = pieces_.size() - std::min(pieces_.size(), parity_span); i < pieces_.size();
       ++i) {
    const Piece& piece = pieces_[i];
    if (!piece.needs_parity() || term_head_bytes + piece.size > size) continue;
    const std::uint64_t number = oldest_ + i;
    if (head.pieces.none()) head.first = number;
    head.pieces.set(number - head.first);
    add_term(sum.data(), head.factor_of(number), piece.content());
  }
  std::string parity;
  head.put(parity);
  return parity += sum;
}

void RepairSender::note_acknowledged(std::uint64_t number, bool lost, TimePoint now) {
  Piece& piece = pieces_.at(number - oldest_);
  piece.acknowledged = true;
  piece.lost = lost;
  losses_ += lost || number > acknowledged_end_ ? 1 : 0;
  acknowledged_end_ = std::max(acknowledged_end_, number + 1);
  if (!lost) control_.note_round_trip(piece.waited + (now - piece.sent_at), now);
  for (; !pieces_.empty() && pieces_.front().acknowledged; pieces_.pop_front(), ++oldest_) {
    control_.note_fate(pieces_.front().size, pieces_.front().lost, now);
    piece_bytes_ -= pieces_.front().bytes.size();
  }
}

}  // namespace tickwire::detail
