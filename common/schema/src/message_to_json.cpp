#include <utility>

#include "json_text.hpp"
#include "wire_format.hpp"
#include "wire_schema.hpp"

namespace tickwire::detail {
namespace {

// A schema can make no bytes at all print as gigabytes. Canonical bytes stay far below these.
constexpr std::uint64_t spare_json_bytes = std::uint64_t{1} << 20U;
constexpr std::uint64_t json_bytes_per_byte = 1024;

class JsonPrinter {
 public:
  JsonPrinter(const WireSchema& schema, std::size_t input_size, std::string& out, MemoryLimit limit)
      : schema_(schema),
        limit_(limit),
        allowance_(spare_json_bytes + (json_bytes_per_byte * input_size)),
        counted_(out.size()),
        out_(out) {}

  /// `nullable` says that a `null` here would mean something else.
  void print_message(std::uint32_t index, std::string_view bytes, bool nullable, int depth) {
    const WireMessage& message = schema_.messages()[index];
    const ParsedMessage parsed{bytes};
    const int inner = deeper(depth);
    if (message.form == MessageForm::wrapper && !(nullable && wraps_optional(message))) {
      return print_field(message.fields[0], parsed, inner);
    }
    out_ += '{';
    if (message.form != MessageForm::variant) {
      for (const WireField& field : message.fields) {
        if (field.number > 1) out_ += ", ";
        print_member(field, parsed, inner);
      }
    } else if (const WireField* field = parsed.chosen(message)) {
      print_member(*field, parsed, inner);
    }
    out_ += '}';
  }

 private:
  void count_output() {
    allowance_.spend(1 + out_.size() - std::exchange(counted_, out_.size()));
    limit_.require(counted_ <= limit_.bytes() / 2, "a line of JSON");
  }

  void print_member(const WireField& field, const ParsedMessage& parsed, int depth) {
    count_output();
    out_.append("\"").append(field.name).append("\": ");
    print_field(field, parsed, depth);
  }

  void print_field(const WireField& field, const ParsedMessage& parsed, int depth) {
    ItemCursor items{field, parsed.of(field)};
    WireItem item;
    if (field.shape == FieldShape::map) return print_map(field, items, depth);
    if (!field.repeated()) {
      if (items.next(item) || field.shape == FieldShape::single) {
        return print_item(field, item, depth);
      }
      out_ += "null";
      return;
    }
    const bool fixed = field.shape == FieldShape::array;
    out_ += '[';
    for (std::size_t i = 0; fixed ? i < field.length : items.next(item); ++i) {
      if (i > 0) out_ += ", ";
      print_item(field, fixed ? items.next_or_zero() : item, depth);
    }
    out_ += ']';
    require_array_end(field, items);
  }

  void print_map(const WireField& field, ItemCursor& entries, int depth) {
    const WireField& key = schema_.messages()[field.target].fields[0];
    const WireField& value = schema_.messages()[field.target].fields[1];
    const bool as_object = is_object_key(key);
    out_ += as_object ? '{' : '[';
    WireItem item;
    for (bool first = true; entries.next(item); first = false) {
      const ParsedMessage entry{item.bytes};
      out_.append(first ? "" : ", ").append(as_object ? "" : "[");
      const std::size_t start = out_.size();
      print_item(key, only_item(key, entry), deeper(depth));
      if (as_object && out_[start] != '"') out_.insert(start, 1, '"').push_back('"');
      out_ += as_object ? ": " : ", ";
      print_item(value, only_item(value, entry), deeper(depth));
      if (!as_object) out_ += ']';
    }
    out_ += as_object ? '}' : ']';
  }

  void print_item(const WireField& field, const WireItem& item, int depth) {
    count_output();
    switch (field.kind) {
      case ValueKind::structure:
        return print_message(field.target, item.bytes, field.shape == FieldShape::optional, depth);
      case ValueKind::string:
        return append_json_string(item.bytes, out_);
      case ValueKind::boolean:
        out_ += item.lane != 0 ? "true" : "false";
        return;
      case ValueKind::float32:
      case ValueKind::float64:
        return print_real(field, item.lane);
      case ValueKind::uint64:
      case ValueKind::entity:
        return append_json_number(static_cast<std::uint64_t>(item.lane), out_);
      case ValueKind::enumeration:
        if (const WireEnumerator* enumerator = schema_.enums()[field.target].find(item.lane)) {
          return append_json_string(enumerator->name, out_);
        }
        [[fallthrough]];
      default:
        return append_json_number(item.lane, out_);
    }
  }

  void print_real(const WireField& field, std::int64_t lane) {
    const double value = field.to_double(lane);
    const bool in_steps = field.precision && Precision::counts_steps(lane);
    if (field.kind == ValueKind::float32 && !in_steps && fits_float(value)) {
      append_json_number(static_cast<float>(value), out_);
    } else {
      append_json_number(value, out_);
    }
  }

  const WireSchema& schema_;
  MemoryLimit limit_;
  Allowance allowance_;
  std::size_t counted_;
  std::string& out_;
};

}  // namespace

void WireSchema::to_json(TypeNumber type, std::string_view bytes, std::string& out,
                         MemoryLimit limit) const {
  JsonPrinter{*this, bytes.size(), out, limit}.print_message(types()[type].message, bytes, true, 0);
}

}  // namespace tickwire::detail
