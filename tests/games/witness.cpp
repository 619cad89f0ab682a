#include "witness.hpp"

#include <tickwire/detail/access.hpp>
#include <tickwire/replay.hpp>

#include "file/recording_decoder.hpp"

namespace tickwire::test {
namespace {

using quarry::Ore;
using quarry::Pouch;
using quarry::Spot;

std::string name_of(EntityId id, const std::string& part = {}) {
  return std::to_string(id.value()) + ' ' + part;
}
std::string relation_name(EntityId origin, const Key& tag, EntityId target) {
  return name_of(origin, tag.to_string() + ' ' + std::to_string(target.value()));
}

std::string text_of(const Spot& spot) {
  return std::to_string(spot.x) + ',' + std::to_string(spot.y);
}
std::string text_of(const Ore& ore) { return std::to_string(ore.grams) + ore.kind; }
std::string text_of(const Pouch& pouch) { return std::to_string(pouch.grams); }

std::size_t count_differences(const Facts& a, const Facts& b) {
  std::size_t count = 0;
  for (const auto& [name, value] : a) count += b.contains(name) && b.at(name) == value ? 0 : 1;
  for (const auto& [name, value] : b) count += a.contains(name) ? 0 : 1;
  return count;
}

}  // namespace

Facts facts_of(const Registry& registry) {
  Facts facts;
  for (const EntityId id : detail::Access::entities(registry)) {
    const ConstEntity entity = registry.get(id);
    if (id != EntityId::global()) facts[name_of(id)] = entity.uid().to_string();
    if (const auto* spot = entity.try_get<Spot>()) facts[name_of(id, "Spot")] = text_of(*spot);
    if (const auto* ore = entity.try_get<Ore>()) facts[name_of(id, "Ore")] = text_of(*ore);
    if (const auto* pouch = entity.try_get<Pouch>()) facts[name_of(id, "Pouch")] = text_of(*pouch);
    for (const Key& tag : entity.tags()) facts[name_of(id, tag.to_string())];
    for (const auto& [tag, target] : entity.relations()) facts[relation_name(id, tag, target)];
  }
  return facts;
}

Witness::Witness(Mirror& mirror) {
  const auto presence = [](bool added) {
    return added ? std::optional<std::string>("") : std::nullopt;
  };
  const auto component = [this](const char* name) {
    return [this, name](ConstEntity entity, const auto*, const auto* after) {
      note(name_of(entity, name), after ? std::optional(text_of(*after)) : std::nullopt);
    };
  };
  tokens_ = {
      mirror.on_create([this](ConstEntity e) { note(name_of(e), e.uid().to_string()); }),
      mirror.on_remove([this](ConstEntity e) { note(name_of(e), std::nullopt); }),
      mirror.on_change<Spot>(component("Spot")),
      mirror.on_change<Ore>(component("Ore")),
      mirror.on_change<Pouch>(component("Pouch")),
      mirror.on_tag([=, this](ConstEntity e, const Key& tag, bool added) {
        note(name_of(e, tag.to_string()), presence(added));
      }),
      mirror.on_relation([=, this](ConstEntity e, const Key& tag, ConstEntity target, bool added) {
        note(relation_name(e, tag, target), presence(added));
      }),
      mirror.on_event([this](const quarry::Struck& struck) { events_.push_back(struck.grams); }),
      mirror.on_tick([this, &mirror] {
        EXPECT_EQ(facts_, facts_of(mirror.registry())) << "at tick " << mirror.tick();
        changes += count_differences(ticks.empty() ? Facts() : ticks.back().facts, facts_);
        ticks.push_back({mirror.tick(), facts_, std::exchange(events_, {})});
      })};
}

Witness::~Witness() {
  for (Hook& token : tokens_) token.remove();
}

void Witness::note(const std::string& name, const std::optional<std::string>& value) {
  ++hooks;
  const auto old = facts_.find(name);
  EXPECT_NE(old == facts_.end() ? std::nullopt : std::optional(old->second), value) << name;
  if (value) {
    facts_[name] = *value;
  } else {
    facts_.erase(name);
  }
}

std::vector<Witness::Seen> play_through(const std::string& path, const std::string& player) {
  Replay replay(quarry::simulation().schema, path, {player});
  const Witness witness(replay);
  while (replay.step()) {
  }
  return witness.ticks;
}

std::string damage_tick(const ScratchFolder& folder, const std::string& name, std::uint64_t tick) {
  detail::RecordingDecoder decoder(folder / name, {});
  std::string bytes = folder.read(name);
  for (auto frame = decoder.locate(decoder.preamble_end()).frame; frame;
       frame = decoder.locate(frame->end()).frame) {
    const auto entries = static_cast<std::uint64_t>(frame->marker.sizes_size());
    if (frame->marker.tick_steps(0) + entries <= tick) continue;
    bytes[frame->data_offset + frame->marker.size() / 2] ^= 0x10;
    break;
  }
  return folder.write("damaged-" + name, bytes);
}

}  // namespace tickwire::test
