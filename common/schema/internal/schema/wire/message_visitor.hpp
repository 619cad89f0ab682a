#pragma once

#include <string_view>

#include "schema/wire/wire_format.hpp"

namespace tickwire::detail {

/// Walks a value in wire form: its fields, the items of each, and the messages among those. It
/// limits the depth, and throws if the bytes are malformed.
///
/// `Derived` has `on_scalar(field, item)` for numbers and strings. It may replace any other `on_`
/// function, and calls the one here to go deeper.
template <class Derived>
class MessageVisitor {
 public:
  void visit(std::uint32_t message, std::string_view bytes) {
    visit(message, WireItem{.bytes = bytes});
  }

  void visit(std::uint32_t message, const WireItem& item) {
    const ParsedMessage parsed{schema_.messages()[message], item};
    depth_ = deeper(depth_);
    self().on_message(schema_.messages()[message], parsed);
    --depth_;
  }

  void on_message(const WireMessage& message, const ParsedMessage& parsed) {
    for (const WireField& field : message.fields) self().on_field(field, parsed);
  }

  void on_field(const WireField& field, const ParsedMessage& parsed) {
    ItemCursor items{field, parsed.of(field)};
    WireItem item;
    if (field.shape != FieldShape::single && field.shape != FieldShape::array) {
      while (items.next(item)) self().on_item(field, item);
      return;
    }
    for (std::uint32_t left = field.repeated() ? field.length : 1; left > 0; --left) {
      if (!items.next(item)) return self().on_zeros(field, left);
      self().on_item(field, item);
    }
    if (field.repeated()) require_array_end(field, items);
  }

  /// The last `count` items of an array, or a single value, were left out.
  void on_zeros(const WireField& field, std::uint32_t count) {
    for (; count > 0; --count) self().on_item(field, {});
  }

  void on_item(const WireField& field, const WireItem& item) {
    field.kind == ValueKind::structure ? visit(field.target, item) : self().on_scalar(field, item);
  }

 protected:
  const WireSchema& schema() const { return schema_; }
  /// 1 in the outermost message.
  int depth() const { return depth_; }

 private:
  friend Derived;
  explicit MessageVisitor(const WireSchema& schema) : schema_(schema) {}
  Derived& self() { return static_cast<Derived&>(*this); }

  const WireSchema& schema_;
  int depth_ = 0;
};

}  // namespace tickwire::detail
