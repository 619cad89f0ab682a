#include "cli/printable.hpp"

#include <spdlog/fmt/fmt.h>

#include <boost/locale/utf.hpp>

namespace tickwire::detail {
namespace {

namespace utf = boost::locale::utf;

// C1 controls, line and paragraph separators, and the marks that change the direction of text.
bool is_unicode_control(utf::code_point c) {
  return (c >= 0x80 && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

std::string escape_byte(char byte) {
  switch (byte) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    default:
      return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
    if (c == utf::illegal || c == utf::incomplete || c < 0x20 || c == 0x7f) {
      result += escape_byte(*start);
      next = start + 1;
    } else if (is_unicode_control(c)) {
      result += fmt::format("\\u{:04x}", c);
    } else {
      result.append(start, next);
    }
  }
  return result;
}

}  // namespace tickwire::detail
