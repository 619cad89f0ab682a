#include "json_input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include <boost/json/basic_parser_impl.hpp>
#include <nlohmann/json.hpp>

#include "tickwire/error.hpp"

#include "json_text.hpp"
#include "lane.hpp"

namespace tickwire::detail {
namespace {

/// Boost's parser accepts trailing commas, which nlohmann's does not. This builds nlohmann's tree
/// from its events, and reads each real from its text, since Boost 1.81 can be off by a bit.
class JsonTreeBuilder {
 public:
  using Json = nlohmann::json;
  using Text = boost::json::string_view;
  using Code = boost::system::error_code;

  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  explicit JsonTreeBuilder(MemoryLimit limit) : limit_(limit) {}

  Json root;
  /// Why the builder stopped the parser, if it did.
  std::string problem;

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_object_begin(Code&) { return open(Json::object()); }
  bool on_array_begin(Code&) { return open(Json::array()); }
  bool on_object_end(std::size_t, Code&) { return close(); }
  bool on_array_end(std::size_t, Code&) { return close(); }
  bool on_key_part(Text part, std::size_t, Code&) { return keep(part); }
  bool on_string_part(Text part, std::size_t, Code&) { return keep(part); }
  bool on_number_part(Text part, Code&) { return keep(part); }
  bool on_string(Text part, std::size_t, Code&) { return add(whole(part)); }
  bool on_uint64(std::uint64_t number, Text, Code&) { return add(number); }
  bool on_bool(bool value, Code&) { return add(value); }
  bool on_null(Code&) { return add(nullptr); }

  bool on_int64(std::int64_t number, Text part, Code&) {
    return number == 0 && whole(part) == "-0" ? add(-0.0) : add(number);
  }

  bool on_double(double, Text part, Code& code) {
    const std::string text = whole(part);
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) {
      return stop("the number " + quote(text) + " is out of range", code);
    }
    return add(number);
  }

  bool on_key(Text part, std::size_t, Code& code) {
    const std::string key = whole(part);
    spend(64 + key.size());
    const auto [member, added] = open_.back()->get_ref<Json::object_t&>().try_emplace(key);
    member_ = &member->second;
    return added || stop("the key " + quote(key) + " is there twice", code);
  }

 private:
  // A tree takes some ten times its text, so it may have twice the limit.
  void spend(std::size_t bytes) {
    spent_ += bytes;
    limit_.require(spent_ / 2 <= limit_.bytes(), "the JSON");
  }
  Json& next_place() {
    spend(2 * sizeof(Json));
    if (open_.empty()) return root;
    return open_.back()->is_array() ? open_.back()->emplace_back() : *member_;
  }
  bool add(Json value) {
    if (value.is_string()) spend(48 + value.get_ref<const std::string&>().size());
    next_place() = std::move(value);
    parts_.clear();
    return true;
  }
  bool open(Json container) {
    spend(48);
    open_.push_back(&(next_place() = std::move(container)));
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }
  bool keep(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }
  std::string whole(Text last) {
    keep(last);
    return std::exchange(parts_, {});
  }
  bool stop(std::string cause, Code& code) {
    problem = std::move(cause);
    code = boost::json::error::syntax;
    return false;
  }

  MemoryLimit limit_;
  std::uint64_t spent_ = 0;
  std::vector<Json*> open_;
  Json* member_ = nullptr;
  std::string parts_;
};

[[noreturn]] void throw_bad_json(std::string_view text, std::size_t at, const std::string& cause) {
  const std::string_view before = text.substr(0, at);
  if (text.find('\n') == std::string_view::npos) throw Error(cause);
  throw Error("line " + std::to_string(std::count(before.begin(), before.end(), '\n') + 1) + ": " +
              cause);
}

std::string describe_bad_json(boost::system::error_code code, std::string_view left) {
  if (code == boost::json::error::incomplete) return "the JSON ends too soon";
  if (code == boost::json::error::too_deep) return "the JSON is nested too deeply";
  return "invalid JSON at " +
         quote(left.substr(0, std::min<std::size_t>(left.find_first_of("\r\n"), 20)));
}

// Boost 1.81 can read comments, but it loses its place if one before a value is malformed or cut,
// and recurses for each of a row of them. So they become blanks first. Line breaks stay.
std::string blank_comments(std::string_view text) {
  std::string blanked{text};
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string && text[at] == '\\') ++at;
    if (in_string || text[at] != '/') continue;
    const bool to_line_end = text.substr(at, 2) == "//";
    const std::size_t close = text.find(to_line_end ? "\n" : "*/", at + 2);
    // The parser will refuse this slash.
    if (!to_line_end && (text.substr(at, 2) != "/*" || close == std::string_view::npos)) break;
    const std::size_t end = to_line_end ? std::min(close, text.size()) : close + 2;
    for (; at < end; ++at) blanked[at] = text[at] == '\n' ? '\n' : ' ';
    --at;
  }
  return blanked;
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
  boost::json::parse_options options;
  options.allow_trailing_commas = true;
  options.max_depth = 256;
  boost::json::basic_parser<JsonTreeBuilder> parser{options, limit};
  boost::system::error_code code;
  const std::string blanked = text.find('/') != std::string_view::npos ? blank_comments(text) : "";
  const char* const start = blanked.empty() ? text.data() : blanked.data();
  const std::size_t used = parser.write_some(false, start, text.size(), code);
  if (code || used < text.size()) {
    const std::string& problem = parser.handler().problem;
    throw_bad_json(text, used,
                   problem.empty() ? describe_bad_json(code, text.substr(used)) : problem);
  }
  return std::move(parser.handler().root);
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
