// A program written against Tickwire 1.0. It is only compiled, and it must not change. Options are
// given by position too, because a member that is not added at the end would break that.
#include <iostream>
#include <tickwire/adapter.hpp>
#include <tickwire/admission.hpp>
#include <tickwire/audience.hpp>
#include <tickwire/bots.hpp>
#include <tickwire/client.hpp>
#include <tickwire/client_options.hpp>
#include <tickwire/client_state.hpp>
#include <tickwire/close_code.hpp>
#include <tickwire/const_entity.hpp>
#include <tickwire/ecs.hpp>
#include <tickwire/encoding.hpp>
#include <tickwire/entity.hpp>
#include <tickwire/entity_id.hpp>
#include <tickwire/error.hpp>
#include <tickwire/harness.hpp>
#include <tickwire/hooks.hpp>
#include <tickwire/interpolation.hpp>
#include <tickwire/key.hpp>
#include <tickwire/matchers.hpp>
#include <tickwire/matches.hpp>
#include <tickwire/memory_limit.hpp>
#include <tickwire/mirror.hpp>
#include <tickwire/page.hpp>
#include <tickwire/parameters.hpp>
#include <tickwire/player.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/query.hpp>
#include <tickwire/random.hpp>
#include <tickwire/registry.hpp>
#include <tickwire/replay.hpp>
#include <tickwire/room.hpp>
#include <tickwire/room_options.hpp>
#include <tickwire/save.hpp>
#include <tickwire/schema.hpp>
#include <tickwire/server.hpp>
#include <tickwire/server_options.hpp>
#include <tickwire/simulation.hpp>
#include <tickwire/systems.hpp>
#include <tickwire/tick_range.hpp>
#include <tickwire/token.hpp>
#include <tickwire/verify.hpp>

using namespace tickwire;
using namespace std::chrono_literals;

struct At {
  float x, y;
};
struct Body {
  float x, y;
  At at;
  std::chrono::seconds age;
};
enum class Job { dig };
BOOST_DESCRIBE_STRUCT(At, (), (x, y))
BOOST_DESCRIBE_STRUCT(Body, (), (x, y, at, age))
BOOST_DESCRIBE_ENUM(Job, dig)

template <>
struct tickwire::Adapter<std::chrono::seconds> {
  static std::int64_t to(std::chrono::seconds time) { return time.count(); }
  static std::chrono::seconds from(std::int64_t count) { return std::chrono::seconds{count}; }
};

void use(const auto&...) {}
void step(Body&, const At&);
void move(Body&);

void values(EntityId id, Key key, Random random, std::vector<int> items) {
  use(EntityId{1, 2}, EntityId{7U}, EntityId::global(), EntityId::max_generation, id.value(),
      id.index(), id.generation(), !id, id < id, std::hash<EntityId>{}(id));
  use(Key{"a", 1}, Key{1, 2, 3}, Key{1, 2, 3, Job::dig}, Key::tuple(key.items()), key.kind(),
      key.empty(), key.text(), key.number(), key.to_string(), key < is_a, std::hash<Key>{}(key));
  use(Key::Kind::none, Key::Kind::text, Key::Kind::number, Key::Kind::tuple);
  use(Random{random.state()}, random(), random.real(), random.real(1, 2), random.chance(0.5),
      random.integer(1, 6));
  random.shuffle(items);
  std::cout << id << key << Team{1} << PlayerId{1} << Error("e").what() << Rejection("r").what();
}

void reading(const Registry& registry, ConstEntity e) {
  use(e.id(), e.alive(), e.registry(), e.uid(), e.to_string(), e == ConstEntity{}, e.try_get<At>(),
      e.try_get<At>("n"), e.get<At>(), e.get<At>("n"), e.has<At>(), e.has<At>("n"), e.owns<At>(),
      e.owns<At>("n"), e.components()[0].type, e.components()[0].name);
  use(e.has_tag(1), e.owns_tag(1), e.tags(), e.has_relation(1, e), e.target(1), e.targets(1),
      e.origins(1), e.relations()[0].tag, e.relations()[0].target, e.try_get_link<At>(e),
      e.get_link<At>(e, "n"), e.link_targets<At>(), e.link_origins<At>("n"));
  use(registry["uid"], registry.get(e), registry.find(e.id()), registry.find(Key{"uid"}),
      registry.global(), registry.size());
  const Query q = all_of<At>(has<At>("n"), has_tag(1)).any_of<At>().none_of<Body>().own();
  const std::vector<Query> list{Query{},
                                any_of<At>(q),
                                none_of<At>(q),
                                q.traverse({is_a}, 2),
                                related_to(1),
                                related_from(1, q),
                                linked_to<At>(OtherEnd{e}),
                                linked_from<At>(q, "n")};
  const Matches<ConstEntity> found = registry.query(q.all_of(list).any_of(list).none_of(list));
  use(found.entities(), found.count(), found.empty(), found.first(), found.contains(e));
  found.each([](const At&) {});
  registry.each([](ConstEntity, const At&, const Body*) {});
  std::cout << e;
}

