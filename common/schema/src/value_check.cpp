// Looks through a message for values that game code should not be given.
#include <algorithm>
#include <cmath>

#include "wire_format.hpp"
#include "wire_schema.hpp"

namespace tickwire::detail {
namespace {

class ValueCheck {
 public:
  /// If `strict`, a bad value throws.
  ValueCheck(const WireSchema& schema, bool strict) : schema_(schema), strict_(strict) {}

  bool all_finite(TypeNumber type, std::string_view bytes) {
    path_.explain([&] { check_message(schema_.types()[type].message, bytes, 0); });
    return finite_;
  }

 private:
  void check_message(std::uint32_t index, std::string_view bytes, int depth) {
    const WireMessage& message = schema_.messages()[index];
    const ParsedMessage parsed{bytes};
    const int inner = deeper(depth);
    allowance_.spend(message.fields.size());
    for (const WireField& field : message.fields) {
      path_.enter(path_name(message, field), [&] { check_items(field, parsed.of(field), inner); });
    }
  }

  // What is left out is zero, which an enum may have no enumerator for.
  void check_items(const WireField& field, FieldTokens tokens, int depth) {
    ItemCursor items{field, tokens};
    if (field.shape == FieldShape::single) return check_item(field, items.next_or_zero(), depth);
    if (field.shape == FieldShape::array) {
      allowance_.spend(field.length);
      for (std::uint32_t i = 0; i < field.length; ++i)
        check_item(field, items.next_or_zero(), depth);
      return require_array_end(field, items);
    }
    for (WireItem item; items.next(item);) check_item(field, item, depth);
  }

  void check_item(const WireField& field, const WireItem& item, int depth) {
    if (field.kind == ValueKind::structure) {
      check_message(field.target, item.bytes, depth);
    } else if (is_real(field.kind)) {
      const double value = field.to_double(item.lane);
      if (field.kind == ValueKind::float32 ? fits_float(value) : std::isfinite(value)) return;
      if (strict_) throw Error("the number is not finite");
      finite_ = false;
    } else if (field.kind == ValueKind::enumeration && strict_) {
      const WireEnum& enumeration = schema_.enums()[field.target];
      if (enumeration.find(item.lane)) return;
      throw Error(std::to_string(item.lane) + " is not an enumerator of " + enumeration.name);
    }
  }

  const WireSchema& schema_;
  bool strict_;
  bool finite_ = true;
  Allowance allowance_{4 * max_fixed_items};
  FieldPath path_;
};

}  // namespace

bool WireSchema::all_finite(TypeNumber type, std::string_view bytes) const {
  return ValueCheck{*this, false}.all_finite(type, bytes);
}

void WireSchema::check_values(TypeNumber type, std::string_view bytes) const {
  ValueCheck{*this, true}.all_finite(type, bytes);
}

}  // namespace tickwire::detail
