#include "tick_writer.hpp"

#include "proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

void put_snapshot_head(std::string& out, std::uint64_t tick, bool complete, bool keyframe) {
  put_number(out, v1::Tick::kTickFieldNumber, tick);
  put_nested(out, v1::Tick::kSnapshotFieldNumber, [&] {
    if (complete) put_number(out, v1::Snapshot::kCompleteFieldNumber, 1);
    if (keyframe) put_number(out, v1::Snapshot::kKeyframeFieldNumber, 1);
  });
}

std::size_t copy_groups(std::span<const Group* const> groups, std::vector<Group>& copies) {
  std::size_t weight = 0;
  copies.reserve(groups.size());
  for (const Group* group : groups) weight += copies.emplace_back(*group).weight();
  return weight;
}

void encode_groups(std::span<const Group> groups, const FrameSink& sink) {
  SectionWriter writer(sink);
  for (const Group& group : groups) writer.snapshot(group);
  writer.flush();
}

}  // namespace

void TickWriter::begin_delta(Outbox& out, std::uint64_t tick, std::span<const GroupId> dropped) {
  out_ = &out;
  put_number(fields_, v1::Tick::kTickFieldNumber, tick);
  if (dropped.empty()) return;
  put_nested(fields_, v1::Tick::kDroppedFieldNumber, [&] {
    for (const GroupId id : dropped) put_varint(fields_, id);
  });
}

void TickWriter::begin_snapshot(Outbox& out, std::uint64_t tick, bool complete, bool keyframe) {
  out_ = &out;
  put_snapshot_head(fields_, tick, complete, keyframe);
}

void TickWriter::add(const Sections& sections) {
  if (!sections.fields.empty()) add_fields(sections.fields);
  if (!sections.parcel) return;
  if (!fields_.empty()) send(true);
  out_->push(sections.parcel);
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

Sections encode_later(std::span<const Group* const> groups, const Executor& executor) {
  auto parcel = std::make_shared<Parcel>();
  auto copies = std::make_shared<std::vector<Group>>();
  parcel->weight = copy_groups(groups, *copies);
  executor([parcel, copies] {
    encode_groups(*copies, [&](std::string frame) { parcel->frames.push_back(std::move(frame)); });
    copies->clear();
    parcel->ready = true;
  });
  return {{}, std::move(parcel)};
}

FrozenSnapshot::FrozenSnapshot(std::span<const Group* const> groups, std::uint64_t tick,
                               bool complete, bool keyframe, std::string tail)
    : tail_(std::move(tail)) {
  weight_ = copy_groups(groups, groups_);
  put_snapshot_head(head_, tick, complete, keyframe);
}

void FrozenSnapshot::encode(const FrameSink& sink) const {
  sink(tick_frame(head_, true));
  encode_groups(groups_, sink);
  sink(tick_frame(tail_, false));
}

}  // namespace tickwire::detail
