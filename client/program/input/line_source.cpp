#include "input/line_source.hpp"

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "platform/utf8_path.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

struct LineSource::Queue {
  static constexpr std::size_t most_lines = 256;

  void fill(std::istream& input) {
    std::vector<char> buffer(longest_line + 1);
    while (input.getline(buffer.data(), std::ssize(buffer))) {
      const auto length = static_cast<std::size_t>(input.gcount()) - (input.eof() ? 0 : 1);
      std::unique_lock lock{mutex};
      changed.wait(lock, [this] { return lines.size() < most_lines || abandoned; });
      if (abandoned) return;
      lines.emplace_back(buffer.data(), length);
      changed.notify_all();
    }
    const std::lock_guard lock{mutex};
    if (input.bad()) failure = "cannot be read";
    if (!input.bad() && !input.eof()) failure = "is longer than 1 MiB";
    ended = true;
    changed.notify_all();
  }

  std::ifstream file;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> lines;
  const char* failure = nullptr;
  bool ended = false;
  bool abandoned = false;
};

LineSource::LineSource(const std::string& path)
    : queue_(std::make_shared<Queue>()), name_(path == "-" ? "standard input" : path) {
  if (path != "-") {
    const std::filesystem::path file = path_from_utf8(path);
    std::error_code unknown;
    if (std::filesystem::is_directory(file, unknown)) throw Error(path + " is a folder");
    queue_->file.open(file, std::ios::binary);
    if (!queue_->file) {
      throw Error("cannot open " + path + ": " + std::generic_category().message(errno));
    }
  }
  // Nothing portable interrupts a read, so the thread may have to end with the process.
  std::thread([queue = queue_] {
    queue->fill(queue->file.is_open() ? queue->file : std::cin);
  }).detach();
}

LineSource::~LineSource() {
  const std::lock_guard lock{queue_->mutex};
  queue_->abandoned = true;
  queue_->changed.notify_all();
}

std::optional<std::string> LineSource::take() {
  const std::lock_guard lock{queue_->mutex};
  if (queue_->lines.empty() && queue_->failure == nullptr) return std::nullopt;
  ++taken_;
  if (queue_->lines.empty()) throw Error(place() + " " + queue_->failure);
  std::string line = std::move(queue_->lines.front());
  queue_->lines.pop_front();
  queue_->changed.notify_all();
  return line;
}

bool LineSource::ended() const {
  const std::lock_guard lock{queue_->mutex};
  return queue_->ended && queue_->lines.empty() && queue_->failure == nullptr;
}

void LineSource::wait(std::chrono::milliseconds timeout) const {
  std::unique_lock lock{queue_->mutex};
  queue_->changed.wait_for(lock, timeout,
                           [this] { return queue_->ended || !queue_->lines.empty(); });
}

std::string LineSource::place() const { return name_ + ": line " + std::to_string(taken_); }

}  // namespace tickwire::detail
