#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace tickwire {

/// A uid, a tag, a component's name or a relation's tag: a string, an integer or enumerator, or a
/// tuple of keys such as `{"slot", 1}`. An enumerator equals its number.
class Key {
 public:
  /// What a key holds. Keys sort by kind first, in this order.
  enum class Kind { none, text, number, tuple };

  /// No key: the name of an unnamed component, and the uid of an entity that has none.
  Key() noexcept;
  /// A text key. The empty string is a key like any other.
  template <std::convertible_to<std::string_view> Text>
    requires(!std::is_null_pointer_v<Text>)
  Key(const Text& text) : Key(FromText{}, text) {}
  /// A number key. Unsigned values from 2^63 up wrap to negative ones.
  template <class Number>
    requires((std::integral<Number> && !std::same_as<Number, bool>) || std::is_enum_v<Number>)
  Key(Number number) : Key(FromNumber{}, static_cast<std::int64_t>(number)) {}
  /// A tuple. Throws if an item is empty.
  Key(Key first, Key second);
  Key(Key first, Key second, Key third);
  Key(Key first, Key second, Key third, Key fourth);
  /// A tuple of any length. Throws if an item is empty.
  static Key tuple(std::span<const Key> items);

  Key(const Key& other);
  Key(Key&& other) noexcept;
  Key& operator=(const Key& other);
  Key& operator=(Key&& other) noexcept;
  ~Key();

  /// Which of the accessors below applies.
  Kind kind() const { return static_cast<Kind>(value_.index()); }
  /// True for `Key{}` only.
  bool empty() const { return kind() == Kind::none; }
  /// The contents. Each throws if the key is of another kind.
  std::string_view text() const;
  std::int64_t number() const;
  std::span<const Key> items() const;

  /// For messages: `("slot", 1)`. Text is quoted, and its control characters are escaped.
  std::string to_string() const;

  friend bool operator==(const Key& a, const Key& b);
  friend std::strong_ordering operator<=>(const Key& a, const Key& b);
  friend std::size_t hash_value(const Key& key);
  friend std::ostream& operator<<(std::ostream& out, const Key& key);

 private:
  struct FromText {};
  struct FromNumber {};
  Key(FromText, std::string_view text);
  Key(FromNumber, std::int64_t number) noexcept;
  void append(Key item);

  std::variant<std::monostate, std::string, std::int64_t, std::vector<Key>> value_;
};

/// The relation from an instance to the entity that it inherits from.
inline const Key is_a{"IsA"};

}  // namespace tickwire

template <>
struct std::hash<tickwire::Key> {
  std::size_t operator()(const tickwire::Key& key) const noexcept { return hash_value(key); }
};
