#include "client/session/command_window.hpp"

#include <algorithm>

#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// What a server takes: this many commands for one tick, each in a frame of 1 MiB at most.
constexpr std::size_t unacknowledged_commands = 1024;
constexpr std::size_t largest_command_bytes = (std::size_t{1} << 20U) - 64;

// As a v1::Command, which would allocate three times for each tick's input.
void put_command(std::string& out, const CommandWindow::Command& command, TimePoint now) {
  put_number(out, v1::Command::kSequenceFieldNumber, command.sequence);
  if (now <= command.held_until.value_or(now)) {
    put_nested(out, v1::Command::kValueFieldNumber, [&] {
      if (command.type != 0) put_number(out, v1::Value::kTypeFieldNumber, command.type);
      if (!command.value.empty()) put_bytes(out, v1::Value::kValueFieldNumber, command.value);
    });
  }
  if (command.held_until) put_number(out, v1::Command::kHeldFieldNumber, 1);
  if (!command.seen) return;
  v1::ViewTime seen;
  command.seen->to_proto(seen);
  put_nested(out, v1::Command::kSeenFieldNumber, [&] { put_message(out, seen); });
}

}  // namespace

void CommandWindow::add(Command command, bool kept) {
  if (command.value.size() > largest_command_bytes) {
    throw Error("a command of " + std::to_string(command.value.size()) +
                " bytes is too large to send");
  }
  command.sequence = ++last_sequence_;
  if (kept) pending_.push_back(std::move(command));
}

std::string CommandWindow::take_frames(TimePoint now) {
  std::string frames;
  for (; sent_ < std::min(pending_.size(), unacknowledged_commands); ++sent_) {
    const Command& command = pending_[sent_];
    put_delimited(frames, [&] {
      put_nested(frames, v1::ClientMessage::kCommandFieldNumber,
                 [&] { put_command(frames, command, now); });
      if (acked_ != 0) put_number(frames, v1::ClientMessage::kConfirmedFieldNumber, acked_);
    });
    transmitted_ = std::max(transmitted_, command.sequence);
  }
  return frames;
}

void CommandWindow::restart(std::uint64_t received) {
  sent_ = 0;
  if (received <= transmitted_) return;
  // The room has commands that this client never sent, so another has played with its secret. Those
  // that still wait here move past them.
  if (received > UINT64_MAX / 2) throw Error("it has no numbers left for commands");
  const std::uint64_t count = received - transmitted_;
  for (Command& command : pending_) command.sequence += count;
  last_sequence_ += count;
  inherited_ += count;
  transmitted_ = received;
  acked_ = lost_through_ = std::max(std::max(acked_, lost_through_) + count, received);
}

void CommandWindow::roll_back(std::uint64_t kept, std::vector<std::uint64_t>& lost) {
  kept = std::max(kept, lost_through_);
  for (std::uint64_t next = std::min(kept, last_sequence_) + 1; next <= last_sequence_; ++next) {
    lost.push_back(next - inherited_);
  }
  lost_through_ = last_sequence_;
  std::erase_if(pending_, [&](const Command& command) { return command.sequence > kept; });
}

std::vector<CommandWindow::Command> CommandWindow::settle(ChangeLog& log) {
  // A snapshot can repeat rejections that have already been reported.
  std::erase_if(log.rejected, [&](const auto& rejection) { return rejection.sequence <= acked_; });
  acked_ = std::max({acked_, std::min(log.acked.value_or(0), last_sequence_), lost_through_});
  if (log.acked) log.acked = acked_;
  std::vector<Command> answered;
  for (; !pending_.empty() && pending_.front().sequence <= acked_; pending_.pop_front()) {
    answered.push_back(std::move(pending_.front()));
  }
  sent_ -= std::min(sent_, answered.size());
  return answered;
}

void CommandWindow::renumber(ChangeLog& log) const {
  if (log.acked) *log.acked -= inherited_;
  for (ChangeLog::Rejection& rejection : log.rejected) rejection.sequence -= inherited_;
}

}  // namespace tickwire::detail
