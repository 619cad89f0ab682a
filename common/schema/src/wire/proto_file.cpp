#include "wire/proto_file.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include "schema/json/json_text.hpp"
#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

namespace pb = google::protobuf;
using FieldProto = pb::FieldDescriptorProto;

/// Protobuf's enums have 32 bits. A wider one is an int64, which is encoded alike.
bool fits_proto_enum(const WireEnum& enumeration) {
  return std::ranges::all_of(enumeration.enumerators, [](const WireEnumerator& item) {
    return range_of(ValueKind::int32).holds(item.number);
  });
}

FieldProto::Type proto_type(const WireSchema& schema, const WireField& field) {
  if (field.precision) return FieldProto::TYPE_SINT64;
  if (field.kind == ValueKind::enumeration && !fits_proto_enum(schema.enums()[field.target])) {
    return FieldProto::TYPE_INT64;
  }
  static constexpr std::array by_kind{
      FieldProto::TYPE_BOOL,   FieldProto::TYPE_SINT32, FieldProto::TYPE_UINT32,
      FieldProto::TYPE_SINT32, FieldProto::TYPE_UINT32, FieldProto::TYPE_SINT32,
      FieldProto::TYPE_UINT32, FieldProto::TYPE_SINT64, FieldProto::TYPE_UINT64,
      FieldProto::TYPE_FLOAT,  FieldProto::TYPE_DOUBLE, FieldProto::TYPE_UINT64,
      FieldProto::TYPE_ENUM,   FieldProto::TYPE_STRING, FieldProto::TYPE_MESSAGE};
  return by_kind.at(static_cast<std::size_t>(field.kind));
}

void define_message(const WireSchema& schema, const WireMessage& message,
                    pb::DescriptorProto& out) {
  const std::string scope = "." + package_of(schema) + ".";
  out.set_name(message.name);
  std::set<std::string> taken;
  for (const WireField& field : message.fields) {
    FieldProto& proto = *out.add_field();
    proto.set_name(claim_name(to_identifier(field.name), taken));
    proto.set_number(static_cast<int>(field.number));
    proto.set_label(field.repeated() ? FieldProto::LABEL_REPEATED : FieldProto::LABEL_OPTIONAL);
    proto.set_type(proto_type(schema, field));
    if (proto.type() == FieldProto::TYPE_MESSAGE) {
      proto.set_type_name(scope + schema.messages()[field.target].name);
    } else if (proto.type() == FieldProto::TYPE_ENUM) {
      proto.set_type_name(scope + schema.enums()[field.target].name + ".Value");
    }
    if (field.repeated() && is_scalar(field.kind)) proto.mutable_options()->set_packed(true);
    if (message.form == MessageForm::variant) proto.set_oneof_index(0);
  }
  if (message.form == MessageForm::variant)
    out.add_oneof_decl()->set_name(claim_name("kind", taken));
}

// Each enum lies in a message of its own, because protobuf's enumerators share their enum's scope.
void define_enum(const WireEnum& enumeration, pb::DescriptorProto& scope) {
  scope.set_name(enumeration.name);
  pb::EnumDescriptorProto& out = *scope.add_enum_type();
  out.set_name("Value");
  // A field that is left out is zero, and proto2 takes it to be the first enumerator.
  std::vector<WireEnumerator> items = enumeration.enumerators;
  const auto is_zero = [](const WireEnumerator& item) { return item.number == 0; };
  if (std::ranges::none_of(items, is_zero)) items.push_back({{"unnamed", {}}, 0});
  const auto zero = std::find_if(items.begin(), items.end(), is_zero);
  std::rotate(items.begin(), zero, zero + 1);
  std::set<std::string> taken{"Value", "option", "reserved"};
  std::set<std::int64_t> numbers;
  for (const WireEnumerator& item : items) {
    pb::EnumValueDescriptorProto& value = *out.add_value();
    value.set_name(claim_name(to_identifier(item.name), taken));
    value.set_number(static_cast<std::int32_t>(item.number));
    if (!numbers.insert(item.number).second) out.mutable_options()->set_allow_alias(true);
  }
}

pb::FileDescriptorProto define_file(const WireSchema& schema) {
  pb::FileDescriptorProto file;
  file.set_name(package_of(schema) + ".proto");
  file.set_package(package_of(schema));
  for (const WireMessage& message : schema.messages()) {
    define_message(schema, message, *file.add_message_type());
  }
  for (const WireEnum& enumeration : schema.enums()) {
    if (fits_proto_enum(enumeration)) define_enum(enumeration, *file.add_message_type());
  }
  return file;
}

/// What a reader needs to know and protobuf cannot say.
std::string remark_on(const WireField& field) {
  std::string text;
  if (field.shape == FieldShape::array) text += "Always " + std::to_string(field.length) + ". ";
  if (field.shape == FieldShape::map) text += "Sorted by key. ";
  if (field.kind == ValueKind::entity) text += "An entity's id. ";
  if (field.precision) {
    text += "In steps of ";
    append_json_number(field.precision.step(), text);
    text += ".";
  }
  return text;
}

void add_comment(pb::FileDescriptorProto& file, std::initializer_list<std::uint32_t> path,
                 const std::string& text) {
  if (text.empty()) return;
  pb::SourceCodeInfo::Location& location = *file.mutable_source_code_info()->add_location();
  for (const std::uint32_t step : path) location.add_path(static_cast<int>(step));
  for (int i = 0; i < 3; ++i) location.add_span(0);
  location.set_leading_comments(text);
}

}  // namespace

std::string package_of(const WireSchema& schema) { return to_identifier(schema.game()); }

std::string descriptors_of(const WireSchema& schema) {
  pb::FileDescriptorSet files;
  *files.add_file() = define_file(schema);
  return files.SerializeAsString();
}

std::string WireSchema::proto_text() const {
  constexpr std::uint32_t in_file = pb::FileDescriptorProto::kMessageTypeFieldNumber;
  constexpr std::uint32_t in_message = pb::DescriptorProto::kFieldFieldNumber;
  pb::FileDescriptorProto file = define_file(*this);
  for (const WireType& type : types()) {
    add_comment(file, {in_file, type.message},
                std::string{"The "} + (type.owner_only ? "owner-only " : "") + name_of(type.kind) +
                    " \"" + type.name + "\".");
  }
  for (std::uint32_t index = 0; index < messages().size(); ++index) {
    for (const WireField& field : messages()[index].fields) {
      add_comment(file, {in_file, index, in_message, field.number - 1}, remark_on(field));
    }
  }
  pb::DescriptorPool pool;
  const pb::FileDescriptor* built = pool.BuildFile(file);
  if (!built) throw Error("the schema of " + quote(game()) + " has no form that protobuf accepts");
  pb::DebugStringOptions options;
  options.include_comments = true;
  std::string text = built->DebugStringWithOptions(options);
  text.erase(text.find_last_not_of('\n') + 1);
  return text + "\n";
}

}  // namespace tickwire::detail
