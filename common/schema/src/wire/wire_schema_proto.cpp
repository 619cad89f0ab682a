// A WireSchema to and from v1::Schema.
#include <algorithm>

#include "tickwire/v1/schema.pb.h"

#include "schema/json/json_text.hpp"
#include "schema/wire/wire_schema.hpp"
#include "wire/proto_file.hpp"

namespace tickwire::detail {
namespace {

template <class Proto>
void put_names(const WireName& named, Proto& proto) {
  proto.set_name(named.name);
  for (const std::string& name : named.former_names) proto.add_former_names(name);
}

template <class Proto>
void take_names(const Proto& proto, WireName& named) {
  named.name = proto.name();
  named.former_names.assign(proto.former_names().begin(), proto.former_names().end());
}

template <class Enum>
Enum known_enumerator(int number, Enum last) {
  if (number < 0 || number > static_cast<int>(last)) {
    throw Error(
        "invalid schema: it has a kind of type that this version of Tickwire does not know");
  }
  return static_cast<Enum>(number);
}

std::vector<std::uint32_t> lane_fields(const WireType& type) {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t i = 0; i < type.in_lanes.size(); ++i) {
    if (type.in_lanes[i]) numbers.push_back(i + 1);
  }
  return numbers;
}

WireType type_from_proto(const v1::Type& proto) {
  WireType type;
  take_names(proto, type);
  type.kind = known_enumerator(proto.kind(), TypeKind::input);
  type.message = proto.message();
  type.owner_only = proto.owner_only();
  type.rate = proto.rate();
  type.each_tick = proto.each_tick();
  type.predicted = proto.predicted();
  if (proto.position_lanes_size() == 2) {
    type.position = {proto.position_lanes(0), proto.position_lanes(1)};
  } else if (proto.position_lanes_size() != 0) {
    throw Error("invalid schema: the position of " + quote(type.name) + " is not two lanes");
  }
  for (const v1::Motion& motion : proto.motions()) {
    if (motion.kind() < v1::Motion::KIND_ANGLE || motion.kind() > v1::Motion::KIND_SNAP) continue;
    type.motions.push_back({static_cast<MotionKind>(motion.kind()), motion.first_lane(),
                            motion.lanes(), motion.amount()});
  }
  return type;
}

WireMessage message_from_proto(const v1::MessageType& proto) {
  WireMessage message{proto.name(), known_enumerator(proto.form(), MessageForm::entry), {}};
  for (const v1::FieldType& from : proto.fields()) {
    WireField& field = message.fields.emplace_back();
    take_names(from, field);
    field.kind = known_enumerator(from.kind(), ValueKind::structure);
    field.shape = known_enumerator(from.shape(), FieldShape::map);
    field.target = from.target();
    field.length = from.length();
    if (from.precision() != 0) field.precision = Precision{from.precision()};
  }
  return message;
}

WireEnum enum_from_proto(const v1::EnumType& proto) {
  WireEnum enumeration{proto.name(), {}};
  for (const v1::EnumType::Enumerator& from : proto.enumerators()) {
    WireEnumerator& enumerator = enumeration.enumerators.emplace_back();
    take_names(from, enumerator);
    enumerator.number = from.number();
  }
  return enumeration;
}

void type_to_proto(const WireType& type, v1::Type& proto) {
  put_names(type, proto);
  proto.set_kind(static_cast<v1::Type::Kind>(type.kind));
  proto.set_message(type.message);
  proto.set_owner_only(type.owner_only);
  proto.set_rate(type.rate);
  proto.set_each_tick(type.each_tick);
  proto.set_predicted(type.predicted);
  for (const std::uint32_t number : lane_fields(type)) proto.add_lane_fields(number);
  if (type.position)
    proto.mutable_position_lanes()->Add(type.position->begin(), type.position->end());
  for (const Motion& motion : type.motions) {
    v1::Motion& to = *proto.add_motions();
    to.set_kind(static_cast<v1::Motion::Kind>(motion.kind));
    to.set_first_lane(motion.first_lane);
    to.set_lanes(motion.lanes);
    to.set_amount(motion.amount);
  }
}

void message_to_proto(const WireMessage& message, v1::MessageType& proto) {
  proto.set_name(message.name);
  proto.set_form(static_cast<v1::MessageType::Form>(message.form));
  for (const WireField& field : message.fields) {
    v1::FieldType& to = *proto.add_fields();
    put_names(field, to);
    to.set_kind(static_cast<v1::FieldType::Kind>(field.kind));
    to.set_shape(static_cast<v1::FieldType::Shape>(field.shape));
    to.set_target(field.target);
    to.set_length(field.length);
    to.set_precision(field.precision.step());
  }
}

void enum_to_proto(const WireEnum& enumeration, v1::EnumType& proto) {
  proto.set_name(enumeration.name);
  for (const WireEnumerator& enumerator : enumeration.enumerators) {
    v1::EnumType::Enumerator& to = *proto.add_enumerators();
    put_names(enumerator, to);
    to.set_number(enumerator.number);
  }
}

}  // namespace

WireSchema WireSchema::from_proto(const v1::Schema& proto, Lanes lanes) {
  WireTables tables{proto.game(), proto.build(), {}, {}, {}};
  for (const auto& type : proto.types()) tables.types.push_back(type_from_proto(type));
  for (const auto& item : proto.messages()) tables.messages.push_back(message_from_proto(item));
  for (const auto& item : proto.enums()) tables.enums.push_back(enum_from_proto(item));
  WireSchema schema{std::move(tables), lanes};
  if (lanes == Lanes::none) return schema;
  auto type = schema.types().begin();
  for (const v1::Type& stated : proto.types()) {
    if (!std::ranges::equal(lane_fields(*type++), stated.lane_fields())) {
      throw Error("invalid schema: the lanes of " + quote(stated.name()) +
                  " are not its flat fields");
    }
  }
  return schema;
}

void WireSchema::to_proto(v1::Schema& proto) const {
  proto.Clear();
  proto.set_game(game());
  proto.set_build(build());
  for (const WireType& type : types()) type_to_proto(type, *proto.add_types());
  for (const WireMessage& message : messages()) message_to_proto(message, *proto.add_messages());
  for (const WireEnum& enumeration : enums()) enum_to_proto(enumeration, *proto.add_enums());
  proto.set_package(package_of(*this));
  proto.set_descriptors(descriptors_of(*this));
}

}  // namespace tickwire::detail
