#include "schema/typed/encoder.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "schema/typed/erased_object.hpp"
#include "schema/typed/object_visitor.hpp"
#include "typed/declarations.hpp"

namespace tickwire::detail {
namespace {

class ObjectWriter : public ObjectVisitor<ObjectWriter> {
 public:
  ObjectWriter(const WireSchema& schema, bool with_lanes, std::string& out)
      : ObjectVisitor(schema), with_lanes_(with_lanes), out_(out) {}

  bool skips(const WireType& type, const WireField& field) const {
    return !with_lanes_ && type.in_lanes[field.number - 1];
  }

  void on_field(const WireField& field, const auto& inside) {
    FieldWriter writer{field, out_};
    FieldWriter* const outer = std::exchange(writer_, &writer);
    inside();
    writer_ = outer;
    if (field.repeated()) writer.finish(schema());
  }

  void on_message(const auto& inside) { writer_->message(inside); }

  void on_scalar(const WireField& field, const TypeInfo& type, const void* object) {
    if (field.kind == ValueKind::string) {
      return writer_->text(*static_cast<const std::string*>(object));
    }
    std::int64_t lane = 0;
    NumberColumn{0, type.storage, {field.kind, field.precision}}.read(&object, 1, &lane, 1);
    writer_->scalar(lane);
  }

 private:
  bool with_lanes_;
  std::string& out_;
  FieldWriter* writer_ = nullptr;
};

/// Reads one lane or, if `adapted` is set, converts the value at `column.offset` and reads `inner`.
struct LaneRead {
  NumberColumn column;
  std::size_t lane = 0;
  const TypeInfo* adapted = nullptr;
  std::vector<LaneRead> inner;
};

/// `in_lanes`, if not null, says which fields of the outermost struct count.
void plan_reads(const TypeInfo& type, std::size_t offset, const std::vector<bool>* in_lanes,
                const std::vector<Lane>& lanes, std::size_t& next, std::vector<LaneRead>& reads) {
  if (in_lanes != nullptr && type.kind == ValueKind::structure) {
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const FieldInfo& field = type.fields[i];
      if ((*in_lanes)[i]) plan_reads(field.type(), field.offset, nullptr, lanes, next, reads);
    }
    return;
  }
  for_each_fixed_part(type, offset, [&](const TypeInfo& part, std::size_t at) {
    if (part.kind == ValueKind::adapted) {
      reads.push_back({{at}, 0, &part, {}});
      return plan_reads(part.item(), 0, in_lanes, lanes, next, reads.back().inner);
    }
    reads.push_back({{at, part.storage, {lanes[next].kind, lanes[next].precision}}, next});
    ++next;
  });
}

void run_reads(const std::vector<LaneRead>& reads, const void* const* objects, std::size_t count,
               std::int64_t* rows, std::size_t stride) {
  for (const LaneRead& read : reads) {
    if (!read.adapted) {
      read.column.read(objects, count, rows + read.lane, stride);
      continue;
    }
    for (std::size_t i = 0; i < count; ++i) {
      read.adapted->read(byte_offset(objects[i], read.column.offset),
                         [&](const void* item, const void*, std::size_t) {
                           run_reads(read.inner, &item, 1, rows + (i * stride), stride);
                         });
    }
  }
}

}  // namespace

struct Encoder::Plan {
  WireSchema schema;
  const WireType* wire;
  const TypeInfo* info;
  std::vector<LaneRead> reads;

  void write(const void* object, bool with_lanes, std::string& out) const {
    try {
      ObjectWriter{schema, with_lanes, out}.visit(wire->message, wire, *info, object);
    } catch (const Error& error) {
      throw Error(name_of(wire->kind) + (" \"" + wire->name) + "\": " + error.what());
    }
  }
};

Encoder::Encoder(const LocalSchema& schema, TypeNumber type) {
  Plan plan{schema.wire(), &schema.wire().types()[type], schema.types()[type].info, {}};
  if (std::size_t next = 0; !plan.wire->lanes.empty()) {
    const bool is_struct = unadapted(*plan.info).kind == ValueKind::structure;
    plan_reads(*plan.info, 0, is_struct ? &plan.wire->in_lanes : nullptr, plan.wire->lanes, next,
               plan.reads);
  }
  plan_ = std::make_shared<Plan>(std::move(plan));
}

void Encoder::encode(const void* object, std::string& out) const {
  plan_->write(object, true, out);
}

void Encoder::write_rest(const void* object, std::string& out) const {
  if (plan_->wire->has_rest) plan_->write(object, false, out);
}

void Encoder::read_lanes(const void* const* objects, std::size_t count, std::int64_t* rows) const {
  const std::size_t stride = plan_->wire->lanes.size();
  for (std::size_t done = 0; done < count; done += column_block) {
    run_reads(plan_->reads, objects + done, std::min(column_block, count - done),
              rows + (done * stride), stride);
  }
}

std::string default_message(const LocalSchema& schema, std::uint32_t message) {
  std::string bytes;
  if (const TypeInfo* type = schema.struct_of(message)) {
    const ErasedObject object{*type->cpp};
    ObjectWriter{schema.wire(), true, bytes}.visit(message, nullptr, *type, object.get());
  }
  return bytes;
}

}  // namespace tickwire::detail
