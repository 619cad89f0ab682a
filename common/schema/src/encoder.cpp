#include "encoder.hpp"

#include <algorithm>
#include <vector>

#include "declarations.hpp"
#include "erased_object.hpp"
#include "number_column.hpp"
#include "wire_format.hpp"

namespace tickwire::detail {
namespace {

/// Walks an object and its wire type together.
class ObjectWriter {
 public:
  ObjectWriter(const WireSchema& schema, std::string& out) : schema_(schema), out_(out) {}

  /// `root` is null for a nested message, which has no lanes to skip.
  void write_message(std::uint32_t index, const WireType* root, bool with_lanes,
                     const TypeInfo& declared, const void* value, int depth) {
    const WireMessage& message = schema_.messages()[index];
    const int inner = deeper(depth);
    read_unadapted(declared, value, [&](const TypeInfo& type, const void* object) {
      if (message.form == MessageForm::variant) {
        type.read(object, [&](const void* item, const void*, std::size_t chosen) {
          write_one(message.fields[chosen], type.fields[chosen].type(), item, inner);
        });
        return;
      }
      for_each_field(message, root, [&](const WireField& field) {
        if (!with_lanes && root->in_lanes[field.number - 1]) return;
        if (message.form == MessageForm::wrapper) return write_field(field, type, object, inner);
        const FieldInfo& member = type.fields[field.number - 1];
        write_field(field, member.type(), byte_offset(object, member.offset), inner);
      });
    });
  }

 private:
  void write_one(const WireField& field, const TypeInfo& type, const void* value, int depth) {
    FieldWriter writer{field, out_};
    write_item(field, type, value, writer, depth);
  }

  void write_field(const WireField& field, const TypeInfo& declared, const void* value, int depth) {
    if (field.shape == FieldShape::single) return write_one(field, declared, value, depth);
    FieldWriter writer{field, out_};
    read_unadapted(declared, value, [&](const TypeInfo& type, const void* container) {
      const TypeInfo& item_type = type.item();
      if (field.shape == FieldShape::array) {
        for (std::size_t i = 0; i < type.length; ++i) {
          write_item(field, item_type, byte_offset(container, i * item_type.cpp->size), writer,
                     depth);
        }
        return;
      }
      type.read(container, [&](const void* item, const void* key, std::size_t) {
        if (!key) return write_item(field, item_type, item, writer, depth);
        const std::vector<WireField>& parts = schema_.messages()[field.target].fields;
        writer.message([&] {
          write_one(parts[0], type.key(), key, deeper(depth));
          write_one(parts[1], item_type, item, deeper(depth));
        });
      });
    });
    writer.finish(schema_);
  }

  void write_item(const WireField& field, const TypeInfo& declared, const void* value,
                  FieldWriter& writer, int depth) {
    if (field.kind == ValueKind::structure) {
      writer.message([&] { write_message(field.target, nullptr, true, declared, value, depth); });
      return;
    }
    read_unadapted(declared, value, [&](const TypeInfo& type, const void* object) {
      if (field.kind == ValueKind::string)
        return writer.text(*static_cast<const std::string*>(object));
      std::int64_t lane = 0;
      NumberColumn{0, type.storage, {field.kind, field.precision}}.read(&object, 1, &lane, 1);
      writer.scalar(lane);
    });
  }

  const WireSchema& schema_;
  std::string& out_;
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
  if (type.kind == ValueKind::adapted) {
    LaneRead read{{offset}, 0, &type, {}};
    plan_reads(type.item(), 0, in_lanes, lanes, next, read.inner);
    reads.push_back(std::move(read));
  } else if (type.kind == ValueKind::structure) {
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      if (in_lanes && !(*in_lanes)[i]) continue;
      plan_reads(type.fields[i].type(), offset + type.fields[i].offset, nullptr, lanes, next,
                 reads);
    }
  } else if (type.kind == ValueKind::array) {
    for (std::size_t i = 0; i < type.length; ++i) {
      plan_reads(type.item(), offset + (i * type.item().cpp->size), nullptr, lanes, next, reads);
    }
  } else {
    reads.push_back({{offset, type.storage, {lanes[next].kind, lanes[next].precision}}, next});
    ++next;
  }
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
      ObjectWriter{schema, out}.write_message(wire->message, wire, with_lanes, *info, object, 0);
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
    ObjectWriter{schema.wire(), bytes}.write_message(message, nullptr, true, *type, object.get(),
                                                     0);
  }
  return bytes;
}

}  // namespace tickwire::detail
