// What the subcommands that follow a server have in common.
#pragma once

#include <chrono>
#include <string>

#include "address.hpp"
#include "client_session.hpp"

namespace CLI {
class App;
class Option;
class Validator;
}  // namespace CLI

namespace tickwire::detail {

/// Adds a flag that takes seconds, with fractions.
void add_seconds_flag(CLI::App& command, const std::string& name, std::chrono::milliseconds& value,
                      double least, const std::string& description);
void add_timeout_flag(CLI::App& command, ClientOptions& options);
void add_memory_limit_flag(CLI::App& command, std::size_t& bytes);
void add_encoding_flag(CLI::App& command, ClientOptions& options);
/// Adds --token and --ca.
void add_security_flags(CLI::App& command, ClientOptions& options);
CLI::Option* add_join_flag(CLI::App& command, std::string& json);
/// For `option->check(...)`. An empty value is usually a shell variable that was not set.
CLI::Validator not_empty();

/// Whether the server or the client meant it to end this way.
bool is_clean_stop(CloseCode code);
/// One line for a person.
std::string describe(const CloseReason& reason);
/// Throws if the mirror has disagreed with the server, or the recording has stopped.
void require_sound(ClientSession& session);

/// A spectator that never reconnects.
class RoomVisit {
 public:
  RoomVisit(const Address& address, const ClientSessionOptions& options);

  /// Waits for the next tick. Throws if the connection ends first, saying that it was `awaited`.
  void advance(const std::string& awaited = {});
  const ClientSession& session() const { return session_; }

 private:
  ClientSession session_;
  bool started_ = false;
};

}  // namespace tickwire::detail
