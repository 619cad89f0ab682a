#include <utility>

#include "schema/json/json_text.hpp"
#include "schema/wire/message_visitor.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

// A schema can make no bytes at all print as gigabytes. Canonical bytes stay far below these.
constexpr std::uint64_t spare_json_bytes = std::uint64_t{1} << 20U;
constexpr std::uint64_t json_bytes_per_byte = 1024;

class JsonPrinter : public MessageVisitor<JsonPrinter> {
 public:
  JsonPrinter(const WireSchema& schema, std::size_t input_size, std::string& out, MemoryLimit limit)
      : MessageVisitor(schema),
        limit_(limit),
        allowance_(spare_json_bytes + (json_bytes_per_byte * input_size)),
        counted_(out.size()),
        out_(out) {}

  void on_message(const WireMessage& message, const ParsedMessage& parsed) {
    if (message.form == MessageForm::entry) return print_entry(message, parsed);
    if (message.form == MessageForm::wrapper && !(nullable_ && wraps_optional(message))) {
      return on_field(message.fields[0], parsed);
    }
    out_ += '{';
    if (message.form != MessageForm::variant) {
      for (const WireField& field : message.fields) {
        if (field.number > 1) out_ += ", ";
        print_member(field, parsed);
      }
    } else if (const WireField* field = parsed.chosen(message)) {
      print_member(*field, parsed);
    }
    out_ += '}';
  }

  void on_field(const WireField& field, const ParsedMessage& parsed) {
    const bool as_object = field.shape == FieldShape::map &&
                           is_object_key(schema().messages()[field.target].fields[0]);
    const std::size_t start = out_.size();
    if (field.repeated()) out_ += as_object ? '{' : '[';
    MessageVisitor::on_field(field, parsed);
    if (field.repeated()) out_ += as_object ? '}' : ']';
    if (out_.size() == start) out_ += "null";
  }

  void on_item(const WireField& field, const WireItem& item) {
    // No value ends in a bracket that opens.
    if (field.repeated() && out_.back() != '[' && out_.back() != '{') out_ += ", ";
    count_output();
    nullable_ = field.shape == FieldShape::optional;
    MessageVisitor::on_item(field, item);
  }

  void on_scalar(const WireField& field, const WireItem& item) {
    switch (field.kind) {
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
        if (const WireEnumerator* enumerator = schema().enums()[field.target].find(item.lane)) {
          return append_json_string(enumerator->name, out_);
        }
        [[fallthrough]];
      default:
        return append_json_number(item.lane, out_);
    }
  }

 private:
  void count_output() {
    allowance_.spend(1 + out_.size() - std::exchange(counted_, out_.size()));
    limit_.require(counted_ <= limit_.bytes() / 2, "a line of JSON");
  }

  void print_member(const WireField& field, const ParsedMessage& parsed) {
    count_output();
    out_.append("\"").append(field.name).append("\": ");
    on_field(field, parsed);
  }

  void print_entry(const WireMessage& entry, const ParsedMessage& parsed) {
    const bool as_member = is_object_key(entry.fields[0]);
    if (!as_member) out_ += '[';
    const std::size_t start = out_.size();
    on_field(entry.fields[0], parsed);
    if (as_member && out_[start] != '"') out_.insert(start, 1, '"').push_back('"');
    out_ += as_member ? ": " : ", ";
    on_field(entry.fields[1], parsed);
    if (!as_member) out_ += ']';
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

  MemoryLimit limit_;
  Allowance allowance_;
  std::size_t counted_;
  std::string& out_;
  // A `null` in place of the next message would mean something else.
  bool nullable_ = true;
};

}  // namespace

void WireSchema::to_json(TypeNumber type, std::string_view bytes, std::string& out,
                         MemoryLimit limit) const {
  JsonPrinter{*this, bytes.size(), out, limit}.visit(types()[type].message, bytes);
}

}  // namespace tickwire::detail
