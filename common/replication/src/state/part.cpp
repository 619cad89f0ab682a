#include "replication/state/part.hpp"

#include "schema/wire/key_codec.hpp"
#include "schema/wire/proto_output.hpp"
#include "schema/wire/wire_schema.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

void put_key(std::string& out, const Key& key) {
  if (key.empty()) return;
  v1::Key proto;
  key_to_proto(key, proto);
  put_message(out, proto);
}

void put_part(std::string& out, const Part& part) {
  if (part.type != Part::no_type) put_number(out, v1::Part::kTypeFieldNumber, part.type);
  if (!part.key.empty()) {
    put_nested(out, v1::Part::kKeyFieldNumber, [&] { put_key(out, part.key); });
  }
  if (part.target) put_number(out, v1::Part::kTargetFieldNumber, part.target.value());
}

Part part_from_proto(const v1::Part& proto, const WireSchema& schema) {
  Part part{Part::no_type, proto.has_key() ? key_from_proto(proto.key()) : Key(),
            EntityId(proto.target())};
  if (proto.has_type()) {
    part.type = proto.type();
    if (part.type >= schema.types().size() ||
        schema.types()[part.type].kind != TypeKind::component) {
      throw Error("type " + std::to_string(part.type) + " is not a component of the schema");
    }
  } else if (part.key.empty()) {
    throw Error("a part has neither a type nor a tag");
  }
  return part;
}

}  // namespace tickwire::detail
