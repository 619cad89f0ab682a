// Protobuf's encoding, for messages whose types are known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <boost/container/small_vector.hpp>

#include "schema/wire/field_reader.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

using FieldTokens = std::span<const FieldToken>;

/// A scalar as its lane, or the bytes of a string or a message. The default is the zero value.
struct WireItem {
  std::int64_t lane = 0;
  std::string_view bytes;
  /// Of a field that is not repeated: its occurrences before this one. Canonical bytes have none.
  /// They last as long as the ParsedMessage that the item is from.
  FieldTokens earlier;
};

/// One level of a message, indexed by field. It points into the bytes.
class ParsedMessage {
 public:
  explicit ParsedMessage(std::string_view bytes);
  /// As protobuf specifies, it merges the occurrences of a message, and each alternative of a
  /// variant clears the one before it.
  ParsedMessage(const WireMessage& message, const WireItem& item);

  FieldTokens of(const WireField& field) const;
  /// The alternative that a variant's message holds, or null.
  const WireField* chosen(const WireMessage& variant) const;

 private:
  void add_fields(std::string_view bytes);
  void drop_cleared_alternatives(const WireMessage& variant);
  void sort_by_number();

  boost::container::small_vector<FieldToken, 8> tokens_;
};

/// Reads the items of one field, packed or not. Of a field that is not repeated, it reads the last.
class ItemCursor {
 public:
  ItemCursor(const WireField& field, FieldTokens tokens);

  /// At the end, returns false and makes `item` zero.
  bool next(WireItem& item);
  WireItem next_or_zero() {
    WireItem item;
    next(item);
    return item;
  }

 private:
  const WireField* field_;
  FieldTokens earlier_;
  FieldTokens tokens_;
  std::string_view packed_;
};

/// The value of a field that is not repeated.
inline WireItem only_item(const WireField& field, const ParsedMessage& message) {
  return ItemCursor{field, message.of(field)}.next_or_zero();
}

/// Reads a struct of single numbers in one pass, since most commands and inputs are one. `lanes`
/// has room for `max_lanes`. It returns false for any other type, and for a field that is out of
/// order or of the wrong wire type, and then the general reader has the last word.
bool read_numbers_only(const WireSchema& schema, TypeNumber type, std::string_view bytes,
                       std::int64_t* lanes);

/// Throws if an array has items left after its length was read. Missing ones count as zero.
void require_array_end(const WireField& field, ItemCursor& items);

/// Appends the items of one field in canonical form. End with `finish`.
class FieldWriter {
 public:
  FieldWriter(const WireField& field, std::string& out);

  std::string& out() const { return *out_; }
  void scalar(std::int64_t lane);
  void text(std::string_view text);
  /// `write_body` appends the message's fields to the same string.
  template <class WriteBody>
  void message(const WriteBody& write_body) {
    const std::size_t start = out_->size();
    const std::size_t body = open();
    write_body();
    close(start, body, field_->shape != FieldShape::single);
  }
  /// A copy of an item of the same field.
  void item(const WireItem& item);
  /// Returns false if a map has a key twice.
  bool finish(const WireSchema& schema);

 private:
  std::size_t open();
  void close(std::size_t start, std::size_t body, bool keep_empty);
  bool sort_entries(const WireField& key);

  const WireField* field_;
  std::string* out_;
  std::size_t start_;
  std::size_t packed_body_ = 0;
};

/// One item of a field that has `item_lanes`, to and from those lanes.
void split_item(const WireSchema& schema, const WireField& field, const WireItem& item,
                std::int64_t* lanes);
void join_item(const WireSchema& schema, const WireField& field, const std::int64_t* lanes,
               FieldWriter& writer);

/// Whether JSON shows a wrapper as `{"value": ...}` where a bare `null` would be ambiguous: as a
/// component, which `null` removes, and inside another optional.
inline bool wraps_optional(const WireMessage& message) {
  return message.form == MessageForm::wrapper && message.fields[0].shape == FieldShape::optional;
}

/// Whether JSON shows a map with such keys as an object, rather than as an array of pairs.
inline bool is_object_key(const WireField& key) {
  return is_integer(key.kind) || (key.kind >= ValueKind::entity && key.kind <= ValueKind::string);
}

/// Visits fields in canonical order. `type` is null unless this is a type's own message.
template <class Visit>
void for_each_field(const WireMessage& message, const WireType* type, const Visit& visit) {
  for (const bool lanes : {true, false}) {
    for (const WireField& field : message.fields) {
      if (lanes == (type && type->in_lanes[field.number - 1])) visit(field);
    }
  }
}

/// Returns `depth + 1`, or throws if that is past max_nesting.
int deeper(int depth);

/// Limits what a message can expand to, since no bytes at all stand for a struct of any size.
class Allowance {
 public:
  explicit Allowance(std::uint64_t amount) : left_(amount) {}
  void spend(std::uint64_t amount);
  std::uint64_t left() const { return left_; }

 private:
  std::uint64_t left_;
};

/// The most numbers that one struct can hold, not counting those in containers that can be empty.
inline constexpr std::uint64_t max_fixed_items = std::uint64_t{1} << 24U;

/// Tracks the field that is being read, so that an error can name it.
class FieldPath {
 public:
  /// An item's number, or a name that lasts as long as the path does.
  using Place = std::variant<std::string_view, std::size_t>;

  /// Runs `step` inside `place`. An exception leaves the path where it happened.
  template <class Step>
  void enter(Place place, const Step& step) {
    places_.push_back(place);
    step();
    places_.pop_back();
  }

  /// Runs `walk`, and adds the path to any Error.
  template <class Walk>
  void explain(const Walk& walk) {
    try {
      walk();
    } catch (const Error& error) {
      rethrow(error);
    }
  }

 private:
  [[noreturn]] void rethrow(const Error& error) const;

  boost::container::small_vector<Place, 8> places_;
};

/// What a path calls `field`: a wrapper's field is not the user's, and has no name.
inline std::string_view path_name(const WireMessage& message, const WireField& field) {
  return message.form == MessageForm::wrapper ? std::string_view{} : field.name;
}

}  // namespace tickwire::detail
