#include "terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <stdexcept>

namespace arena {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

}  // namespace

Terminal::Terminal() {
  if (isatty(STDOUT_FILENO) == 0 || tcgetattr(STDIN_FILENO, &saved_) != 0) {
    throw std::runtime_error("this needs a terminal; for pipes, use tickwire-client watch");
  }
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : stop_signals) sigaddset(&blocked, signal);
  sigprocmask(SIG_BLOCK, &blocked, nullptr);

  termios raw = saved_;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
  raw.c_cc[VSUSP] = _POSIX_VDISABLE;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  // The other screen, no cursor, and no wrapping.
  std::cout << "\033[?1049h\033[?25l\033[?7l" << std::flush;
}

Terminal::~Terminal() {
  std::cout << "\033[0m\033[?7h\033[?25h\033[?1049l" << std::flush;
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved_);
}

std::string Terminal::keys() {
  std::string keys(64, '\0');
  keys.resize(static_cast<std::size_t>(std::max<ssize_t>(0, read(STDIN_FILENO, keys.data(), 64))));
  for (std::size_t at = 0; at + 2 < keys.size(); ++at) {
    if (keys[at] == '\033' && keys[at + 2] >= 'A' && keys[at + 2] <= 'D') {
      keys.replace(at, 3, 1, "wsda"[keys[at + 2] - 'A']);
    }
  }
  return keys;
}

bool Terminal::interrupted() const {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(stop_signals,
                             [&](int signal) { return sigismember(&pending, signal) == 1; });
}

void Terminal::show(std::string_view frame) {
  if (frame == shown_) return;
  shown_ = frame;
  std::cout << "\033[H" << frame << std::flush;
}

}  // namespace arena
