// The game of tests/games/stash.hpp, which edits every kind of container at random.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stateJson, type Client } from "tickwire";
import { interpolate } from "tickwire-internals/interpolation.js";
import { assertSameEntities, connect, until, untilClosed } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

const ticks = 60;

function everyState(client: Client): Map<number, string> {
  const states = new Map<number, string>();
  client.onTick(({ tick }) => states.set(tick, stateJson(client.mirror)));
  client.onDesync((reason) => assert.fail(reason));
  return states;
}

for (const seed of [11, 12, 13]) {
  test(`plain, packed and C++ mirrors agree on every tick, seed ${seed}`, async (t) => {
    const file = scratchFile(t, "stash.tickwire");
    const flags = `--seed ${seed} --lockstep --fast --wait-for 3 --ticks ${ticks}`;
    const server = await serve(t, `stash-server ${flags} --record`, file);
    const clients = [{}, { encoding: "plain" } as const, { name: "ann" }].map((options) =>
      connect(t, server.tcp, options),
    );
    const [packed, plain, player] = clients.map(everyState);
    for (const client of clients) assert.equal((await untilClosed(client)).code, "finished");
    await server.exited;

    for (let tick = 1; tick <= ticks; tick++) {
      const whole = run(`tickwire-client state --tick ${tick}`, file);
      assertSameEntities(packed!.get(tick)!, whole, `tick ${tick}, packed`, ["real"]);
      assertSameEntities(plain!.get(tick)!, whole, `tick ${tick}, plain`, ["real"]);
      const seen = run(`tickwire-client replay --json --from ${tick} --to ${tick} --as ann`, file);
      assertSameEntities(player!.get(tick)!, seen, `tick ${tick}, a player`, ["real"]);
    }
    const [packedBytes = 0, plainBytes = 0] = clients.map(({ traffic }) => traffic.bytes);
    assert.ok(packedBytes < plainBytes / 3, `${packedBytes} bytes against ${plainBytes}`);
  });
}

test("interpolation follows what the game said of its fields", async (t) => {
  const client = connect(t, (await serve(t, "stash-server")).tcp);
  await until(client, () => client.room);
  const typeOf = (name: string) => client.room!.schema.types.find((type) => type.name === name)!;
  const aboutZ = (angle: number) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const from = { at: { x: 0, y: 0 }, heading: 3, turn: aboutZ(0.2) };
  const to = { at: { x: 12, y: 16 }, heading: -3, turn: aboutZ(2.2).map((part) => -part) };

  const seen = interpolate(typeOf("Pose"), from, to, 0.25);
  assert.deepEqual(seen.at, { x: 3, y: 4 });
  assert.ok(Math.abs(seen.heading - (3 + (2 * Math.PI - 6) / 4)) < 1e-9);
  aboutZ(0.7).forEach((part, i) => {
    assert.ok(Math.abs(seen.turn[i]! - part) < 1e-9);
  });
  const far = { ...to, at: { x: 13, y: 16 } };
  assert.equal(interpolate(typeOf("Pose"), from, far, 0.99), from);
  assert.equal(interpolate(typeOf("Pose"), from, far, 1), far);

  await until(client, () => [...client.mirror.each("Stash")].length > 0);
  const [[, stash] = []] = client.mirror.each("Stash");
  const light = { ...(stash as object), weight: 0, text: "old", last: 1, numbers: [1n] };
  const heavy = { ...light, weight: 10, text: "new", last: Infinity, numbers: [9n] };
  assert.deepEqual(interpolate(typeOf("Stash"), light, heavy, 0.26), { ...light, weight: 3 });
});
