#include "client/session/gaze.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

constexpr std::size_t remembered_ticks = 256;
constexpr std::chrono::seconds longest_frame{1};

}  // namespace

void Gaze::note_tick(std::uint64_t tick, std::uint32_t stride, bool jump) {
  if (jump) *this = {};
  if (ticks_.size() == remembered_ticks) ticks_.pop_front();
  ticks_.push_back({tick, stride});
}

void Gaze::look(double time, TimePoint now) {
  if (ticks_.empty()) return;
  const auto next = std::ranges::lower_bound(ticks_, time, {}, &ViewTime::time);
  drawn_ = next != ticks_.end() ? *next : ticks_.back();
  // Nothing glides to the tick of a jump.
  if (next != ticks_.begin()) drawn_.behind = static_cast<float>(drawn_.time() - time);
  drawn_.later = static_cast<std::uint32_t>(ticks_.back().tick - drawn_.tick);
  drawn_at_ = now;
}

bool Gaze::is_drawing(TimePoint now) const { return drawn_at_ && now - *drawn_at_ < longest_frame; }

ViewTime Gaze::seen(TimePoint now) const {
  return is_drawing(now) ? drawn_ : ticks_.empty() ? ViewTime() : ticks_.back();
}

}  // namespace tickwire::detail
