#include "net/repair/repair_receiver.hpp"

#include <algorithm>

#include "net/repair/varint.hpp"
#include "repair/parity.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

void RepairReceiver::receive_lane(std::int64_t lane, std::string_view bytes) {
  std::string joined;
  if (auto earlier = unfinished_.extract(lane)) {
    held_bytes_ -= earlier.mapped().size();
    joined = std::move(earlier.mapped());
    bytes = joined.append(bytes);
  }
  while (take_piece(bytes)) advance();
  if (!bytes.empty()) unfinished_.emplace(lane, bytes);
  held_bytes_ += bytes.size();
  if (held_bytes_ > window_bytes_) throw Error("too many bytes wait behind a missing piece");
}

bool RepairReceiver::take_piece(std::string_view& bytes) {
  std::string_view rest = bytes;
  std::optional<std::uint64_t> length = 0;
  while (length == 0U) {
    bytes = rest;
    length = take_quic_varint(rest);
  }
  const auto number = length ? take_quic_varint(rest) : std::nullopt;
  if (!number) return false;
  const std::uint64_t size = *length - 1;
  if (size > largest_piece_bytes) throw Error("a piece is too large");
  if (*number >= next_ + most_pieces_ahead) throw Error("a piece is too far ahead of its turn");
  if (rest.size() < size) return false;
  bytes = rest.substr(size);

  ++steps_;
  saw_gap_ = saw_gap_ || *number > expected_on_lanes_;
  expected_on_lanes_ = std::max(expected_on_lanes_, *number + 1);
  if (*number < next_ || find(*number) != nullptr) return true;
  const std::string_view piece = rest.substr(0, size);
  if (*number < next_ + ParitySolver::slots) {
    solver_.substitute(*number % ParitySolver::slots, piece);
  }
  store(*number, std::string(piece));
  return true;
}

void RepairReceiver::receive_parity(std::string_view datagram) {
  const ParityHead head = ParityHead::take(datagram);
  ++steps_;
  // Flow control does not hold datagrams back, so this must.
  if (ready().size() + held_bytes_ > window_bytes_) return;
  if (head.first < oldest_ || head.first + parity_span > next_ + ParitySolver::slots) return;
  bool helps = false;
  for (std::size_t i = 0; i < parity_span && !helps; ++i) {
    helps = head.pieces[i] && find(head.first + i) == nullptr;
  }
  if (!helps || solver_.full()) return;
  steps_ += head.pieces.count();

  std::string equation = std::string(ParitySolver::slots, '\0').append(datagram);
  for (std::size_t i = 0; i < parity_span; ++i) {
    if (!head.pieces[i]) continue;
    const std::uint64_t number = head.first + i;
    const std::string* known = find(number);
    if (known == nullptr) {
      equation[number % ParitySolver::slots] = static_cast<char>(head.factor_of(number));
    } else if (term_head_bytes + known->size() <= datagram.size()) {
      add_term(&equation[ParitySolver::slots], head.factor_of(number), *known);
    } else {
      throw Error("a parity is shorter than one of its pieces");
    }
  }
  solver_.add(std::move(equation));
  advance();
}

const std::string* RepairReceiver::find(std::uint64_t number) const {
  const std::uint64_t index = number - oldest_;
  return index < pieces_.size() && pieces_[index] ? &*pieces_[index] : nullptr;
}

void RepairReceiver::store(std::uint64_t number, std::string piece) {
  const std::size_t index = number - oldest_;
  if (index >= pieces_.size()) pieces_.resize(index + 1);
  held_bytes_ += piece.size();
  pieces_[index] = std::move(piece);
}

void RepairReceiver::advance() {
  while (auto solved = solver_.take_solved()) {
    ++repaired_;
    store(next_ + (solved->slot - next_) % ParitySolver::slots, std::move(solved->piece));
  }
  for (; find(next_) != nullptr; ++next_) {
    if (ended_) throw Error("a piece follows the end of the stream");
    std::string& piece = pieces_[next_ - oldest_].value();
    ended_ = piece.empty();
    held_bytes_ -= piece.size();
    ready_ += piece;
    if (piece.size() > largest_summed_piece_bytes) std::string().swap(piece);
  }
  for (; oldest_ + parity_span < next_; ++oldest_) pieces_.pop_front();
}

void RepairReceiver::consume(std::size_t count) {
  taken_ += count;
  if (2 * taken_ >= ready_.size()) ready_.erase(0, std::exchange(taken_, 0));
}

}  // namespace tickwire::detail
