// Any bits as the compact delta of a small world. What a mirror makes of them must then reach
// another mirror in every format, as it would through a relay.
#include <functional>

#include "checks.hpp"
#include "replication/send/mirror_excerpt.hpp"
#include "replication/send/replicator.hpp"
#include "replication/state/state_difference.hpp"
#include "sample_room.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "support/stream_reader.hpp"
#include "target.hpp"

namespace tickwire::fuzz {
namespace {

using detail::Format;
using detail::WireMirror;

void run_now(const std::function<void()>& job) { job(); }

template <class Write>
std::string frames_of(Format format, const Write& write) {
  detail::SendQueue frames;
  detail::TickWriter out;
  out.write_to(frames, format);
  write(out);
  out.finish();
  return frames.take();
}

// The world that every input starts from, and the deltas of changes to it.
class SampleWorld {
 public:
  std::string snapshot() {
    return frames_of(Format::compact,
                     [&](auto& out) { all_.held().write_snapshot({}, cache_, out); });
  }

  std::string compact_delta(const std::function<void(Registry&)>& change) {
    change(world_);
    detail::Demand demand;
    demand.whole[Format::compact] = true;
    replicator_.update(demand);
    all_.update(replicator_.channels(), {.sees_all = true});
    std::string frame =
        frames_of(Format::compact, [&](auto& out) { all_.held().write_delta({1}, cache_, out); });
    std::string_view body = frame;
    detail::take_number(detail::TokenType::varint, body);
    return std::string(detail::take_field(body).payload());
  }

  SampleWorld() { all_.update(replicator_.channels(), {.sees_all = true}); }

 private:
  static Registry& filled(Registry& world) {
    Kit kit = filled_kit();
    kit.list.assign({1, 2, 3, 4, 5, 6, 7, 8});
    world["a"].set(kit, Body{1, 2}, Numbers{}, 3).add_tag("t").set_link(world["b"], kit);
    world["b"].set(Body{3, 4}, visible_to(Team{1})).add_relation("r", world["a"]);
    return world;
  }

  Registry world_;
  detail::Replicator replicator_{filled(world_), sample_types()};
  detail::SectionCache cache_{replicator_.departures(), run_now, {}};
  detail::Subscription all_;
};

// Only such bytes can be rebuilt from their edits, and a server sends no others.
bool is_canonical(const detail::Group& group, detail::Slot slot) try {
  return std::ranges::all_of(group.parts(slot), [](const detail::PartValue& each) {
    const detail::TypeNumber type = each.part.type;
    if (type == detail::Part::no_type) return true;
    detail::ErasedObject object(*sample_types().types()[type].type);
    detail::Decoder(sample_types().wire(), type, sample_types(), type, {memory_limit, memory_limit})
        .decode(each.value, object.get());
    std::string again;
    detail::Encoder(sample_types(), type).encode(object.get(), again);
    return again == each.value;
  });
} catch (const Error&) {
  return false;
}

bool is_canonical(const detail::WireState& state) {
  return std::ranges::all_of(state.groups(), [](const detail::Group* group) {
    return std::ranges::all_of(group->occupied(),
                               [&](detail::Slot slot) { return is_canonical(*group, slot); });
  });
}

bool run_compact_tick(std::string_view input) {
  static const std::string start = SampleWorld().snapshot();
  const detail::WireSchema& schema = sample_types().wire();
  WireMirror mirror(schema, detail::MemoryLimit(memory_limit));
  mirror.receive_frames(start);
  detail::MirrorExcerpt relay(mirror.state(), nullptr, run_now);
  const std::string relayed_start =
      frames_of(Format::compact, [&](auto& out) { relay.write_snapshot({}, out); });
  v1::Tick tick;
  tick.set_compact(std::string(input));
  try {
    test::receive_piece(mirror, tick);
  } catch (const Error&) {
    return false;
  }
  relay.follow(mirror.state(), mirror.changes(), {{true, true, true}});
  const bool canonical = is_canonical(mirror.state());
  for (const Format format : detail::all_formats) {
    const std::string delta = frames_of(format, [&](auto& out) { relay.write_delta({1}, out); });
    if (!canonical) continue;
    WireMirror next(schema);
    next.receive_frames(relayed_start + delta);
    const detail::StateComparer comparer(schema, "the relay", schema, "its spectator");
    for (const std::string& line : comparer.differences(mirror.state(), next.state(), 1)) {
      require(false, line);
    }
  }
  return canonical;
}

std::vector<std::string> compact_tick_seeds() {
  const std::vector<std::function<void(Registry&)>> changes{
      [](Registry& world) { world["c"].set(filled_kit(), Body{}).add_relation("r", world["a"]); },
      [](Registry& world) { world["a"].destroy(); },
      [](Registry& world) { world["a"].remove_tag("t").remove<Numbers>().set_named("n", Body{}); },
      [](Registry& world) { world["b"].remove<Audience>().set(Body{5, 4}).add_tag(7); },
      [](Registry& world) { world["a"].set(Body{2, 2}, Numbers{.tiny = 1}, 4); },
      [](Registry& world) {
        for (Kit* kit : {&world["a"].get<Kit>(), &world["a"].get_link<Kit>(world["b"])}) {
          kit->list = {1, 3, 4, 5, 9, 7, 8, 10};
          kit->label = "kilt";
          kit->counts = {{"a", 2}, {"c", 3}};
          kit->inner[0].inner.resize(1);
          kit->shape = 4;
          ++kit->weight;
        }
      }};
  std::vector<std::string> seeds;
  seeds.reserve(changes.size());
  for (const auto& change : changes) seeds.push_back(SampleWorld().compact_delta(change));
  return seeds;
}

}  // namespace

const Target compact_tick{"compact_tick", run_compact_tick, compact_tick_seeds, true};

}  // namespace tickwire::fuzz
