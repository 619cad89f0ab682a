#include "replication/send/tick_writer.hpp"

#include <memory>

#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

void put_snapshot_head(std::string& out, const SnapshotHead& head) {
  put_number(out, v1::Tick::kTickFieldNumber, head.tick);
  put_nested(out, v1::Tick::kSnapshotFieldNumber, [&] {
    if (head.complete) put_number(out, v1::Snapshot::kCompleteFieldNumber, 1);
    if (head.keyframe) put_number(out, v1::Snapshot::kKeyframeFieldNumber, 1);
  });
}

std::size_t copy_groups(std::span<const Group* const> groups, std::vector<Group>& copies) {
  std::size_t weight = 0;
  copies.reserve(groups.size());
  for (const Group* group : groups) weight += copies.emplace_back(*group).weight();
  return weight;
}

std::vector<const Group*> addresses_of(std::span<const Group> groups) {
  std::vector<const Group*> addresses;
  addresses.reserve(groups.size());
  for (const Group& group : groups) addresses.push_back(&group);
  return addresses;
}

}  // namespace

void TickWriter::begin_delta(std::uint64_t tick, std::span<const GroupId> dropped) {
  put_number(fields_, v1::Tick::kTickFieldNumber, tick);
  if (dropped.empty()) return;
  put_nested(fields_, v1::Tick::kDroppedFieldNumber, [&] {
    for (const GroupId id : dropped) put_varint(fields_, id);
  });
}

void TickWriter::begin_snapshot(const SnapshotHead& head) { put_snapshot_head(fields_, head); }

void TickWriter::add(const Sections& sections) {
  if (!sections.fields.empty()) add_fields(sections.fields);
  if (!sections.shared) return;
  if (!fields_.empty()) send(true);
  out_->push(sections.shared);
}

void TickWriter::add_fields(std::string_view fields) {
  if (fields_.size() >= frame_target_bytes) send(true);
  fields_ += fields;
}

void TickWriter::finish() { send(false); }

void TickWriter::send(bool more) {
  if (more) put_number(fields_, v1::Tick::kMoreFieldNumber, 1);
  std::string field_head;
  put_varint(field_head, (unsigned{v1::ServerMessage::kTickFieldNumber} << 3U) | 2U);
  put_varint(field_head, fields_.size());
  head_.clear();
  put_varint(head_, field_head.size() + fields_.size());
  out_->push(head_ += field_head);
  out_->push(fields_);
  fields_.clear();
}

void put_event(std::string& out, TypeNumber type, std::string_view value) {
  put_nested(out, v1::Tick::kEventsFieldNumber, [&] {
    put_number(out, v1::Value::kTypeFieldNumber, type);
    put_bytes(out, v1::Value::kValueFieldNumber, value);
  });
}

void encode_groups(std::span<const Group* const> groups, const FrameSink& sink) {
  SectionWriter writer(sink);
  for (const Group* group : groups) writer.snapshot(*group);
  writer.flush();
}

void encode_snapshot(std::span<const Group* const> groups, const SnapshotHead& head,
                     std::string_view tail, const FrameSink& sink) {
  std::string fields;
  put_snapshot_head(fields, head);
  sink(tick_frame(fields, true));
  encode_groups(groups, sink);
  sink(tick_frame(tail, false));
}

Sections encode_later(std::span<const Group* const> groups, const Executor& executor) {
  auto shared = std::make_shared<SharedFrames>();
  auto copies = std::make_shared<std::vector<Group>>();
  shared->weight = copy_groups(groups, *copies);
  executor([shared, copies] {
    encode_groups(addresses_of(*copies),
                  [&](std::string frame) { shared->frames.push_back(std::move(frame)); });
    copies->clear();
    shared->ready = true;
  });
  return {{}, std::move(shared)};
}

FrozenSnapshot::FrozenSnapshot(std::span<const Group* const> groups, const SnapshotHead& head,
                               std::string tail)
    : head_(head), tail_(std::move(tail)) {
  weight_ = copy_groups(groups, groups_);
}

void FrozenSnapshot::encode(const FrameSink& sink) const {
  encode_snapshot(addresses_of(groups_), head_, tail_, sink);
}

}  // namespace tickwire::detail
