#include "schema/typed/decoder.hpp"

#include <algorithm>
#include <array>

#include "schema/typed/erased_object.hpp"
#include "schema/typed/number_column.hpp"
#include "typed/object_reader.hpp"
#include "wire/type_match.hpp"

namespace tickwire::detail {
namespace {

/// Writes one lane or, if `adapted` is set, writes `inner` into what the value converts to.
struct LaneWrite {
  NumberColumn column;
  std::size_t lane = 0;
  const EnumMatch* enumeration = nullptr;
  /// What an unknown enumerator becomes.
  std::int64_t fallback = 0;
  const TypeInfo* adapted = nullptr;
  std::vector<LaneWrite> inner;
};

/// A part of the local object: its type, its offset, and its default value.
struct LocalPart {
  const TypeInfo& type;
  std::size_t offset;
  const void* initial;

  LocalPart inside(const TypeInfo& inner, std::size_t at) const {
    return {inner, offset + at, byte_offset(initial, at)};
  }
};

/// Finds the place in the local object of each remote lane.
class LanePlanner {
 public:
  explicit LanePlanner(const WireSchema& remote) : remote_(remote) {}

  /// False if some lane has no fixed place, as when an array has become a vector.
  bool direct = true;

  /// `in_lanes`, if not null, says which remote fields count.
  void plan_message(const MessageMatch& match, const std::vector<bool>* in_lanes,
                    const LocalPart& whole, std::vector<LaneWrite>& all) {
    unadapt(whole, all, [&](const LocalPart& part, std::vector<LaneWrite>& writes) {
      for (const FieldMatch& field : match.fields) {
        if (in_lanes && !(*in_lanes)[field.remote->number - 1]) continue;
        if (!field.local) {
          next_ += lane_count(*field.remote);
        } else if (match.remote->form == MessageForm::wrapper) {
          plan_field(field, part, writes);
        } else {
          const FieldInfo& member = part.type.fields[field.local->number - 1];
          plan_field(field, part.inside(member.type(), member.offset), writes);
        }
      }
    });
  }

 private:
  template <class Plan>
  void unadapt(const LocalPart& part, std::vector<LaneWrite>& writes, const Plan& plan) {
    if (part.type.kind != ValueKind::adapted) return plan(part, writes);
    LaneWrite write{.column = {part.offset}, .adapted = &part.type};
    part.type.read(part.initial, [&](const void* initial, const void*, std::size_t) {
      unadapt({part.type.item(), 0, initial}, write.inner, plan);
    });
    writes.push_back(std::move(write));
  }

  void plan_field(const FieldMatch& match, const LocalPart& whole, std::vector<LaneWrite>& all) {
    const WireField& remote = *match.remote;
    if (remote.shape == FieldShape::single) return plan_item(match, whole, all);
    const std::size_t end = next_ + lane_count(remote);
    direct = direct && match.local->shape == FieldShape::array;
    unadapt(whole, all, [&](const LocalPart& array, std::vector<LaneWrite>& writes) {
      const TypeInfo& item = array.type.item();
      for (std::size_t i = 0; i < std::min<std::size_t>(remote.length, array.type.length); ++i) {
        plan_item(match, array.inside(item, i * item.cpp->size), writes);
      }
    });
    next_ = end;
  }

  void plan_item(const FieldMatch& match, const LocalPart& whole, std::vector<LaneWrite>& all) {
    if (match.message) return plan_message(*match.message, nullptr, whole, all);
    unadapt(whole, all, [&](const LocalPart& part, std::vector<LaneWrite>& writes) {
      const Scalar wire{match.remote->kind, match.remote->precision};
      LaneWrite write{{part.offset, part.type.storage, wire}, next_++, match.enumeration};
      NumberColumn{0, part.type.storage, wire}.read(&part.initial, 1, &write.fallback, 1);
      writes.push_back(std::move(write));
    });
  }

  std::size_t lane_count(const WireField& field) const {
    std::size_t count = is_scalar(field.kind) ? 1 : 0;
    if (count == 0) {
      for (const WireField& part : remote_.messages()[field.target].fields)
        count += lane_count(part);
    }
    return field.shape == FieldShape::array ? count * field.length : count;
  }

  const WireSchema& remote_;
  std::size_t next_ = 0;
};

void run_write(const LaneWrite& write, const std::int64_t* rows, std::size_t stride,
               std::size_t count, void* const* objects) {
  if (!write.adapted && !write.enumeration) {
    return write.column.write(rows + write.lane, stride, count, objects);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t* row = rows + (i * stride);
    if (write.enumeration) {
      const std::int64_t lane =
          write.enumeration->translate(row[write.lane]).value_or(write.fallback);
      write.column.write(&lane, 1, 1, objects + i);
      continue;
    }
    write.adapted->add(byte_offset(objects[i], write.column.offset), 0,
                       [&](void* item, void*, std::size_t) {
                         for (const LaneWrite& inner : write.inner)
                           run_write(inner, row, stride, 1, &item);
                       });
  }
}

}  // namespace

struct Decoder::Plan {
  Plan(WireSchema remote_schema, TypeNumber remote_type, const LocalSchema& local_schema,
       TypeNumber local_type, ValueAllowance allowed)
      : remote(std::move(remote_schema)),
        local(local_schema.wire()),
        number(remote_type),
        wire(remote.types()[remote_type]),
        info(*local_schema.types()[local_type].info),
        match(remote, remote_type, local, local_type),
        initial(*info.cpp),
        allowance(allowed) {
    LanePlanner planner{remote};
    planner.plan_message(match.root(), &wire.in_lanes, {info, 0, initial.get()}, writes);
    direct = planner.direct;
  }

