#include "cli/progress.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "cli/printable.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds first_draw_delay{500};
constexpr std::chrono::milliseconds redraw_interval{100};

}  // namespace

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  return _isatty(_fileno(stream)) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

Progress::Progress(const std::string& label, std::uint64_t total, std::FILE* stream)
    : label_(printable(label)),
      total_(total),
      terminal_(is_terminal(stream) ? stream : nullptr),
      next_draw_(Clock::now() + first_draw_delay) {}

void Progress::update(std::uint64_t done, Clock::time_point now) {
  if (terminal_ == nullptr || now < next_draw_) return;
  next_draw_ = now + redraw_interval;
  std::string line = fmt::format("{}: {}", label_, done);
  if (total_ != 0) {
    const double share = static_cast<double>(std::min(done, total_)) / static_cast<double>(total_);
    line = fmt::format("{}: {}%", label_, static_cast<int>(100 * share));
  }
  width_ = std::max(width_, line.size());
  std::fputs(fmt::format("\r{:{}}", line, width_).c_str(), terminal_);
  std::fflush(terminal_);
}

void Progress::clear() {
  if (width_ == 0) return;
  std::fprintf(terminal_, "\r%*s\r", static_cast<int>(width_), "");
  std::fflush(terminal_);
  width_ = 0;
}

}  // namespace tickwire::detail
