#include <windows.h>

#include <atomic>

#include "cli/interrupt.hpp"

namespace tickwire::detail {
namespace {

// A console's handler has nowhere else to write.
std::atomic<bool> interrupt_seen{false};

// Windows calls it on a thread of its own. FALSE lets the event kill the program.
BOOL WINAPI note_interrupt(DWORD event) {
  const bool is_first = !interrupt_seen.exchange(true);
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) return is_first ? TRUE : FALSE;
  // The window is closing, and the program dies as soon as this returns. Until then it has a few
  // seconds in which to leave its room, finish its files and exit.
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_interrupts() { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool interrupted() { return interrupt_seen; }

}  // namespace tickwire::detail
