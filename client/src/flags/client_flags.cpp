#include "client/flags/client_flags.hpp"

#include <nlohmann/json.hpp>

#include "schema/json/json_input.hpp"

namespace tickwire::detail {

void add_timeout_flag(Command& command, ClientOptions& options) {
  command.seconds("--timeout", options.timeout,
                  "How long the server may say nothing; it answers a heartbeat every second", 0.1,
                  most_seconds);
}

void add_memory_limit_flag(Command& command, std::size_t& bytes) {
  command.mebibytes("--memory-limit", bytes,
                    "Refuse a stream or a file that needs more memory than this");
}

void add_encoding_flag(Command& command, ClientOptions& options) {
  const auto store = [&options](const std::string& name) {
    options.encoding = name == "plain" ? Encoding::plain : Encoding::packed;
  };
  command.choice("--encoding", store, {"plain", "packed"}, "How changed numbers travel")
      .show_default("packed");
}

void add_security_flags(Command& command, ClientOptions& options) {
  command
      .text("--token", options.token,
            "For a server with a key; other users of this machine can see a flag, but not "
            "the variable")
      .type("JWT")
      .variable("TICKWIRE_TOKEN");
  command.text("--ca", options.ca, "Trust these PEM certificates, in place of the system's")
      .not_empty()
      .type("FILE");
}

Flag add_join_flag(Command& command, std::string& json) {
  return command.text("--join", json, R"(The game's join data, such as '{"team": 1}')")
      .check([](const std::string& text) { parse_json(text); })
      .type("JSON");
}

}  // namespace tickwire::detail
