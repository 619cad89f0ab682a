#pragma once

#include <termios.h>

#include <string>
#include <string_view>

namespace arena {

/// Takes over a POSIX terminal, and gives it back as it was. Make it before any thread starts.
class Terminal {
 public:
  /// Throws if stdin or stdout is not a terminal.
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  /// The keys pressed since the last call, with the arrow keys as `w`, `a`, `s` and `d`.
  std::string keys();
  /// Whether Ctrl-C, SIGTERM or a hang-up has come.
  bool interrupted() const;
  void show(std::string_view frame);

 private:
  termios saved_{};
  std::string shown_;
};

}  // namespace arena
