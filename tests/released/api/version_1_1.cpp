// A program that uses what Tickwire 1.1 added. It is only compiled, and it must not change. Options
// are given by position too, because a member that is not added at the end would break that.
#include <iostream>
#include <tickwire/bots.hpp>
#include <tickwire/harness.hpp>
#include <tickwire/history.hpp>
#include <tickwire/input.hpp>
#include <tickwire/nearby.hpp>
#include <tickwire/parallel.hpp>
#include <tickwire/replay.hpp>
#include <tickwire/server.hpp>
#include <tickwire/verify.hpp>
#include <tickwire/view.hpp>

using namespace tickwire;
using namespace std::chrono_literals;

struct Body {
  float x, y, z, aim;
  std::array<float, 4> turn;
  std::pair<int, std::string> label;
};
struct Stick {
  float x;
  bool jump;
};
struct Hit {};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y, z, aim, turn, label))
BOOST_DESCRIBE_STRUCT(Stick, (), (x, jump))

template <class... Values>
void use(const Values&... /*unused*/) {}

Schema schema() {
  Schema s{"game"};
  s.component<Body>("Body")
      .angle(&Body::aim)
      .angle(&Body::aim, 360)
      .quaternion(&Body::turn)
      .snap_over(&Body::x, 2)
      .predicted();
  s.component<std::pair<int, int>>("pair").rate(5);
  s.command<Stick>("Stick").each_tick();
  return s;
}

void fall(Body& body) { body.y -= 1; }

void shared(Systems& systems) {
  systems.add("walk", [](const Input<Stick>& stick, Body& body, const Step& step) {
    const Registry& world = step.world;
    const PlayerId player = stick.player;
    body.x += stick->x + (*stick).x + stick.value.x + stick.previous.x;
    use(world, player, stick.pressed(&Stick::jump), double{step.seconds}, std::uint64_t{step.tick},
        bool{step.restored}, bool{step.replayed});
  });
}

void ecs(Registry& registry, Systems& systems, Entity entity) {
  entity.set(Input<Stick>{{1, false}, {0, false}, PlayerId{}});
  registry.set_threads(2);
  registry.on_change<Body>([](Entity, const Body*, const Body*) {}, HookScope::inherited);
  registry.on_change<int>("hp", [](Entity, const int*, const int*) {}, HookScope::own);
  registry.on_tag([](Entity, const Key&, bool) {}, HookScope::inherited);
  registry.on_tag("red", [](Entity, bool) {}, HookScope::inherited);
  registry.on_relation([](Entity, const Key&, Entity, bool) {}, HookScope::inherited);
  registry.on_relation("on", [](Entity, Entity, bool) {}, HookScope::inherited);

  const Nearby<Body> flat{registry, &Body::x, [](const Body& body) { return body.y; }};
  const Nearby<Body, 3> solid{registry, &Body::x, &Body::y, &Body::z};
  const Nearby<Body>::Point centre{1, 2.5F};
  const auto any = [](ConstEntity) { return true; };
  const std::vector<Neighbor> found = flat.within(centre, 3);
  const auto [neighbor, distance] = found.at(0);
  const std::vector<ConstEntity> boxed = solid.in_box({0, 0, 0}, std::array{1, 1, 1}, any);
  use(neighbor.id(), double{distance}, boxed, flat.within(centre, 3, has_tag("red")),
      flat.nearest(centre, 8), flat.nearest(centre, 8, any), flat.nearest(centre, 8, 2.0, any));

  systems.add_parallel<fall>("fall")
      .add_parallel<fall>("sink", has_tag("wet"), "physics")
      .add_parallel(
          "rest", [](Body&) {}, has_tag("tired"))
      .add_parallel(
          "all",
          [](ConstEntity self, Body& body, const Registry&, Variable<const int>, const Step&,
             EntityRandom random, Deferred later) {
            body.x += static_cast<float>(random.real(0, 1));
            later.create(Body{}, 1);
            later.set(self, Body{}, 1);
            later.remove<Body, int>(self);
            later.destroy(self);
            later.run([](Registry&) {});
            later.run([] {});
          },
          "physics");
}

void set_up(Room& room) {
  room.use_grid(200).set_far_rate(50, 10).visibility_follows("on").on_save([] {});
  const History<Body> past{room, 500ms};
  room.on_join([past, &room](Player player) {
    player.set_budget(1000);
    const History<Body>::Seen seen = past.seen_by(player);
    seen.each([](Entity, const Body&) {});
    const std::optional<Body> was = seen.find(player.entity());
    use(was, std::chrono::milliseconds{player.lag()},
        std::chrono::milliseconds{player.round_trip_time()}, std::uint32_t{player.stride()});
    room.reset_world();
  });
}

