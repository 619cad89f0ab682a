// Child processes for end-to-end tests. Every wait has a deadline, and throws when it passes.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::test {

struct ProcessOptions {
  /// Added to this process's variables, of which those named TICKWIRE_* are left out.
  /// TICKWIRE_HTTP is off unless it is given, so that no server takes the default port.
  std::map<std::string, std::string> environment;
  /// Its working directory, if not this process's.
  std::filesystem::path folder;
  /// Makes its stderr a terminal.
  bool terminal = false;
  /// For each wait.
  std::chrono::seconds patience{120};
};

struct Finished {
  /// The exit status, or 128 plus the signal that ended it.
  int status = -1;
  std::string out;
  std::string err;
};

/// A running program, whose output is collected by threads of its own. It is killed on destruction.
class Process {
 public:
  /// The first argument is the program, as a path or a name on PATH.
  explicit Process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const;
  void signal(int number) const;
  void write(std::string_view input) const;
  void close_input();

  /// The next line of stdout, without its end. Throws if there will be none.
  std::string read_line();
  /// Waits until stderr holds this text.
  void wait_for_log(std::string_view text) const;
  /// Reads up to a server's `listening on tcp://HOST:PORT`, and returns `HOST:PORT`.
  std::string read_address();
  /// Closes its input and waits for its end. `out` includes the lines that were read.
  Finished wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs a program to its end.
Finished run(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

}  // namespace tickwire::test
