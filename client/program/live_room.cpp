#include "live_room.hpp"

#include <spdlog/fmt/fmt.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "json_input.hpp"

namespace tickwire::detail {
namespace {

ClientSessionOptions for_one_visit(ClientSessionOptions options, const Address& address) {
  options.room = address.room;
  options.client.reconnect_for = {};
  options.client.outlast_restarts = false;
  return options;
}

const char* summary_of(CloseCode code) {
  switch (code) {
    case CloseCode::finished:
      return "the game is over";
    case CloseCode::failed:
      return "the room failed";
    case CloseCode::refused:
      return "refused";
    case CloseCode::kicked:
      return "removed from the game";
    default:
      return nullptr;
  }
}

}  // namespace

void add_seconds_flag(CLI::App& command, const std::string& name, std::chrono::milliseconds& value,
                      double least, const std::string& description) {
  using Seconds = std::chrono::duration<double>;
  const auto store = [&value](double seconds) {
    value = std::chrono::round<std::chrono::milliseconds>(Seconds{seconds});
  };
  command.add_option_function<double>(name, store, description)
      ->check(real_number(least, 1e8))
      ->type_name("SECONDS")
      ->default_str(fmt::format("{}", Seconds{value}.count()));
}

void add_timeout_flag(CLI::App& command, ClientOptions& options) {
  add_seconds_flag(command, "--timeout", options.timeout, 0.1,
                   "How long the server may say nothing; it answers a heartbeat every second");
}

void add_memory_limit_flag(CLI::App& command, std::size_t& bytes) {
  const auto store = [&bytes](std::size_t mebibytes) { bytes = mebibytes << 20U; };
  command
      .add_option_function<std::size_t>(
          "--memory-limit", store, "Refuse a stream or a file that needs more memory than this")
      ->transform(whole_number(1, SIZE_MAX >> 20U))
      ->type_name("MIB")
      ->default_str(std::to_string(bytes >> 20U));
}

void add_encoding_flag(CLI::App& command, ClientOptions& options) {
  const auto store = [&options](const std::string& name) {
    options.encoding = name == "plain" ? Encoding::plain : Encoding::packed;
  };
  command.add_option_function<std::string>("--encoding", store, "How changed numbers travel")
      ->check(CLI::IsMember({"plain", "packed"}).description(""))
      ->type_name("plain|packed")
      ->default_str("packed");
}

void add_security_flags(CLI::App& command, ClientOptions& options) {
  command
      .add_option("--token", options.token,
                  "For a server with a key; other users of this machine can see a flag, but not "
                  "the variable")
      ->type_name("JWT")
      ->envname("TICKWIRE_TOKEN");
  command.add_option("--ca", options.ca, "Trust these PEM certificates, in place of the system's")
      ->check(not_empty())
      ->type_name("FILE");
}

CLI::Option* add_join_flag(CLI::App& command, std::string& json) {
  const auto check = [](const std::string& text) -> std::string {
    try {
      parse_json(text);
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  };
  return command.add_option("--join", json, R"(The game's join data, such as '{"team": 1}')")
      ->check(check)
      ->type_name("JSON");
}

CLI::Validator not_empty() {
  return {
      [](const std::string& text) { return std::string(text.empty() ? "the value is empty" : ""); },
      ""};
}

bool is_clean_stop(CloseCode code) {
  return code == CloseCode::finished || code == CloseCode::stopped ||
         code == CloseCode::restarting || code == CloseCode::left;
}

std::string describe(const CloseReason& reason) {
  const char* summary = summary_of(reason.code);
  if (summary == nullptr) {
    return reason.text.empty() ? "the server closed the connection" : reason.text;
  }
  return reason.text.empty() ? summary : fmt::format("{}: {}", summary, reason.text);
}

void require_sound(ClientSession& session) {
  if (const std::vector<std::string> desyncs = session.take_desyncs(); !desyncs.empty()) {
    throw Error("out of sync with the server: " + desyncs.front());
  }
  if (const auto failure = session.recording_error()) throw Error(*failure);
}

RoomVisit::RoomVisit(const Address& address, const ClientSessionOptions& options)
    : session_(open_link(address, options.client.ca), for_one_visit(options, address)) {}

void RoomVisit::advance(const std::string& awaited) {
  for (;;) {
    const Arrival* arrival = session_.next();
    require_sound(session_);
    if (arrival != nullptr) break;
    if (const auto& reason = session_.close_reason()) {
      if (!started_) throw Error(describe(*reason));
      throw Error(fmt::format("the stream ended at tick {}, before {}: {}", session_.tick(),
                              awaited, describe(*reason)));
    }
    session_.wait(session_.link().now() + std::chrono::seconds{1});
  }
  started_ = true;
}

}  // namespace tickwire::detail