void writing(Registry registry, Systems systems) {
  const Entity e = registry.create(At{}).instantiate(Body{});
  e.set(At{}, 1).set_named("n", 1).remove<At, int>().remove<int>("n").add_tag(1).remove_tag(1);
  e.set_relation(1, e).add_relation(1, e).remove_relation(1, e).remove_relation(1);
  e.set_link(e, At{}).set_link(e, At{}, "n").remove_link<At>(e).get_link<At>(e, "n").x = 1;
  e.get<At>().x = e.get<At>("n").x = e.try_get<At>()->x = e.try_get_link<At>(e)->x =
      e.get<const At>().x;
  e.registry().create_with_uid("uid", At{}).target(1)->targets(1)[0].origins(1)[0].destroy();
  e.link_targets<At>()[0].link_origins<At>()[0].registry().cascade(1);
  registry.each([](Entity, At&, Body*, Named<"n", int>, Variable<const At>, Variable<int, "n">,
                   With<At, Tag<"t">>, Without<Own<Body>>, Registry&) {});
  registry.on_create([](Entity) {}).remove();
  registry.on_remove(
      [](Entity, Removal why) { use(why == Removal::destroyed, Removal::out_of_view); });
  registry.on_change<At>("n", [](Entity, const At*, const At*) {});
  registry.on_tag([](Entity, const Key&, bool) {});
  registry.on_tag(1, [](Entity, bool) {});
  registry.on_relation([](Entity, const Key&, Entity, bool) {});
  const Hook hook = registry.on_relation(1, [](Entity, Entity, bool) {});
  systems.add("a", move).add("b", move, "phase").add("c", move, Query{}, "phase").add<move>("d");
  systems.enable("a")
      .enable("a", false)
      .disable("a")
      .enable_phase("p")
      .disable_phase("p")
      .run(registry);
  const SystemInfo info = systems.list()[0];
  use(systems.enabled("a"), info.name, info.enabled, info.phase, info.time);
}

void declaring(Schema s, Registry& registry) {
  const ComponentOptions<Body> body = s.build("1").component<Body>("Body");
  body.precision(1)
      .precision(&Body::x, 1)
      .precision(&Body::at, &At::x, 1)
      .formerly("B")
      .formerly(&Body::x, "u");
  body.position(&Body::x, &Body::y).position(&Body::at).position(&Body::at, &At::x, &At::y);
  body.server_only().owner_only().transient();
  const MessageOptions<At> command = s.command<At>("At").precision(1);
  use(s.event<At>("At"), s.join<At>("At"), s.input<At>("At"), s.game(), s.build(), Schema{"game"});
  s.transient<At>()
      .server_only_named<At>("n")
      .owner_only_named<At>("n")
      .server_only_tag(1)
      .server_only_relation(1);
  s.formerly(&At::x, "u").formerly(Job::dig, "mine").formerly<At>("Point");
  save_registry(registry, s, "file");
  const LoadReport report =
      load_registry(registry, s, "file", LoadOptions{.memory_limit = default_memory_limit});
  use(report.dropped, load_registry(registry, s, "file", {1}));
}

void rules(Room& room, Player p) {
  use(room.registry(), room.systems(), room.random(), room.name(), room.tick(), room.time_step(),
      room.players()[0], room.find(p), room.result());
  use(room.setting("a", 1, 0, 2), room.setting("b", 1.0, 0.0, 2.0), room.setting("c", true),
      room.setting("d", "x", {"x"}), room.setting<int>("a"));
  room.use_grid(1).use_grid(1, 2).set_grace_period(1).on_start([] {}).on_restore([] {});
  room.on_join([](Player) {})
      .on_join([](Player, const At&) {})
      .on_leave([](Player) {})
      .on_drop([](Player) {})
      .on_resume([](Player) {});
  room.on_command([](Player, const At&) {})
      .on_input([](const At&) {})
      .systems()
      .add("a", [](Room&) {});
  room.post(At{});
  room.send(At{});
  room.send(At{}, visible_to(Team{1}, p).add(Team{2}).add(p.id()));
  room.send(At{}, p.entity());
  room.finish();
  room.finish("result");
  use(p.room(), p.present(), p.connected(), p.name(), p.teams(), p == p, owned_by(p).player,
      owned_by(Team{1}).team, Owner{Team{1}, p.id()}, Audience{{Team{1}}, {p.id()}}.teams,
      Audience{}.players);
  p.set_entity(p.entity());
  p.sees(Team{1}, false);
  p.set_viewpoints({p.entity()});
  p.set_view_radius(1);
  p.send(At{});
  p.reject("no");
  p.kick("go");
}

