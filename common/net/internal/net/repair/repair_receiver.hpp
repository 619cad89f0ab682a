#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "net/repair/parity_solver.hpp"
#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// Puts a stream together again, from its lanes and parities. Bad input throws `Error`, after which
/// the receiver is of no use.
class RepairReceiver {
 public:
  explicit RepairReceiver(const RepairLimits& limits)
      : window_bytes_(limits.window_bytes), solver_(limits.parities) {}

  /// The next bytes of one lane, cut anywhere.
  void receive_lane(std::int64_t lane, std::string_view bytes);
  void receive_parity(std::string_view datagram);

  /// The next bytes of the stream.
  std::string_view ready() const { return std::string_view(ready_).substr(taken_); }
  void consume(std::size_t count);
  /// Nothing will follow what is ready.
  bool ended() const { return ended_; }

  /// Whether a piece has overtaken another since the last call, which is a sign of loss.
  bool take_gap() { return std::exchange(saw_gap_, false); }
  /// How many pieces and parities it has handled, in which a piece counts again for each sum.
  std::uint64_t steps() const { return steps_; }
  /// How many pieces a parity gave first.
  std::uint64_t repaired() const { return repaired_; }

 private:
  bool take_piece(std::string_view& bytes);
  const std::string* find(std::uint64_t number) const;
  void store(std::uint64_t number, std::string piece);
  void advance();

  std::size_t window_bytes_;
  // The beginning of a piece, for each lane that has one.
  std::map<std::int64_t, std::string> unfinished_;
  // From `oldest_` on. Those before `next_` are kept for parities that name them.
  std::deque<std::optional<std::string>> pieces_;
  std::uint64_t oldest_ = 0;
  std::uint64_t next_ = 0;
  std::uint64_t expected_on_lanes_ = 0;
  // Those of pieces that are unfinished, or that wait behind a gap.
  std::size_t held_bytes_ = 0;
  ParitySolver solver_;

  std::string ready_;
  std::size_t taken_ = 0;
  bool ended_ = false;
  bool saw_gap_ = false;
  std::uint64_t steps_ = 0;
  std::uint64_t repaired_ = 0;
};

}  // namespace tickwire::detail
