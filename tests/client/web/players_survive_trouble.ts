import assert from "node:assert/strict";
import { test } from "node:test";
import type { Client, Link, PendingCommand, Transport, Value } from "tickwire";
import { tcpTransport } from "tickwire/node";
import { connect, until, untilClosed } from "./support/clients.js";
import { scratchFile, serve } from "./support/programs.js";

const medley = "medley-server --set entities=5";
const accepted = { status: "accepted" };

/** The game accepts a count only if it is one more than the last, so none can be lost or repeated. */
function count(client: Client, from: number, to: number) {
  return Promise.all(
    Array.from({ length: to - from + 1 }, (_, i) => client.send("Count", { number: from + i })),
  );
}

function connected(client: Client): Promise<void> {
  return until(client, () => client.status.state === "connected");
}

test("a command is answered in the tick that shows its effect", async (t) => {
  const flags = "--lockstep --fast --wait-for 1";
  const client = connect(t, (await serve(t, `${medley} ${flags}`)).tcp, {
    name: "ann",
    join: { number: 4 },
  });
  const early = client.send("Count", { number: 5 });
  await connected(client);
  const first = client.mirror.tick!;
  assert.deepEqual([client.me?.get("Count"), client.pending.length], [{ number: 4 }, 1]);
  await until(client, () => client.pending.length === 0);
  assert.deepEqual([client.me?.get("Count"), client.mirror.tick], [{ number: 5 }, first + 1]);
  assert.deepEqual(await early, accepted);
  assert.deepEqual(await client.send("Count", { number: 9 }), {
    status: "rejected",
    reason: "after 5 comes 6",
  });
});

test("every type of field survives a command and an event", async (t) => {
  const client = connect(t, (await serve(t, medley)).tcp, { name: "ann" });
  const numbers = {
    flag: true,
    i8: -128,
    u8: 255,
    i16: -32768,
    u16: 65535,
    i32: -(2 ** 31),
    u32: 2 ** 32 - 1,
    i64: -(2n ** 63n),
    u64: 2n ** 64n - 1n,
    f32: -0,
    f64: Number.MIN_VALUE,
    color: "blue",
    flags: 6,
    target: 2 ** 32 + 5,
  };
  const everything = {
    name: "\ufeffé😀",
    numbers,
    ends: [
      { x: 0, y: 0 },
      { x: 1.5, y: -2 },
    ],
    grid: [
      [1, -2],
      [0, 4],
    ],
    past_the_lanes: Array.from({ length: 250 }, (_, i) => i),
    nothing: {},
    list: [numbers],
    table: [[], ["", "b"]],
    gaps: [null, 0, 2.5],
    twice: { value: null },
    counts: new Map([
      ["", null],
      ["__proto__", 2n ** 53n + 1n],
    ]),
    by_number: new Map([[2n ** 63n, false]]),
    by_color: new Map([["green", [0.1]]]),
    by_place: new Map([[[1, 2], 7]]),
    shape: { Spot: { x: 0, y: 3 } },
    tree: { value: 1, children: [{ value: 2, children: [] }] },
    last: -1e300,
  };
  const echoes: Value[] = [];
  client.onEvent("Everything", (event) => echoes.push(event));
  client.onEvent("Rounded", (event) => echoes.push(event));
  assert.deepEqual(await client.send("Everything", everything), accepted);
  assert.deepEqual(await client.send("Rounded", { wide: -1e300, list: [0.254, -3] }), accepted);
  assert.deepEqual(echoes, [everything, { single: 0, wide: -1e300, list: [0.25, -3] }]);
  assert.equal((await client.send("Rounded", { wide: NaN })).status, "rejected");
});

test("a command that does not fit says why", async (t) => {
  const server = await serve(t, medley);
  const client = connect(t, server.tcp, { name: "ann" });
  const unknown = 'unknown command "Cuont" (known: Count, Everything, Rounded)';
  assert.deepEqual(await client.send("Cuont", {}), { status: "rejected", reason: unknown });
  const mistakes: [string, Value, RegExp][] = [
    ["Count", { nubmer: 1 }, /Count has no field "nubmer" \(known: number\)/],
    [
      "Count",
      { number: 1.5 },
      /Count.number must be a whole number from -2147483648 to 2147483647/,
    ],
    ["Count", null, /Count must be an object/],
    [
      "Everything",
      { numbers: { u8: 256 } },
      /Everything.numbers.u8 must be a whole number from 0 to 255/,
    ],
    ["Everything", { numbers: { i64: 2 ** 60 } }, /past 2\^53, a bigint/],
    [
      "Everything",
      { list: [{ color: "pink" }] },
      /list\[0\].color must be one of blue, green, red/,
    ],
    ["Everything", { ends: [{}] }, /ends must be an array of 2 items/],
    ["Everything", { shape: {} }, /shape must be one of/],
    ["Everything", { name: "x".repeat(70_000) }, /larger than 64 KiB/],
  ];
  for (const [type, value, message] of mistakes)
    assert.throws(() => client.send(type, value), message);
  assert.throws(() => connect(t, server.tcp).send("Count", {}), /a spectator cannot send/);
  assert.deepEqual(await count(client, 1, 1), [accepted]);
});

