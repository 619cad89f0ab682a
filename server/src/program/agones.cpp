#include "program/agones.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <charconv>
#include <iomanip>
#include <utility>

#include "cli/command_line.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::seconds sidecar_patience{2};
constexpr std::chrono::milliseconds sidecar_retry_pause{250};

// Returns what went wrong, if anything.
std::string post_to_sidecar(std::uint16_t port, const char* path) {
  using boost::asio::ip::tcp;
  tcp::iostream stream;
  stream.expires_after(sidecar_patience);
  stream.connect(tcp::endpoint(boost::asio::ip::address_v4::loopback(), port));
  stream << "POST " << path << " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
         << "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}" << std::flush;
  std::string version;
  int status = 0;
  stream >> std::setw(16) >> version >> status;
  if (stream.error()) return stream.error().message();
  if (!stream || !version.starts_with("HTTP/")) return "its answer is not HTTP";
  return status == 200 ? "" : fmt::format("it answers {} with status {}", path, status);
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

Agones::Agones(std::optional<std::uint16_t> port, std::function<bool()> ticking, Logger log,
               std::chrono::milliseconds interval)
    : port_(port), ticking_(std::move(ticking)), log_(std::move(log)), interval_(interval) {
  if (port_) thread_ = std::thread([this] { run(); });
}

Agones::~Agones() {
  stop();
  if (thread_.joinable()) thread_.join();
}

void Agones::ready() { advance(Stage::ready); }

void Agones::stop() { advance(Stage::stopped); }

void Agones::shutdown() {
  if (!port_) return;
  advance(Stage::over);
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return stage_ == Stage::stopped; });
}

void Agones::advance(Stage stage) {
  const std::scoped_lock lock{mutex_};
  stage_ = std::max(stage_, stage);
  changed_.notify_all();
}

void Agones::run() {
  Stage told = Stage::starting;
  std::unique_lock lock{mutex_};
  while (stage_ != Stage::stopped) {
    const Stage stage = stage_;
    lock.unlock();
    if (told != stage && post(stage == Stage::ready ? "/ready" : "/shutdown")) {
      told = stage;
      log_->info(stage == Stage::ready ? "told Agones that the server is ready"
                                       : "told Agones that the match is over; waiting for SIGTERM");
    }
    if (told == Stage::over) return;
    const bool done = ticking_() && post("/health") && told == stage;
    if (done) failure_.clear();
    lock.lock();
    changed_.wait_for(lock, done ? interval_ : std::min(interval_, sidecar_retry_pause),
                      [&] { return stage_ != stage; });
  }
}

bool Agones::post(const char* path) {
  std::string failure;
  try {
    failure = post_to_sidecar(*port_, path);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (failure.empty()) return true;
  if (std::exchange(failure_, failure) != failure) {
    log_->warn("the Agones sidecar on port {}: {}; trying again", *port_, failure);
  }
  return false;
}

}  // namespace tickwire::detail
