#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace tickwire::detail {

/// The lines of a file or of stdin. A thread reads them, so a pipe that is silent stalls nobody.
class LineSource {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 20U;

  /// `-` is stdin. Throws if the file cannot be opened.
  explicit LineSource(const std::string& path);
  ~LineSource();
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;

  /// The next line, if it has come. Throws once it reaches one that is too long or unreadable.
  std::optional<std::string> take();
  /// Whether every line has been taken.
  bool ended() const;
  /// Returns once there is a line or the end, or after `timeout`.
  void wait(std::chrono::milliseconds timeout) const;

  /// `FILE: line N`, of the last line taken.
  std::string place() const;

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;
  std::string name_;
  std::size_t taken_ = 0;
};

}  // namespace tickwire::detail
