#include "program/agones_sidecar.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <charconv>
#include <iomanip>
#include <iterator>
#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::seconds sidecar_patience{2};

// Returns the answer's body, or throws. In HTTP/1.0 that is all that follows the header.
std::string ask_sidecar(std::uint16_t port, const std::string& method, const std::string& path) {
  using boost::asio::ip::tcp;
  const std::string_view body = method == "POST" ? "{}" : "";
  tcp::iostream stream;
  stream.expires_after(sidecar_patience);
  stream.connect(tcp::endpoint(boost::asio::ip::address_v4::loopback(), port));
  stream << method << ' ' << path << " HTTP/1.0\r\nHost: localhost\r\n"
         << "Content-Type: application/json\r\nContent-Length: " << body.size() << "\r\n\r\n"
         << body << std::flush;
  std::string version;
  int status = 0;
  stream >> std::setw(16) >> version >> status;
  if (stream.error()) throw Error(stream.error().message());
  if (!stream || !version.starts_with("HTTP/")) throw Error("its answer is not HTTP");
  if (status != 200) throw Error(fmt::format("it answers {} with status {}", path, status));
  for (std::string line; std::getline(stream, line) && line != "\r";) {
  }
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

std::optional<std::uint16_t> agones_port(const Logger& log) {
  const std::string text = read_variable("AGONES_SDK_HTTP_PORT", log);
  if (text.empty()) return std::nullopt;
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, port).ptr != end || port == 0) {
    throw UsageError("AGONES_SDK_HTTP_PORT: " + quote(text) + " is not a port from 1 to 65535");
  }
  return port;
}

std::optional<std::string> AgonesSidecar::state() {
  const auto answer =
      nlohmann::json::parse(call("GET", "/gameserver").value_or(""), nullptr, false);
  const nlohmann::json::json_pointer place{"/status/state"};
  if (!answer.contains(place) || !answer[place].is_string()) return std::nullopt;
  return answer[place].get<std::string>();
}

std::optional<std::string> AgonesSidecar::call(const std::string& method,
                                               const std::string& path) try {
  std::string answer = ask_sidecar(port_, method, path);
  failures_.erase(path);
  return answer;
} catch (const std::exception& error) {
  const auto is_same = [&](const auto& failure) { return failure.second == error.what(); };
  if (std::ranges::none_of(failures_, is_same)) {
    log_->warn("the Agones sidecar on port {}: {}; trying again", port_, error.what());
  }
  failures_[path] = error.what();
  return std::nullopt;
}

}  // namespace tickwire::detail
