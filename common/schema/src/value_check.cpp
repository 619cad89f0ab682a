// Looks through a message for values that game code should not be given.
#include <algorithm>
#include <cmath>
#include <set>

#include "wire_format.hpp"
#include "wire_schema.hpp"

namespace tickwire::detail {
namespace {

class ValueCheck {
 public:
  /// If `strict`, a bad value throws.
  ValueCheck(const WireSchema& schema, bool strict, std::size_t nesting = max_nesting)
      : schema_(schema), strict_(strict), nesting_(nesting) {}

  bool all_finite(TypeNumber type, std::string_view bytes) {
    allowance_ = Allowance{8192 + (std::uint64_t{256} * bytes.size())};
    path_.explain([&] { check_message(schema_.types()[type].message, bytes, 0); });
    return finite_;
  }

 private:
  void check_message(std::uint32_t index, std::string_view bytes, int depth) {
    const WireMessage& message = schema_.messages()[index];
    const ParsedMessage parsed{bytes};
    const int inner = deeper(depth);
    if (static_cast<std::size_t>(inner) > nesting_) {
      throw Error("a value is nested more than " + std::to_string(nesting_) + " levels deep");
    }
    allowance_.spend(message.fields.size());
    for (const WireField& field : message.fields) {
      path_.enter(path_name(message, field), [&] { check_items(field, parsed.of(field), inner); });
    }
  }

  // What is left out is zero, which an enum may have no enumerator for.
  void check_items(const WireField& field, FieldTokens tokens, int depth) {
    ItemCursor items{field, tokens};
    WireItem item;
    if (field.shape != FieldShape::single && field.shape != FieldShape::array) {
      while (items.next(item)) check_item(field, item, depth);
      return;
    }
    for (std::uint32_t left = field.repeated() ? field.length : 1; left > 0; --left) {
      if (!items.next(item)) return check_zero(field, depth);
      check_item(field, item, depth);
    }
    require_array_end(field, items);
  }

  // Once for each message, or a client's schema could make no bytes at all take a second.
  void check_zero(const WireField& field, int depth) {
    if (field.kind != ValueKind::structure || zeros_checked_.insert(field.target).second) {
      check_item(field, {}, depth);
    }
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
  std::size_t nesting_;
  bool finite_ = true;
  Allowance allowance_{0};
  std::set<std::uint32_t> zeros_checked_;
  FieldPath path_;
};

}  // namespace

bool WireSchema::all_finite(TypeNumber type, std::string_view bytes) const {
  return ValueCheck{*this, false}.all_finite(type, bytes);
}

void WireSchema::check_values(TypeNumber type, std::string_view bytes, std::size_t nesting) const {
  ValueCheck{*this, true, nesting}.all_finite(type, bytes);
}

}  // namespace tickwire::detail
