#include "info/recording_facts.hpp"

#include <algorithm>

#include "cli/progress.hpp"

namespace tickwire::detail {
namespace {

class ByteCounter {
 public:
  explicit ByteCounter(const RecordingFile& file)
      : schema_(file.schema()), parser_(file.limit()), bits_(schema_.types().size()) {}

  void add(const RecordedTick& tick, const ChangeLog& log) {
    total_ += tick.records->size();
    inputs_ += tick.inputs.ByteSizeLong();
    views_ += tick.views.ByteSizeLong();
    for (std::size_t type = 0; type < bits_.size(); ++type) bits_[type] += log.part_bits[type];
    edge_bits_ += log.part_bits.back();
    for (const std::string_view body : tick.pieces) {
      // Only the record's tick, since the playback has checked nothing else in it.
      const v1::Tick& piece = parser_.parse(TickPiece::in_frame(body).value().fields());
      for (const v1::Value& event : piece.events()) events_ += event.ByteSizeLong();
      for (const v1::Section& section : piece.sections()) {
        for (const v1::Entity& entity : section.entered()) add(entity);
        for (const v1::Entity& entity : section.changed()) add(entity);
      }
    }
  }

  void report(RecordingFacts& facts, std::uint64_t keyframes) const {
    std::uint64_t counted = edge_bits_ / 8 + events_ + inputs_ + views_;
    for (std::size_t type = 0; type < bits_.size(); ++type) {
      if (schema_.types()[type].kind != TypeKind::component) continue;
      counted += facts.component_bytes[schema_.types()[type].name] = bits_[type] / 8;
    }
    facts.other_bytes = {{"tags_and_relations", edge_bits_ / 8},
                         {"events", events_},
                         {"inputs", inputs_},
                         {"views", views_},
                         {"keyframes", keyframes},
                         {"ids_and_framing", total_ - counted}};
  }

 private:
  void add(const v1::Entity& entity) {
    for (const v1::Part& part : entity.parts()) add(part);
    for (const v1::Part& part : entity.removed()) add(part);
  }

  void add(const v1::Part& part) {
    if (part.has_type()) {
      bits_.at(part.type()) += 8 * part.ByteSizeLong();
    } else {
      edge_bits_ += 8 * part.ByteSizeLong();
    }
  }

  const WireSchema& schema_;
  TickParser parser_;
  std::vector<std::uint64_t> bits_;
  std::uint64_t edge_bits_ = 0;
  std::uint64_t events_ = 0;
  std::uint64_t inputs_ = 0;
  std::uint64_t views_ = 0;
  std::uint64_t total_ = 0;
};

void count_commands(const Playback& playback, RecordingFacts& facts) {
  const MemoryLimit& limit = playback.file().limit();
  for (const v1::Input& input : playback.inputs().inputs()) {
    limit.require(facts.commands.size() < limit.indices(), "the list of players");
    if (!input.has_command()) continue;
    RecordingFacts::Commands& commands = facts.commands[input.player()];
    ++commands.sent;
    if (input.has_rejection()) ++commands.rejected;
  }
}

}  // namespace

RecordingFacts gather_facts(Playback& playback) {
  RecordingFacts facts;
  ByteCounter bytes(playback.file());
  Progress progress{"reading", playback.file().size()};
  while (playback.step()) {
    progress.update(playback.file().position());
    if (facts.ticks != 0 && playback.tick() > facts.last_tick) {
      facts.extra_seconds += static_cast<double>(playback.tick() - facts.last_tick) *
                             (1 / playback.tick_rate() - 1 / playback.file().welcome().tick_rate());
    }
    facts.last_tick = playback.tick();
    facts.last_entities = playback.state().size();
    if (facts.ticks++ == 0) {
      facts.first_tick = facts.last_tick;
      facts.first_entities = facts.last_entities;
    }
    facts.most_entities = std::max(facts.most_entities, facts.last_entities);
    facts.entity_ticks += facts.last_entities;
    facts.events += playback.changes().events.size();
    add_to_roster(facts.players, playback.players(), playback.tick(), playback.changes().stride,
                  playback.file().limit());
    count_commands(playback, facts);
    bytes.add(playback.recorded(), playback.changes());
  }
  count_commands(playback, facts);
  bytes.report(facts, playback.file().keyframe_bytes());
  facts.damage = playback.take_damage();
  return facts;
}

}  // namespace tickwire::detail
