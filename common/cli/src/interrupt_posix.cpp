#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <tuple>

namespace tickwire::detail {
namespace {

// A signal handler has nowhere else to write.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::atomic<bool> interrupt_seen{false};

extern "C" void note_interrupt(int number) {
  interrupt_seen = true;
  // `timeout` sends its signal twice, so only a person's second Ctrl-C is taken as impatience.
  std::ignore = std::signal(number, number == SIGINT ? SIG_DFL : SIG_IGN);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::ignore = std::signal(number, note_interrupt);
  // Under `nohup` it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::ignore = std::signal(SIGHUP, note_interrupt);
}

bool interrupted() { return interrupt_seen; }

}  // namespace tickwire::detail
