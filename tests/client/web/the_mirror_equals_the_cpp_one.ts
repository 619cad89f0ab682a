import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { componentLabel, jsonText, stateJson } from "tickwire";
import type { Client, Entity, Key, Link, Relation, Value } from "tickwire";
import { tcpTransport } from "tickwire/node";
import { assertSameEntities, connect, until, untilClosed } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

const comparedTicks = [1, 2, 30, 64, 65, 129, 200];
const floats = ["x", "y", "f32", "single", "gaps"];

/** Keeps the states at the compared ticks, and fails on a desync. */
function follow(client: Client): Map<number, string> {
  const states = new Map<number, string>();
  client.onTick(({ tick }) => {
    if (comparedTicks.includes(tick)) states.set(tick, stateJson(client.mirror));
  });
  client.onDesync((reason) => assert.fail(reason));
  return states;
}

for (const seed of [1, 2, 3]) {
  test(`spectators and players equal the C++ mirror in both encodings, seed ${seed}`, async (t) => {
    const file = scratchFile(t, "medley.tickwire");
    const flags = `--seed ${seed} --lockstep --fast --wait-for 4 --ticks 200`;
    const server = await serve(t, `medley-server ${flags} --record`, file);
    const views = (["packed", "plain"] as const).flatMap((encoding) =>
      [undefined, encoding].map((name) => {
        const client = connect(t, server.tcp, { encoding, name });
        return { client, name, encoding, states: follow(client) };
      }),
    );
    for (const { client } of views) assert.equal((await untilClosed(client)).code, "finished");
    await server.exited;

    for (const tick of comparedTicks) {
      const whole = run(`tickwire-client state --tick ${tick}`, file);
      for (const { name, encoding, states } of views) {
        const asPlayer = `tickwire-client replay --json --from ${tick} --to ${tick} --as ${name ?? ""}`;
        const where = `tick ${tick}, ${encoding} ${name ? "player" : "spectator"}`;
        assertSameEntities(states.get(tick)!, name ? run(asPlayer, file) : whole, where, floats);
      }
    }

    const [spectator, player] = views.map(({ states }) => states.get(200)!) as [string, string];
    assert.ok(player.length < spectator.length, "some of the world is hidden from a player");
    for (const text of ['"NaN"', '"-Infinity"', "-0.0", '"18446744073709551615"', '"relations"']) {
      assert.ok(spectator.includes(text), `the world has ${text}`);
    }
  });
}

test("a late joiner takes a large snapshot with its steps, and stays equal", async (t) => {
  const file = scratchFile(t, "swarm.tickwire");
  const flags = "--set entities=20000 motion=steer --lockstep --fast --ticks 80 --wait-for 1";
  const server = await serve(t, `tickwire-server run swarm ${flags} --record`, file);
  const early = connect(t, server.tcp);
  await until(early, () => early.mirror.tick === 5);
  const late = connect(t, server.tcp);
  for (const client of [early, late]) client.onDesync((reason) => assert.fail(reason));
  await Promise.all([untilClosed(early), untilClosed(late), server.exited]);

  assert.ok(late.mirror.size >= 20000);
  assertSameEntities(stateJson(late.mirror), run("tickwire-client state", file), "late", floats);
  assert.equal(stateJson(early.mirror), stateJson(late.mirror));
});