void hosting(const Schema& schema, void (*set_up)(Room&), int argc, char** argv) {
  const auto admit = [](Applicant& a) -> std::optional<std::string> {
    use(a.name, a.role, a.room, a.build, a.host, a.claims->custom, a.join_json = "{}");
    return {};
  };
  const std::array files{PageFile{.path = "index.html", .bytes = ""}};
  const Simulation game{
      .schema = schema, .set_up = set_up, .summary = "", .page = Page{files}, .admit = admit};
  const AuthKey key = AuthKey::from_file("file");
  const Claims claims{.name = "",
                      .role = Role::player,
                      .room = "",
                      .expires = std::chrono::system_clock::now(),
                      .custom = {{"a", "b"}}};
  use(Simulation{schema, set_up, "", files, admit}, AuthKey{""}.sign(claims),
      Claims{"", Role::spectator, "", claims.expires, claims.custom});

  const RoomLimits room_limits{
      .queued_bytes = 1, .command_rate = 1, .command_nesting = 1, .absent_players = 1};
  const RoomOptions room{.name = "",
                         .tick_rate = 1.5,
                         .seed = std::nullopt,
                         .settings = {{"a", "b"}},
                         .last_tick = 1,
                         .fast = true,
                         .lockstep = true,
                         .wait_for = 1,
                         .keep_open = true,
                         .scene = "",
                         .record = "",
                         .overwrite = true,
                         .save = "",
                         .save_interval = 1.5s,
                         .load_memory_limit = 1,
                         .publish = "",
                         .checksum_interval = 1,
                         .limits = room_limits};
  use(RoomOptions{"", 1.5, 1, room.settings, 1, true, true, 2, true, "", "", true, "", 1s, 2, "", 2,
                  room_limits});
  const ServerLimits limits{.clients = 1,
                            .connections = 1,
                            .address_connections = 1,
                            .message_bytes = 1,
                            .hello_bytes = 1,
                            .byte_rate = 1,
                            .connect_rate = 1,
                            .handshake_time = 1s,
                            .idle_time = 1s,
                            .drain_time = 1s};
  const RoomPoolOptions rooms{.limit = 1, .open_on_join = true, .idle_time = 1s, .threads = 1};
  const ServerOptions options{.listen = "",
                              .http = "",
                              .allowed_hosts = {""},
                              .allowed_origins = {""},
                              .page_folder = "",
                              .tls_cert = "",
                              .tls_key = "",
                              .auth_key = key,
                              .allow_spectators = true,
                              .room = room,
                              .rooms = rooms,
                              .limits = limits,
                              .stall_time = 1s,
                              .log_level = "",
                              .log_format = "",
                              .on_log = [](std::string_view, std::string_view) {}};
  use(ServerLimits{1, 1, 1, 1, 1, 1, 1, 1s, 1s, 1s}, RoomPoolOptions{2, true, 1s, 2},
      ServerOptions{
          "", "", {}, {}, "", "", "", key, true, room, rooms, limits, 1s, "", "", options.on_log});

  Server server{game, options};
  use(server.address(), server.port(), server.http_address(), server.http_port(), server.room(),
      *server.open_room(room), *server.find_room(""), server.close_room(""), server.room_names());
  server.run();
  server.stop();
  use(server_main(argc, argv, schema, set_up), server_main(argc, argv, schema, set_up, room),
      server_main(argc, argv, game), server_main(argc, argv, {game, game}, room));
  const Verification result =
      verify(game, "file",
             VerifyOptions{.to = 1, .save = "", .overwrite = true, .on_tick = [](const Room&) {}});
  use(result.first_tick, result.tick, result.differences, result.notes, !result,
      VerifyOptions{1, "", true, {}});
  std::cout << result;
}

void mirroring(Mirror& mirror) {
  use(mirror.registry(), mirror.tick(), mirror.tick_rate(), mirror.on_event([](const At&) {}),
      mirror.on_tick([] {}), mirror.on_skip([](std::uint64_t, std::uint64_t) {}),
      mirror.on_create([](ConstEntity) {}), mirror.on_remove([](ConstEntity) {}),
      mirror.on_change<At>([](ConstEntity, const At*, const At*) {}),
      mirror.on_tag(1, [](ConstEntity, bool) {}),
      mirror.on_relation(1, [](ConstEntity, ConstEntity, bool) {}));
  const InterpolationOptions<At> options{
      .name = "n", .history = 1, .blend = [](const At& from, const At&, double) { return from; }};
  use(Interpolation<At>{mirror, options}.at(EntityId{}, 0.5));
}