test("commands apply once and in order through cut connections", async (t) => {
  const server = await serve(t, medley);
  let cuts = 0;
  // Each of the first connections dies in the middle of a frame that acknowledges commands.
  const flaky: Transport = (address, events) => {
    let sent = 0;
    const link: Link = tcpTransport(address, {
      ...events,
      received(bytes) {
        if (sent < 300 || cuts >= 4) {
          events.received(bytes);
        } else if (sent < Infinity) {
          [sent, cuts] = [Infinity, cuts + 1];
          events.received(bytes.subarray(0, 3));
          events.closed("cut");
        }
      },
    });
    return {
      ...link,
      send(bytes) {
        sent++;
        link.send(bytes);
      },
    };
  };
  const client = connect(t, server.tcp, { name: "ann", transport: flaky });
  await connected(client);
  const { me } = client;
  const outcomes = await count(client, 1, 6000);
  assert.deepEqual(
    outcomes.filter(({ status }) => status !== "accepted"),
    [],
  );
  assert.equal(cuts, 4);
  assert.equal(client.me, me);
  assert.deepEqual(me?.get("Count"), { number: 6000 });
});

test("a player resumes after a clean restart, and is told of a rollback after a crash", async (t) => {
  const save = scratchFile(t, "medley.save");
  let server = await serve(t, `${medley} --save`, save);
  const restart = () => serve(t, `${medley} --save`, save, ...server.samePorts);
  const client = connect(t, server.tcp, { name: "ann" });
  const rollbacks: (readonly PendingCommand[])[] = [];
  client.onRollback((lost) => rollbacks.push(lost));
  await count(client, 1, 3);
  const { me } = client;

  await server.stop();
  await until(client, () => client.status.state === "reconnecting");
  const meanwhile = count(client, 4, 5);
  server = await restart();
  assert.deepEqual([await meanwhile, rollbacks], [[accepted, accepted], []]);
  assert.equal(client.me, me);

  await server.stop("SIGKILL");
  await until(client, () => client.status.state === "reconnecting");
  const doomed = client.send("Count", { number: 6 });
  server = await restart();
  assert.equal((await doomed).status, "lost");
  await connected(client);
  assert.deepEqual(rollbacks, [[{ type: "Count", value: { number: 6 } }]]);
  assert.deepEqual([me?.alive, client.me?.get("Count")], [false, { number: 3 }]);
  assert.deepEqual(await count(client, 4, 4), [accepted]);
});

test("clients that were away when their room ended learn of it, and open no other", async (t) => {
  const server = await serve(t, `${medley} --rooms 2 --wait-for 3 --ticks 5`);
  let letBack: () => void;
  const ended = new Promise<void>((resolve) => (letBack = resolve));
  // Its first connection is cut after a tick, and the next opens once the room has ended.
  const absentee = (name: string | undefined) => {
    let cut: (() => void) | undefined;
    const client = connect(t, server.tcp, {
      name,
      transport: (address, events) => {
        const opened = () => {
          void (cut ? ended : Promise.resolve()).then(() => {
            cut = events.closed.bind(events, "cut");
            events.opened();
          });
        };
        return tcpTransport(address, { ...events, opened });
      },
    });
    const stop = client.onTick(({ tick }) => {
      if (tick === 0) return;
      stop();
      cut!();
    });
    return client;
  };
  const absentees = [absentee("ann"), absentee(undefined)];
  assert.equal((await untilClosed(connect(t, server.tcp))).code, "finished");
  while ((await (await fetch(`${server.http}/rooms`)).text()).includes("default"));
  letBack!();
  for (const client of absentees) assert.equal((await untilClosed(client)).code, "finished");

  for (const client of absentees) client.reopen();
  await Promise.all([...absentees, connect(t, server.tcp)].map(connected));
});

test("a secret moves a player to another client, and closing gives it up", async (t) => {
  const server = await serve(t, medley);
  const first = connect(t, server.tcp, { name: "ann" });
  await count(first, 1, 2);
  const second = connect(t, server.tcp, { name: "ann", secret: first.secret });
  assert.deepEqual(await count(second, 3, 3), [accepted]);
  assert.equal((await untilClosed(first)).code, "replaced");
  assert.equal((await first.send("Count", { number: 4 })).status, "lost");

  const spectator = connect(t, server.tcp);
  const { id } = second.me!;
  await until(spectator, () => spectator.mirror.find(id));
  second.close();
  await until(spectator, () => !spectator.mirror.find(id));
});

test("a refusal, a stop and a missing server each close the client with their reason", async (t) => {
  const server = await serve(t, medley);
  const refusal = await untilClosed(connect(t, `${server.tcp}/attic`));
  assert.equal(refusal.code, "refused");
  assert.match(refusal.reason, /attic/);

  const client = connect(t, server.tcp);
  await connected(client);
  await server.stop();
  assert.equal((await untilClosed(client)).code, "stopped");
  assert.match(
    (await untilClosed(connect(t, server.tcp, { reconnect: false }))).reason,
    /ECONNREFUSED/,
  );
  assert.throws(() => connect(t, "no such address"), /is not an address/);
});

test("heartbeats keep a quiet connection, and find a frozen server", async (t) => {
  const server = await serve(t, `${medley} --wait-for 2`);
  let frozen = false;
  const transport: Transport = (address, events) =>
    tcpTransport(address, {
      ...events,
      received(bytes) {
        if (!frozen) events.received(bytes);
        // The room is held, so only answers to heartbeats can have measured this.
        frozen = client.traffic.roundTripMs !== undefined;
      },
    });
  const client: Client = connect(t, server.tcp, { transport, timeoutMs: 2000, reconnect: false });
  assert.match((await untilClosed(client)).reason, /no answer from .* for 2 s/);
  assert.ok(frozen);
});
