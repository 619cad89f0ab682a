#include "tickwire/key.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <ostream>

#include "tickwire/error.hpp"

namespace tickwire {
namespace {

std::string quote_key_text(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    // Terminals also obey U+0080 to U+009F.
    const bool high_control = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (high_control) byte = static_cast<unsigned char>(text[++i]);
    if (byte == '\n') {
      out += "\\n";
    } else if (high_control || byte < 0x20 || byte == 0x7f) {
      out += "\\u00";
      out += digits[byte >> 4U];
      out += digits[byte & 15U];
    } else {
      if (byte == '"' || byte == '\\') out += '\\';
      out += text[i];
    }
  }
  return out + '"';
}

}  // namespace

Key::Key() noexcept = default;
Key::Key(const Key& other) = default;
Key::Key(Key&& other) noexcept = default;
Key& Key::operator=(Key&& other) noexcept = default;
Key::~Key() = default;

// Copies first, because `other` may be an item of this key.
Key& Key::operator=(const Key& other) { return *this = Key(other); }

Key::Key(FromText, std::string_view text) : value_(std::string(text)) {}
Key::Key(FromNumber, std::int64_t number) noexcept : value_(number) {}

Key::Key(Key first, Key second) : value_(std::vector<Key>()) {
  append(std::move(first));
  append(std::move(second));
}

Key::Key(Key first, Key second, Key third) : Key(std::move(first), std::move(second)) {
  append(std::move(third));
}

Key::Key(Key first, Key second, Key third, Key fourth)
    : Key(std::move(first), std::move(second), std::move(third)) {
  append(std::move(fourth));
}

Key Key::tuple(std::span<const Key> items) {
  Key key;
  key.value_ = std::vector<Key>();
  for (const Key& item : items) key.append(item);
  return key;
}

void Key::append(Key item) {
  if (item.empty()) throw Error("a tuple key cannot hold an empty key");
  std::get<std::vector<Key>>(value_).push_back(std::move(item));
}

std::string_view Key::text() const {
  if (const auto* text = std::get_if<std::string>(&value_)) return *text;
  throw Error("key " + to_string() + " is not text");
}

std::int64_t Key::number() const {
  if (const auto* number = std::get_if<std::int64_t>(&value_)) return *number;
  throw Error("key " + to_string() + " is not a number");
}

std::span<const Key> Key::items() const {
  if (const auto* items = std::get_if<std::vector<Key>>(&value_)) return *items;
  throw Error("key " + to_string() + " is not a tuple");
}

std::string Key::to_string() const {
  if (empty()) return "(no key)";
  if (kind() == Kind::text) return quote_key_text(text());
  if (kind() == Kind::number) return std::to_string(number());
  std::string out = "(";
  for (const Key& item : items()) out += (out.size() > 1 ? ", " : "") + item.to_string();
  return out + ')';
}

bool operator==(const Key& a, const Key& b) { return a.value_ == b.value_; }

std::strong_ordering operator<=>(const Key& a, const Key& b) {
  if (a.kind() != b.kind() || a.empty()) return a.kind() <=> b.kind();
  if (a.kind() == Key::Kind::text) return a.text() <=> b.text();
  if (a.kind() == Key::Kind::number) return a.number() <=> b.number();
  const auto left = a.items();
  const auto right = b.items();
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                right.end());
}

std::size_t hash_value(const Key& key) {
  if (key.empty()) return 0;
  if (key.kind() == Key::Kind::text) return std::hash<std::string_view>{}(key.text());
  if (key.kind() == Key::Kind::number) return std::hash<std::int64_t>{}(key.number());
  std::size_t seed = key.items().size();
  for (const Key& item : key.items()) boost::hash_combine(seed, hash_value(item));
  return seed;
}

std::ostream& operator<<(std::ostream& out, const Key& key) { return out << key.to_string(); }

}  // namespace tickwire
