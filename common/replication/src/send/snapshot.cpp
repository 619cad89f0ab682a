#include "replication/send/snapshot.hpp"

namespace tickwire::detail {
namespace {

using GroupCopies = std::vector<std::pair<GroupId, Group>>;

std::size_t copy_groups(const NumberedGroups& groups, GroupCopies& copies) {
  std::size_t weight = 0;
  copies.reserve(groups.size());
  for (const auto& [number, group] : groups) {
    weight += copies.emplace_back(number, *group).second.weight();
  }
  return weight;
}

NumberedGroups addresses_of(const GroupCopies& copies) {
  NumberedGroups groups;
  groups.reserve(copies.size());
  for (const auto& [number, group] : copies) groups.push_back({number, &group});
  return groups;
}

// Hands frames on as they are made, so that a snapshot is never in memory whole.
class SnapshotStream {
 public:
  SnapshotStream(Format format, const FrameSink& sink)
      : sink_(sink), sections_(SectionWriter::make(format)) {
    out_.write_to(queue_, format);
  }

  TickWriter& out() { return out_; }

  void add(const NumberedGroups& groups) {
    for (const auto& [number, group] : groups) {
      if (group->size() != 0) add(number, *group);
    }
  }

  void drain() {
    if (!queue_.empty()) sink_(queue_.take());
  }

 private:
  void add(GroupId number, const Group& group) {
    constexpr Slot batch = 8192;
    for (Slot first = 0; first < group.ids().size(); first += batch) {
      sections_->entered(group, group.occupied(first, batch));
      if (first + batch >= group.ids().size()) sections_->checksum(group.checksum());
      Sections written;
      sections_->finish(written);
      out_.add(number, written);
      drain();
    }
  }

  const FrameSink& sink_;
  std::unique_ptr<SectionWriter> sections_;
  SendQueue queue_;
  TickWriter out_;
};

}  // namespace

NumberedGroups with_own_numbers(std::span<const Group* const> groups) {
  NumberedGroups numbered;
  numbered.reserve(groups.size());
  for (const Group* group : groups) numbered.push_back({group->id(), group});
  return numbered;
}

void encode_snapshot(Format format, const NumberedGroups& groups, const SnapshotHead& head,
                     std::string_view tail, const FrameSink& sink) {
  SnapshotStream stream(format, sink);
  stream.out().begin_snapshot(head);
  stream.add(groups);
  stream.out().add_fields(tail);
  stream.out().finish();
  stream.drain();
}

std::vector<std::shared_ptr<const SharedFrames>> encode_later(Format format,
                                                              const NumberedGroups& groups,
                                                              const Executor& executor) {
  auto copies = std::make_shared<GroupCopies>();
  copy_groups(groups, *copies);
  std::vector<std::shared_ptr<SharedFrames>> results;
  for (const auto& [number, group] : groups) {
    results.emplace_back(std::make_shared<SharedFrames>())->weight = group->weight();
  }
  executor([format, results, copies] {
    SharedFrames* result = nullptr;
    const FrameSink keep = [&](std::string frames) { result->frames.push_back(std::move(frames)); };
    SnapshotStream stream(format, keep);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto [number, group] = std::move((*copies)[i]);
      result = results[i].get();
      stream.out().continue_group(number);
      stream.add({{number, &group}});
      stream.out().flush();
      stream.drain();
      result->ready = true;
    }
  });
  return {results.begin(), results.end()};
}

FrozenSnapshot::FrozenSnapshot(Format format, const NumberedGroups& groups,
                               const SnapshotHead& head, std::string tail)
    : format_(format), head_(head), tail_(std::move(tail)) {
  weight_ = copy_groups(groups, groups_);
}

void FrozenSnapshot::encode(const FrameSink& sink) const {
  encode_snapshot(format_, addresses_of(groups_), head_, tail_, sink);
}

}  // namespace tickwire::detail
