#include "platform/read_real.hpp"

#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>
#include <string>

namespace tickwire::detail {

std::optional<double> read_real(std::string_view text) {
#ifdef __cpp_lib_to_chars
  double value = 0;
  const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = failure == std::errc{} && stop == text.data() + text.size();
  return is_whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
#else
  return read_real_by_stream(text);
#endif
}

std::optional<double> read_real_by_stream(std::string_view text) {
  // A stream would also take spaces, a plus sign, and in some libraries hexadecimal.
  if (text.starts_with('+') || text.find_first_not_of("0123456789+-.eE") != text.npos) {
    return std::nullopt;
  }
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  stream >> value;
  // libc++ reads a subnormal number, and then says that it failed.
  const bool is_read = !stream.fail() || std::fpclassify(value) == FP_SUBNORMAL;
  return is_read && stream.eof() ? std::optional(value) : std::nullopt;
}

}  // namespace tickwire::detail
