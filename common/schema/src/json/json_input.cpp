#include "schema/json/json_input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <vector>

#include <nlohmann/json.hpp>

#include "tickwire/error.hpp"

#include "schema/json/json_text.hpp"
#include "schema/wire/lane.hpp"

namespace tickwire::detail {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";
constexpr std::size_t deepest_json = 256;

/// Builds a tree from the parser's events. Unlike the library's own builder it refuses a repeated
/// key, keeps to a memory limit, and says where a mistake begins.
class JsonTreeBuilder {
 public:
  using Json = nlohmann::json;

  /// `text` is what the messages quote.
  JsonTreeBuilder(std::string_view text, MemoryLimit limit) : text_(text), limit_(limit) {}

  /// `strict` is the text, with blanks for all that is not JSON.
  Json parse(std::string_view strict) {
    strict_ = strict;
    const auto counted = strict | std::views::transform([this](const char& letter) {
                           read_ = static_cast<std::size_t>(&letter - strict_.data()) + 1;
                           return letter;
                         });
    Json root;
    member_ = &root;
    Json::sax_parse(counted.begin(), counted.end(), this);
    return root;
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  // Only a number with a sign comes here, so a zero is -0.
  bool number_integer(std::int64_t value) { return add(value == 0 ? Json(-0.0) : Json(value)); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& digits) {
    if (std::fabs(value) == 0 && digits.find_first_of("123456789") < digits.find_first_of("eE")) {
      refuse_number(digits);
    }
    return add(value);
  }
  bool string(std::string& value) {
    spend(48 + value.size());
    return add(std::move(value));
  }
  static bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Json::object()); }
  bool start_array(std::size_t) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    spend(64 + name.size());
    const auto [member, added] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (!added) refuse(read_, "the key " + quote(name) + " is there twice");
    member_ = &member->second;
    good_ = read_;
    return true;
  }

  bool parse_error(std::size_t end, const std::string& token, const Json::exception& error) {
    if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr) refuse_number(token);
    if (end > text_.size()) refuse(text_.size(), "the JSON ends too soon");
    std::size_t at = strict_.find_first_not_of(json_blanks, good_);
    if (at + 1 < end && (strict_[at] == ',' || strict_[at] == ':')) {
      at = strict_.find_first_not_of(json_blanks, at + 1);
    }
    const std::string_view shown = text_.substr(std::min(at, text_.size()), 20);
    refuse(at, "invalid JSON at " + quote(shown.substr(0, shown.find_first_of("\r\n"))));
  }

 private:
  [[noreturn]] void refuse(std::size_t at, const std::string& cause) const {
    if (text_.find('\n') == std::string_view::npos) throw Error(cause);
    throw Error("line " + std::to_string(std::ranges::count(text_.substr(0, at), '\n') + 1) + ": " +
                cause);
  }
  [[noreturn]] void refuse_number(const std::string& digits) const {
    refuse(read_ - 1, "the number " + quote(digits) + " is out of range");
  }
  // A tree takes some ten times its text, so it may have twice the limit.
  void spend(std::size_t bytes) {
    spent_ += bytes;
    limit_.require(spent_ / 2 <= limit_.bytes(), "the JSON");
  }
  bool add(Json value) {
    spend(2 * sizeof(Json));
    // The parser knows the end of a number only from what follows it.
    good_ = read_ - (value.is_number() ? 1 : 0);
    if (!open_.empty() && open_.back()->is_array()) member_ = &open_.back()->emplace_back();
    *member_ = std::move(value);
    return true;
  }
  bool open(Json container) {
    if (open_.size() == deepest_json) refuse(read_, "the JSON is nested too deeply");
    spend(48);
    add(std::move(container));
    open_.push_back(member_);
    return true;
  }
  bool close() {
    open_.pop_back();
    good_ = read_;
    return true;
  }

  std::string_view text_;
  std::string_view strict_;
  MemoryLimit limit_;
  std::uint64_t spent_ = 0;
  // How much the parser has read, and how much of that it has accepted.
  std::size_t read_ = 0;
  std::size_t good_ = 0;
  std::vector<Json*> open_;
  // Where the next value goes, unless that is an array.
  Json* member_ = nullptr;
};

// Comments and trailing commas become blanks, so that every other byte keeps its line and place.
std::string strict_json(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::string strict{text};
  // The parser would take a zero byte for the end, and would skip a second BOM.
  std::ranges::replace(strict, '\0', '\1');
  if (strict.starts_with('\xEF')) strict[0] = '\1';
  bool in_string = false;
  char last = '[';
  std::size_t comma_after_value = none;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++at;
    if (in_string || json_blanks.find(letter) != none) continue;
    if (letter != '/') {
      if ((letter == ']' || letter == '}') && last == ',' && comma_after_value != none) {
        strict[comma_after_value] = ' ';
      }
      comma_after_value = std::string_view("[{,:").find(last) == none ? at : none;
      last = letter;
      continue;
    }
    const bool to_line_end = text.substr(at, 2) == "//";
    const std::size_t close = text.find(to_line_end ? "\n" : "*/", at + 2);
    // The parser will refuse this slash.
    if (!to_line_end && (text.substr(at, 2) != "/*" || close == none)) break;
    const std::size_t end = to_line_end ? std::min(close, text.size()) : close + 2;
    for (; at < end; ++at) strict[at] = text[at] == '\n' ? '\n' : ' ';
    --at;
  }
  return strict;
}

template <class Integer>
bool parse_integer(const nlohmann::json& json, Integer& number) {
  std::string text;
  if (json.is_number_float()) {
    // Past 2^53 the digits that were written are already lost.
    const auto real = json.get<double>();
    if (real != std::trunc(real) || std::fabs(real) > 0x1p53) return false;
    text = std::to_string(static_cast<std::int64_t>(real));
  } else if (json.is_number_unsigned()) {
    text = std::to_string(json.get<std::uint64_t>());
  } else if (json.is_number_integer()) {
    text = std::to_string(json.get<std::int64_t>());
  } else if (json.is_string()) {
    text = json.get<std::string>();
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

nlohmann::json parse_json(std::string_view text, MemoryLimit limit) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error("the text is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return JsonTreeBuilder{text, limit}.parse(strict_json(text));
}

std::int64_t integer_from_json(const nlohmann::json& json, ValueKind kind) {
  if (kind == ValueKind::uint64) {
    if (std::uint64_t number = 0; parse_integer(json, number))
      return static_cast<std::int64_t>(number);
    throw_expected("a whole number that is not negative", json);
  }
  const LaneRange range = range_of(kind);
  std::int64_t number = 0;
  if (!parse_integer(json, number)) throw_expected("a whole number", json);
  if (!range.holds(number)) {
    throw_expected(
        "a number from " + std::to_string(range.min) + " to " + std::to_string(range.max), json);
  }
  return number;
}

void throw_expected(std::string_view wanted, const nlohmann::json& got) {
  const std::string shown = got.is_string()   ? quote(got.get_ref<const std::string&>())
                            : got.is_array()  ? "an array of " + std::to_string(got.size())
                            : got.is_object() ? "an object"
                                              : got.dump();
  throw Error("expected " + std::string{wanted} + ", got " + shown);
}

}  // namespace tickwire::detail
