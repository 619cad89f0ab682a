// The flags that several commands of a client have.
#pragma once

#include <cstddef>
#include <string>

#include "cli/command_line.hpp"
#include "tickwire/client_options.hpp"

namespace tickwire::detail {

inline constexpr double most_seconds = 1e8;

void add_timeout_flag(Command& command, ClientOptions& options);
void add_memory_limit_flag(Command& command, std::size_t& bytes);
void add_encoding_flag(Command& command, ClientOptions& options);
/// Adds --token and --ca.
void add_security_flags(Command& command, ClientOptions& options);
Flag add_join_flag(Command& command, std::string& json);

}  // namespace tickwire::detail