void playing(const Schema& schema) {
  const ClientOptions options{.name = "",
                              .token = "",
                              .secret = "",
                              .ca = "",
                              .join = JoinData{At{}},
                              .encoding = Encoding::plain,
                              .reconnect_for = 1s,
                              .outlast_restarts = true,
                              .timeout = 1s,
                              .record = "",
                              .overwrite = true,
                              .memory_limit = 1};
  Client client{schema,
                "address",
                {"", "", "", "", options.join, Encoding::packed, 1s, true, 1s, "", true, 2}};
  use(client.poll(), client.wait(1s), client.secret(), client.send(At{}), client.sent(),
      client.acked(), client.state(), client.close_reason()->code, client.close_reason()->text,
      client.close_reason()->cause, client.recording_error(), client.room_name(), client.player(),
      client.entity(), client.round_trip_time(), client.server_time(), client.render_time(),
      client.recorded_ticks()->first);
  use(client.on_state([](ClientState) {}),
      client.on_rejected([](std::uint64_t, std::string_view) {}),
      client.on_rollback([](const Rollback& r) { use(r.from_tick, r.to_tick, r.lost_commands); }),
      client.on_desync([](std::string_view) {}));
  use(ClientState::connecting, ClientState::connected, ClientState::reconnecting,
      ClientState::closed);
  using enum CloseCode;
  use(unreachable, finished, stopped, restarting, failed, refused, protocol, idle, expired,
      replaced, kicked, left, busy);
  client.set_token("");
  client.pause();
  client.seek(1);
  client.set_speed(2);
  client.disconnect();
  client.leave();
  Prediction<Body> me{client, step};
  use(me.value(), me.on_correction([](const Body&, const Body&) {}));

  Replay replay{schema, "file", ReplayOptions{.player = "", .memory_limit = 1}};
  use(replay.poll(), replay.advance(1.5s), replay.step(), replay.paused(), replay.speed(),
      replay.recorded_ticks() == TickRange{.first = 0, .last = 1}, replay.render_time(),
      CloseReason{*replay.close_reason()}, replay.problems(), replay.player(), replay.entity(),
      replay.on_rejected([](std::uint64_t, std::string_view) {}), ReplayOptions{"", 2});
  replay.seek(1);
  replay.pause(false);
  replay.set_speed(2);
}

void testing_a_game(const Simulation& game, const AuthKey& key) {
  const Network network{.latency = 1ms,
                        .jitter = 1ms,
                        .bytes_per_second = 1,
                        .largest_piece = 1,
                        .stalled = true,
                        .offline = true};
  Harness harness{game.schema, game.set_up, {.seed = 1}};
  TestClient& ann = harness.join("ann", {1ms, 1ms, 2, 2, true, true});
  use(Harness{game}.room(), harness.spectate(network), harness.connect({.name = "bob"}, network),
      harness.connect(game.schema), harness.tick_until([] { return true; }, 1), ann.network(),
      ann.received(), ann.differences());
  ann.drop();
  harness.tick(2);
  harness.settle();
  harness.stop();
  harness.crash();
  harness.restart();
  EXPECT_THAT(ann, InSync());

  const BotsOptions bots{.count = 1,
                         .ramp_up = 1s,
                         .duration = 1s,
                         .command_rate = 1.5,
                         .latency = 1s,
                         .cut_every = 1s,
                         .seed = 1,
                         .mirrors = 1,
                         .max_rejected = 0.5,
                         .threads = 1,
                         .rooms = 1,
                         .auth_key = key,
                         .configure = [](std::size_t, ClientOptions&) {},
                         .keep_going = [](std::chrono::milliseconds) { return true; }};
  const BotsReport r = run_bots(game.schema, "address", bots, [](Bot& bot) {
    bot.on_turn([&] { use(bot.index(), bot.name(), bot.seed(), bot.send(At{})); });
  });
  use(r.count, r.connected, r.desyncs, r.disconnects, r.cuts, r.sent, r.accepted, r.rejected,
      r.lost, r.unanswered, r.ticks_per_second, r.bytes_per_client_tick, r.command_latency_p50,
      r.command_latency_p99, r.tick_gap_p50, r.tick_gap_p99, r.failures, !r);
  std::cout << run_bots(
      "address", {1, 1s, 1s, 1.5, 1s, 1s, 1, 1, 0.5, 1, 1, key, bots.configure, bots.keep_going});
}
