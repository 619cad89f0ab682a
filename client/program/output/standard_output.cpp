#include "output/standard_output.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "cli/command_line.hpp"
#include "output/windows_console.hpp"

namespace tickwire::detail {
namespace {

class OutputClosed : public std::exception {};

[[noreturn]] void throw_output_failure() {
  const int cause = errno;
  std::clearerr(stdout);
#ifdef _WIN32
  if (reader_has_gone()) throw OutputClosed{};
#endif
  if (cause == EPIPE) throw OutputClosed{};
  throw Error("cannot write to standard output: " + std::generic_category().message(cause));
}

}  // namespace

void prepare_standard_streams() {
#ifdef _WIN32
  use_utf8_streams();
#else
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
#endif
  // A thread that waits for std::cin must hold no lock of stdio's, or exiting would wait for it.
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
}

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw_output_failure();
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw_output_failure();
}

std::function<int()> until_output_closes(std::function<int()> action) {
  return [run = std::move(action)] {
    try {
      const int status = run();
      flush_output();
      return status;
    } catch (const OutputClosed&) {
      return exit_done;
    }
  };
}

}  // namespace tickwire::detail
