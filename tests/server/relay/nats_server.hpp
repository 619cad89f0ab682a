// A real nats-server on loopback, and the programs around it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {

class NatsServer {
 public:
  /// Starts on a free port. `settings` are lines of its configuration file, and `jetstream` those
  /// of that block.
  explicit NatsServer(const std::string& settings = {},
                      const std::string& jetstream = "max_file: 2GB");

  /// Ends it as a crash would.
  void kill() { process_.reset(); }
  /// Starts it again on the same port.
  void start();
  void lose_store();
  void signal(int number) const { process_->signal(number); }

  /// `credentials` end with their `@`.
  std::string url(const std::string& credentials = {}) const;
  /// The stream's configuration, as JSON.
  std::string stream_settings() const;
  int consumers() const;
  void delete_stream() const { ask("STREAM.DELETE", "success"); }
  /// The payloads that it has of a room, once the last is the room's end.
  std::vector<std::string> whole_run(const std::string& room = "default") const;

 private:
  /// Calls JetStream's API about the stream, and returns the answer from this member's value on.
  std::string ask(const std::string& verb, const std::string& member) const;

  ScratchFolder folder_;
  std::string port_ = "-1";
  std::optional<Process> process_;
};

/// A command of tickwire-server on a loopback port.
struct Listening {
  explicit Listening(std::vector<std::string> words, const std::string& listen = "127.0.0.1:0");

  Process process;
  std::string address;
};

/// What `tickwire-client state` prints.
std::string printed_state(const std::string& source);

}  // namespace tickwire::test
