#include "server/session/rejections.hpp"

namespace tickwire::detail {

void Rejections::add(std::uint64_t sequence, const std::string& reason) {
  if (count_ == command_window) confirm(runs_.front().first);
  ++count_;
  if (!runs_.empty() && runs_.back().last + 1 == sequence && runs_.back().reason == reason) {
    runs_.back().last = sequence;
  } else {
    runs_.push_back({sequence, sequence, reason});
  }
}

void Rejections::confirm(std::uint64_t sequence) {
  while (!runs_.empty() && runs_.front().first <= sequence) {
    Run& run = runs_.front();
    count_ -= std::min(sequence, run.last) - run.first + 1;
    if (run.last <= sequence) {
      runs_.pop_front();
    } else {
      run.first = sequence + 1;
    }
  }
}

}  // namespace tickwire::detail