test("hooks alone are enough to rebuild what a player sees, through snapshots too", async (t) => {
  const server = await serve(t, "medley-server --lockstep --fast --wait-for 1 --ticks 250");
  let wire: Link;
  const client = connect(t, server.tcp, {
    name: "ann",
    transport: (address, events) => (wire = tcpTransport(address, events)),
  });
  const { mirror } = client;
  let snapshots = 0;
  client.onTick(({ tick, snapshot }) => {
    const resync = Uint8Array.of(0x02, 0x2a, 0x00);
    if (snapshot) snapshots++;
    if (tick % 60 === 0) wire.send(resync);
  });
  const told = new Map<string, string>();
  const causes = new Set<string>();
  const tell = (what: string, now: Value | undefined) => {
    if (now === undefined) assert.ok(told.delete(what), `${what} went, but had not come`);
    else told.set(what, jsonText(now));
  };
  const part = ({ id }: Entity, kind: string, key: Key | undefined) =>
    `${id} ${kind} ${jsonText(key ?? null)}`;
  const link = ({ origin, target, tag, component }: Relation) =>
    part(origin, `to ${target.id} ${component?.type.name ?? ""}`, tag);
  const holdings = (entity: Entity): [string, string][] =>
    [
      ...entity
        .components()
        .map(({ type, name, value }) => [part(entity, type.name, name), value] as const),
      ...entity.tags().map((tag) => [part(entity, "tag", tag), true] as const),
      ...entity.relations().map((each) => [link(each), each.component?.value ?? true] as const),
    ].map(([what, value]) => [what, jsonText(value)]);

  mirror.onCreate((entity) => {
    assert.ok(!told.has(String(entity.id)));
    tell(String(entity.id), true);
  });
  mirror.onRemove((entity, cause) => {
    causes.add(cause);
    tell(String(entity.id), undefined);
    for (const [what, value] of holdings(entity)) assert.equal(value, told.get(what), "intact");
  });
  mirror.onTag((entity, tag, present) => {
    tell(part(entity, "tag", tag), present || undefined);
  });
  mirror.onRelation((relation, present) => {
    tell(link(relation), present ? (relation.component?.value ?? true) : undefined);
  });
  for (const type of [
    "Spot",
    "Numbers",
    "Rounded",
    "Everything",
    "Empty",
    "Count",
    "int",
    "string",
    "maybe",
  ]) {
    mirror.onChange(type, ({ entity, name, value, previous }) => {
      const what = part(entity, type, name);
      assert.equal(previous === undefined ? previous : jsonText(previous), told.get(what));
      tell(what, value);
    });
  }
  client.onTick(() => {
    const ids = [...mirror].map(({ id }) => [String(id), "true"] as const);
    assert.deepEqual(told, new Map([...ids, ...[mirror.global, ...mirror].flatMap(holdings)]));
  });
  await untilClosed(client);
  assert.equal(mirror.tick, 250);
  assert.ok(snapshots > 1);
  assert.deepEqual([...causes].sort(), ["destroyed", "out_of_view"]);
});

test("uids, tags, names, relations and inheritance read as in C++", async (t) => {
  const scene = scratchFile(t, "scene.json");
  const entities = [
    {
      uid: "base",
      tags: ["old"],
      components: { "int:hp": 9, Spot: { x: 1, y: 2 } },
      relations: [{ tag: "home", target: "moon" }],
    },
    {
      uid: ["ship", 1],
      tags: [["slot", 1]],
      relations: [
        { tag: "IsA", target: "base" },
        { component: "int:fuel", target: "moon", value: 4 },
      ],
    },
    { uid: "moon" },
  ];
  writeFileSync(scene, JSON.stringify({ entities }));
  const client = connect(t, (await serve(t, "medley-server --wait-for 2 --scene", scene)).tcp);
  await until(client, () => client.mirror.tick === 0);

  const { mirror } = client;
  const [base, ship, moon] = entities.map(({ uid }) => mirror.findUid(uid)) as [
    Entity,
    Entity,
    Entity,
  ];
  assert.equal(mirror.find(ship.id), ship);
  assert.equal(ship.get("int", "hp"), 9);
  assert.deepEqual(
    [ship.has("int"), ship.hasTag("old"), ship.hasTag(["slot", 1]), base.hasTag(["slot", 1])],
    [false, true, true, false],
  );
  assert.equal(ship.target("home"), moon);
  assert.deepEqual([ship.targets("home"), ship.components()], [[], []]);
  assert.equal(moon.origins("home")[0], base);
  assert.equal(base.lane("Spot", 1), 2);
  assert.deepEqual(
    [...mirror.each("Spot")].map(([{ uid }, spot]) => [uid, spot]),
    [
      ["base", { x: 1, y: 2 }],
      [["ship", 1], { x: 1, y: 2 }],
    ],
  );
  const fuel = moon.incoming().find(({ origin }) => origin === ship)!.component!;
  assert.deepEqual([componentLabel(fuel), fuel.value], ["int:fuel", 4]);
  assert.throws(() => Object.assign(base.get("Spot")!, { x: 5 }), TypeError);
});
