#include "command_queue.hpp"

#include <utility>

#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {

CommandQueue::CommandQueue() = default;
CommandQueue::CommandQueue(CommandQueue&& other) noexcept = default;
CommandQueue& CommandQueue::operator=(CommandQueue&& other) noexcept = default;
CommandQueue::~CommandQueue() = default;

void CommandQueue::add(v1::Input command) {
  waiting_.push_back(std::move(command));
  ++unanswered_;
}

void CommandQueue::release(v1::Inputs& inputs, double per_second, double now) {
  // A scene can start at any tick, and no count of nanoseconds holds them all.
  if (!rate_) {
    rate_.emplace(per_second, per_second);
    began_ = now;
  }
  const RateLimit::Time time{
      std::chrono::round<RateLimit::Time::duration>(std::chrono::duration<double>(now - began_))};
  while (!waiting_.empty() && rate_->take(1, time)) release_one(inputs);
}

void CommandQueue::release_all(v1::Inputs& inputs) {
  while (!waiting_.empty()) release_one(inputs);
}

void CommandQueue::release_one(v1::Inputs& inputs) {
  *inputs.add_inputs() = std::move(waiting_.front());
  waiting_.pop_front();
}

std::optional<std::uint64_t> CommandQueue::drop_waiting() {
  if (waiting_.empty()) return std::nullopt;
  const std::uint64_t first = waiting_.front().command().sequence();
  unanswered_ -= waiting_.size();
  waiting_.clear();
  return first;
}

}  // namespace tickwire::detail
