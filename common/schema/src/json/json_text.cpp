#include "schema/json/json_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include "platform/read_real.hpp"

namespace tickwire::detail {
namespace {

constexpr std::int64_t largest_json_integer = std::int64_t{1} << 53;

template <class Number, class... Format>
void append_chars(std::string& out, Number number, Format... format) {
  std::array<char, 48> text{};
  out.append(text.data(),
             std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr);
}

template <class Integer>
void append_integer(Integer number, bool exact, std::string& out) {
  if (!exact) out += '"';
  append_chars(out, number);
  if (!exact) out += '"';
}

/// Whole numbers below `fixed_limit` have no exponent: people expect 100000, not 1e+05.
template <class Real>
void append_real(Real number, double fixed_limit, std::string& out) {
  const double size = std::fabs(static_cast<double>(number));
  if (std::isnan(number)) {
    out += "\"NaN\"";
  } else if (std::isinf(number)) {
    out += number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else if (size == 0) {
    // Most parsers read -0 as an integer, and lose the sign.
    out += std::signbit(number) ? "-0.0" : "0";
  } else {
    const bool fixed = size > 9e-6 && size < fixed_limit;
    append_chars(out, number, fixed ? std::chars_format::fixed : std::chars_format::scientific);
  }
}

}  // namespace

void append_json_string(std::string_view text, std::string& out) {
  if (std::all_of(text.begin(), text.end(),
                  [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    out.append("\"").append(text).append("\"");
    return;
  }
  const std::string json =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // JSON allows DEL and the C1 controls, but a terminal would act on them.
  for (std::size_t i = 0; i < json.size(); ++i) {
    const bool is_c1 = json[i] == '\xC2' && static_cast<unsigned char>(json[i + 1]) < 0xA0;
    if (is_c1 || json[i] == '\x7F') {
      out += "\\u00";
      append_chars(out, static_cast<unsigned char>(json[is_c1 ? ++i : i]), 16);
    } else {
      out += json[i];
    }
  }
}

void append_json_number(std::int64_t number, std::string& out) {
  append_integer(number, number >= -largest_json_integer && number <= largest_json_integer, out);
}

void append_json_number(std::uint64_t number, std::string& out) {
  append_integer(number, number <= std::uint64_t{largest_json_integer}, out);
}

void append_json_number(float number, std::string& out) {
  const std::size_t start = out.size();
  append_real(number, 1e9, out);
  if (out[start] == '"') return;
  // Readers parse a double and round again, which can land on the next float: 7.038531e-26 does.
  const double read = read_real(std::string_view(out).substr(start)).value_or(0);
  if (static_cast<float>(read) != number) {
    out.resize(start);
    append_json_number(static_cast<double>(number), out);
  }
}

void append_json_number(double number, std::string& out) { append_real(number, 0x1p53, out); }

std::string quote(std::string_view text) {
  constexpr std::size_t most_shown = 80;
  std::string out;
  append_json_string(text.substr(0, most_shown), out);
  return text.size() > most_shown ? out + "..." : out;
}

}  // namespace tickwire::detail
