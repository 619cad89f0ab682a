#include "live/command_queue.hpp"

#include <utility>

namespace tickwire::detail {

void CommandQueue::add(GameInput command) {
  waiting_.push_back(std::move(command));
  ++unanswered_;
}

void CommandQueue::release(std::vector<GameInput>& inputs, double per_second, double now) {
  // A scene can start at any tick, and no count of nanoseconds holds them all.
  if (!rate_) {
    rate_.emplace(per_second, per_second);
    began_ = now;
  }
  const RateLimit::Time time{
      std::chrono::round<RateLimit::Time::duration>(std::chrono::duration<double>(now - began_))};
  while (!waiting_.empty() && rate_->take(1, time)) release_one(inputs);
}

void CommandQueue::release_all(std::vector<GameInput>& inputs) {
  while (!waiting_.empty()) release_one(inputs);
}

void CommandQueue::release_one(std::vector<GameInput>& inputs) {
  inputs.push_back(std::move(waiting_.front()));
  waiting_.pop_front();
}

std::optional<std::uint64_t> CommandQueue::drop_waiting() {
  if (waiting_.empty()) return std::nullopt;
  const std::uint64_t first = waiting_.front().sequence;
  unanswered_ -= waiting_.size();
  waiting_.clear();
  return first;
}

}  // namespace tickwire::detail