  [[noreturn]] void rethrow(const std::string& field, const Error& error) const {
    throw Error(name_of(wire.kind) + (" \"" + wire.name) +
                "\": " + (field.empty() ? "" : "field \"" + field + "\": ") + error.what());
  }

  template <class Read>
  std::size_t with_reader(std::string_view bytes, const Read& read) const {
    const std::uint64_t spare = std::min(allowance.spare, allowance.most);
    const std::uint64_t allowed =
        spare + std::min(std::uint64_t{64} * bytes.size(), allowance.most - spare);
    ObjectReader reader{allowed};
    try {
      reader.path().explain([&] { read(reader); });
    } catch (const Error& error) {
      rethrow({}, error);
    }
    return static_cast<std::size_t>(allowed - reader.allowance().left());
  }

  /// If it returns false, the object has its default value again, and an ObjectReader has to read
  /// the bytes or say what is wrong with them.
  bool decode_numbers_only(std::string_view bytes, void* object) const try {
    std::array<std::int64_t, max_lanes> lanes;
    if (!direct || !read_numbers_only(remote, number, bytes, lanes.data())) return false;
    for (const LaneWrite& write : writes) run_write(write, lanes.data(), 0, 1, &object);
    return true;
  } catch (const Error&) {
    info.assign(object, initial.get());
    return false;
  }

  /// Resets and reads either the remote type's lane fields or its others.
  void decode_part(bool lanes, std::string_view bytes, void* value) const {
    with_reader(bytes, [&](ObjectReader& reader) {
      const ParsedMessage parsed{bytes};
      const MessageMatch& root = match.root();
      read_unadapted(info, initial.get(), [&](const TypeInfo&, const void* defaults) {
        write_unadapted(info, value, [&](const TypeInfo& type, void* object) {
          for (const FieldMatch& field : root.fields) {
            if (!field.local || wire.in_lanes[field.remote->number - 1] != lanes) continue;
            const bool whole = root.remote->form == MessageForm::wrapper;
            const FieldInfo* member = whole ? nullptr : &type.fields[field.local->number - 1];
            const TypeInfo& part = member ? member->type() : type;
            const std::size_t offset = member ? member->offset : 0;
            part.assign(byte_offset(object, offset), byte_offset(defaults, offset));
            reader.path().enter(path_name(*root.remote, *field.local), [&] {
              reader.read_field(field, parsed.of(*field.remote), part, byte_offset(object, offset),
                                1);
            });
          }
        });
      });
    });
  }

  WireSchema remote;
  WireSchema local;
  TypeNumber number;
  const WireType& wire;
  const TypeInfo& info;
  TypeMatch match;
  ErasedObject initial;
  ValueAllowance allowance;
  std::vector<LaneWrite> writes;
  bool direct = true;
};

Decoder::Decoder(const WireSchema& remote, TypeNumber remote_type, const LocalSchema& local,
                 TypeNumber local_type, ValueAllowance allowance)
    : plan_(std::make_shared<Plan>(remote, remote_type, local, local_type, allowance)) {}

std::size_t Decoder::decode(std::string_view bytes, void* object) const {
  const Plan& plan = *plan_;
  plan.info.assign(object, plan.initial.get());
  std::size_t items = 0;
  if (!plan.decode_numbers_only(bytes, object)) {
    items = plan.with_reader(bytes, [&](ObjectReader& reader) {
      reader.read_message(plan.match.root(), {.bytes = bytes}, plan.info, object, 0);
    });
  }
  return plan.info.cpp->trivial ? 0 : items + bytes.size();
}

void Decoder::decode_rest(std::string_view rest, void* object) const {
  if (plan_->wire.has_rest) plan_->decode_part(false, rest, object);
}

void Decoder::write_lanes(const std::int64_t* rows, std::size_t count, void* const* objects) const {
  const Plan& plan = *plan_;
  const std::size_t stride = plan.wire.lanes.size();
  if (!plan.direct) {
    for (std::size_t i = 0; i < count; ++i) {
      std::string bytes;
      plan.remote.join(plan.number, rows + (i * stride), {}, bytes);
      plan.decode_part(true, bytes, objects[i]);
    }
    return;
  }
  for (std::size_t done = 0; done < count; done += column_block) {
    for (const LaneWrite& write : plan.writes) {
      try {
        run_write(write, rows + (done * stride), stride, std::min(column_block, count - done),
                  objects + done);
      } catch (const Error& error) {
        plan.rethrow(write.adapted ? std::string{} : plan.wire.lanes[write.lane].name, error);
      }
    }
  }
}

const std::vector<std::string>& Decoder::dropped() const { return plan_->match.dropped(); }

}  // namespace tickwire::detail
