// Looks through a message for values that game code should not be given.
#include <array>
#include <cmath>
#include <set>

#include "schema/wire/message_visitor.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

bool is_finite(const Scalar& real, std::int64_t lane) {
  const double value = real.to_double(lane);
  return real.kind == ValueKind::float32 ? fits_float(value) : std::isfinite(value);
}

bool is_plainly_good(const WireSchema& schema, TypeNumber type, std::string_view bytes) {
  std::array<std::int64_t, max_lanes> lanes;
  if (!read_numbers_only(schema, type, bytes, lanes.data())) return false;
  const std::int64_t* lane = lanes.data();
  for (const WireField& field : schema.messages()[schema.types()[type].message].fields) {
    if (is_real(field.kind) && !is_finite(field, *lane)) return false;
    if (field.kind == ValueKind::enumeration && !schema.enums()[field.target].find(*lane))
      return false;
    ++lane;
  }
  return true;
}

class ValueCheck : public MessageVisitor<ValueCheck> {
 public:
  /// If `strict`, a bad value throws.
  ValueCheck(const WireSchema& schema, bool strict, std::size_t nesting = max_nesting)
      : MessageVisitor(schema), strict_(strict), nesting_(nesting) {}

  bool all_finite(TypeNumber type, std::string_view bytes) {
    allowance_ = Allowance{8192 + (std::uint64_t{256} * bytes.size())};
    path_.explain([&] { visit(schema().types()[type].message, bytes); });
    return finite_;
  }

  void on_message(const WireMessage& message, const ParsedMessage& parsed) {
    if (static_cast<std::size_t>(depth()) > nesting_) {
      throw Error("a value is nested more than " + std::to_string(nesting_) + " levels deep");
    }
    allowance_.spend(message.fields.size());
    for (const WireField& field : message.fields) {
      path_.enter(path_name(message, field), [&] { on_field(field, parsed); });
    }
  }

  // An enum may have no enumerator for zero. A message of zeros is checked only once, or a client's
  // schema could make no bytes at all take a second.
  void on_zeros(const WireField& field, std::uint32_t) {
    if (field.kind != ValueKind::structure || zeros_checked_.insert(field.target).second) {
      on_item(field, {});
    }
  }

  void on_scalar(const WireField& field, const WireItem& item) {
    if (is_real(field.kind)) {
      if (is_finite(field, item.lane)) return;
      if (strict_) throw Error("the number is not finite");
      finite_ = false;
    } else if (field.kind == ValueKind::enumeration && strict_) {
      const WireEnum& enumeration = schema().enums()[field.target];
      if (enumeration.find(item.lane)) return;
      throw Error(std::to_string(item.lane) + " is not an enumerator of " + enumeration.name);
    }
  }

 private:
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
  if (nesting > 0 && is_plainly_good(*this, type, bytes)) return;
  ValueCheck{*this, true, nesting}.all_finite(type, bytes);
}

}  // namespace tickwire::detail