void mirrors(Client& client, Replay& replay) {
  const Client::Figures figures = client.figures();
  use(figures.corrections + figures.rollbacks + figures.replayed_ticks + figures.deepest_rollback +
          figures.starved_inputs + figures.buffered_inputs,
      figures.render_delay.count(), std::string_view{client.transport()},
      std::uint32_t{replay.stride()}, std::uint64_t{replay.event_tick()});
  client.on_change<Body>([](ConstEntity, const Body*, const Body*) {}, HookScope::inherited);

  const View plain{replay};
  const View ahead{client, shared};
  View view{client, shared, {[](ConstEntity) { return true; }, 100ms}};
  use(ViewOptions{.also_predict = {}, .smoothing = 0s});
  const Registry& picture = view.registry();
  const std::optional<ConstEntity> me = view.entity();
  const std::optional<ConstEntity> other = view.find(EntityId{});
  use(picture, me, other, double{view.time()}, EntityId{view.room_id(EntityId{})});
  view.on_create([](ConstEntity) {});
  view.on_remove([](ConstEntity, Removal) {});
  view.on_change<Body>([](ConstEntity, const Body*, const Body*) {});
  view.on_tag([](ConstEntity, const Key&, bool) {});
  view.on_relation([](ConstEntity, const Key&, ConstEntity, bool) {});
  view.on_event([](const Hit&) {}).remove();
  view.on_correction<Body>([](ConstEntity, const Body&, const Body&) {}).remove();
}

void options() {
  use(RoomLimits{.lag = 1s}, RoomOptions{.publish_format = 2, .threads = 1, .publish_limit = 1},
      ServerLimits{.snapshot_bytes = 1}, VerifyOptions{.threads = 1},
      Simulation{.schema = schema(), .set_up = set_up, .lag = 1s});
  use(ServerOptions{.quic = true,
                    .auth_public_key = "keys",
                    .auth_audience = "game",
                    .auth_issuer = "issuer",
                    .auth_name_claim = "sub",
                    .auth_default_role = Role::player,
                    .path_prefix = "/game",
                    .trusted_proxies = {"10.0.0.0/8"}});
  use(BotsOptions{.bytes_per_second = 1, .hold_input = true, .loss = 0.1, .claims = {{"a", "b"}}});
  use(Network{.buffered = true,
              .loss = 0.1,
              .burst = 30ms,
              .reordered = 0.1,
              .duplicated = 0.1,
              .transport = Network::Transport::quic},
      Network::Transport::tcp);
  const BotsReport report{.lag_p50 = 1ms, .lag_p99 = 2ms, .figures = {}, .on_quic = 1};
  std::cout << report;
}

RoomLimits by_position(const RoomLimits& o) {
  return {o.queued_bytes, o.command_rate, o.command_nesting, o.absent_players, o.lag};
}
RoomOptions by_position(const RoomOptions& o) {
  return {o.name,         o.tick_rate,         o.seed,     o.settings,       o.last_tick,
          o.fast,         o.lockstep,          o.wait_for, o.keep_open,      o.scene,
          o.record,       o.overwrite,         o.save,     o.save_interval,  o.load_memory_limit,
          o.publish,      o.checksum_interval, o.limits,   o.publish_format, o.threads,
          o.publish_limit};
}
ServerLimits by_position(const ServerLimits& o) {
  return {o.clients,     o.connections, o.address_connections, o.message_bytes,
          o.hello_bytes, o.byte_rate,   o.connect_rate,        o.handshake_time,
          o.idle_time,   o.drain_time,  o.snapshot_bytes};
}
ServerOptions by_position(const ServerOptions& o) {
  return {o.listen,
          o.http,
          o.allowed_hosts,
          o.allowed_origins,
          o.page_folder,
          o.tls_cert,
          o.tls_key,
          o.auth_key,
          o.allow_spectators,
          o.room,
          o.rooms,
          o.limits,
          o.stall_time,
          o.log_level,
          o.log_format,
          o.on_log,
          o.quic,
          o.auth_public_key,
          o.auth_audience,
          o.auth_issuer,
          o.auth_name_claim,
          o.auth_default_role,
          o.path_prefix,
          o.trusted_proxies};
}
VerifyOptions by_position(const VerifyOptions& o) {
  return {o.to, o.save, o.overwrite, o.on_tick, o.threads};
}
Simulation by_position(const Simulation& o) {
  return {o.schema, o.set_up, o.summary, o.page, o.admit, o.lag};
}
BotsOptions by_position(const BotsOptions& o) {
  return {o.count,     o.ramp_up,    o.duration,         o.command_rate, o.latency, o.cut_every,
          o.seed,      o.mirrors,    o.max_rejected,     o.threads,      o.rooms,   o.auth_key,
          o.configure, o.keep_going, o.bytes_per_second, o.hold_input,   o.loss,    o.claims};
}
Network by_position(const Network& o) {
  return {o.latency, o.jitter,    o.bytes_per_second, o.largest_piece,
          o.stalled, o.offline,   o.buffered,         o.loss,
          o.burst,   o.reordered, o.duplicated,       o.transport};
}

int main(int argc, char** argv) {
  Server server{{schema(), set_up}, {}};
  server.reload();
  Harness game{schema(), set_up};
  use(std::uint64_t{game.join("ann").link_bytes()});
  return bots_main(argc, argv, schema(), [](Bot&) {}) +
         bots_main(argc, argv, schema(), [](Bot&) {}, {.count = 2});
}
