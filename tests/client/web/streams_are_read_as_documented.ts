// Streams made by hand: the examples of docs/reference/protocol.md, and streams that break its rules.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Client, stateJson, type LinkEvents } from "tickwire";
import { Checksummer } from "tickwire-internals/codec/checksum.js";
import { frame, FrameReader } from "tickwire-internals/session/framing.js";
import {
  FieldType_Kind,
  FieldType_Shape,
  MessageType_Form,
  Schema,
} from "tickwire-internals/generated/tickwire/v1/schema.js";
import {
  ClientMessage,
  ServerMessage,
  Welcome,
} from "tickwire-internals/generated/tickwire/v1/session.js";
import { Part as WirePart, Tick } from "tickwire-internals/generated/tickwire/v1/tick.js";
import { Part, PartName } from "tickwire-internals/state/part.js";
import { readValue } from "tickwire-internals/codec/value_reader.js";
import { readSchema } from "tickwire-internals/codec/schema_reader.js";
import { cleanUp } from "./support/clean_up.js";

const hex = (text: string) => Uint8Array.from(Buffer.from(text, "hex"));
const text = (value: string) => ({
  kind: { $case: "text", value: Uint8Array.from(Buffer.from(value)) } as const,
});
const schema = Schema.create({
  types: ["Pair", "Second", "Third"].map((name) => ({ name, laneFields: [1, 2] })),
  messages: [{ fields: ["a", "b"].map((name) => ({ name, kind: FieldType_Kind.KIND_INT64 })) }],
});
const threePairs = {
  snapshot: {},
  sections: [
    { entered: [0, 1, 2].map((slot) => ({ id: BigInt(slot + 1), slot, parts: [{ type: 0 }] })) },
  ],
};

/** A client whose server is the test, which has welcomed it. */
async function scripted(t: TestContext, types = schema) {
  const sent: string[] = [];
  const frames = new FrameReader();
  let opened: (events: LinkEvents) => void;
  const opening = new Promise<LinkEvents>((resolve) => (opened = resolve));
  const client = new Client<{ Pair: { a: bigint; b: bigint } }>("script:1", {
    transport(_, events) {
      opened(events);
      return {
        send(bytes) {
          for (const each of frames.read(bytes)) sent.push(ClientMessage.decode(each).kind!.$case);
        },
        close: () => undefined,
      };
    },
  });
  cleanUp(t, client.close.bind(client));
  let link = await opening;
  await setImmediate();
  const say = (kind: ServerMessage["kind"]) => {
    for (const byte of frame(ServerMessage.encode({ kind }).finish()))
      link.received(Uint8Array.of(byte));
  };
  const tick = (fields: Loose<Tick>) => {
    say({ $case: "tick", value: Tick.create(fields) });
  };
  const desyncs: string[] = [];
  client.onDesync((reason) => desyncs.push(reason));
  const welcome = (run: bigint) => {
    link.opened();
    say({ $case: "welcome", value: Welcome.create({ version: 1, schema: types, run }) });
  };
  welcome(1n);
  const reconnect = async (run: bigint) => {
    const next = new Promise<LinkEvents>((resolve) => (opened = resolve));
    link.closed("cut");
    link = await next;
    await setImmediate();
    welcome(run);
  };
  return { client, link, say, tick, sent, desyncs, reconnect };
}

type Loose<T> = T extends Uint8Array | bigint
  ? T
  : T extends (infer Item)[]
    ? Loose<Item>[]
    : { [Name in keyof T]?: Loose<T[Name]> };

test("the hashes equal the test vectors", async () => {
  const checksummer = await Checksummer.create();
  const ofPart = (wire: WirePart) =>
    checksummer.ofPart(Part.read(new PartName(readSchema(schema), wire), 5, 0, wire));
  assert.equal(checksummer.ofEntity(5, undefined), 0x89be0b2dd5c2593dn);
  assert.equal(checksummer.ofEntity(5, text("moon")), 0xdf64c606c6110fban);
  assert.equal(
    ofPart(WirePart.create({ type: 0, value: hex("08d08603100d") })),
    0x609d4661c5886890n,
  );
  assert.equal(ofPart(WirePart.create({ key: text("ship") })), 0xa28e626ddf968b3dn);
  assert.equal(
    ofPart(WirePart.create({ type: 2, key: text("hp"), target: 9n, value: hex("0814") })),
    0x0a9fad0be8d85371n,
  );
});

test("the example of packed columns applies, also where the tick passes 2^32", async (t) => {
  const { client, tick } = await scripted(t);
  tick({ ...threePairs, tick: 2n ** 32n - 1n });
  tick({ tick: 2n ** 32n, sections: [{ packed: hex("d34a0b") }] });
  assert.equal(client.mirror.tick, 2 ** 32);
  assert.deepEqual(
    [...client.mirror.each("Pair")].map(([, { a }]) => a),
    [1n, 0n, -1n],
  );
});

const routeSchema = Schema.create({
  types: [{ name: "Route", laneFields: [1] }],
  messages: [
    {
      fields: [
        { name: "fuel", kind: FieldType_Kind.KIND_INT32 },
        { name: "stops", kind: FieldType_Kind.KIND_INT32, shape: FieldType_Shape.SHAPE_LIST },
        { name: "name", kind: FieldType_Kind.KIND_STRING },
      ],
    },
  ],
});
const routeVectors = [
  "6c2257b990a90061622ee09478b26b01",
  "7453e14b616263c3e5a10bb601",
  "986a000a026f6ed31e0d6730f54a0d",
  "7c3800000000",
].map(hex);

test("the test vectors of the compact format apply", async (t) => {
  const { client, say, tick, desyncs } = await scripted(t, routeSchema);
  tick({ snapshot: {} });
  const seen = routeVectors.map((value) => {
    say({ $case: "compact", value });
    const bus = client.mirror.find(1);
    return [client.mirror.tick, bus?.components()[0]?.value, bus?.tags()];
  });
  assert.deepEqual(seen, [
    [1, { fuel: 9, stops: [4, 5, 7], name: "ab" }, []],
    [2, { fuel: 9, stops: [4, 5], name: "abc" }, []],
    [3, { fuel: 8, stops: [4, 5], name: "abc" }, ["on"]],
    [4, undefined, undefined],
  ]);
  assert.deepEqual(desyncs, []);
});

test("an edit past the end of a list is a desync that names the field", async (t) => {
  const { tick, desyncs } = await scripted(t, routeSchema);
  tick({ snapshot: {} });
  // The second one erases the third stop.
  for (const index of [0, 1, 1]) tick({ compact: routeVectors[index]! });
  assert.deepEqual(desyncs, [
    'tick 3: field "stops": a delta names an item past the end of its 2 items',
  ]);
});

test("nothing shows until a tick's last piece", async (t) => {
  const { client, tick } = await scripted(t);
  tick({ ...threePairs, tick: 7n, more: true });
  assert.deepEqual([client.mirror.tick, client.mirror.size], [undefined, 0]);
  tick({ sections: [{ entered: [{ id: 4n, slot: 3 }] }] });
  assert.deepEqual([client.mirror.tick, client.mirror.size], [7, 4]);
});

test("a tick's events come once, though a reconnection brings the tick again", async (t) => {
  const { client, tick, reconnect } = await scripted(t);
  let events = 0;
  client.onEvent("Pair", () => events++);
  const snapshot = { ...threePairs, tick: 7n, events: [{ type: 0 }] };
  tick(snapshot);
  await reconnect(1n);
  tick(snapshot);
  assert.equal(events, 1);
  await reconnect(2n);
  tick(snapshot);
  assert.equal(events, 2, "after a rollback it is another tick");
});

test("hooks can report what an entity inherits", async (t) => {
  const { client, tick } = await scripted(t);
  const pair = (a: number) => ({ type: 0, value: Uint8Array.of(8, 2 * a) });
  const isA = (target: bigint) => ({ key: text("IsA"), target });
  const entered = [
    { id: 1n, slot: 0, parts: [pair(1), { key: text("green") }] },
    { id: 2n, slot: 1, parts: [isA(1n)] },
    { id: 3n, slot: 2, parts: [isA(2n), pair(9)] },
  ];
  tick({ tick: 1n, snapshot: {}, sections: [{ entered }] });
  const heard: string[] = [];
  const stop = client.mirror.onChange(
    "Pair",
    ({ entity, previous, value }) => {
      assert.deepEqual(value, entity.get("Pair"));
      heard.push(`${entity.id} ${previous?.a ?? "-"}>${value?.a ?? "-"}`);
    },
    { inherited: true },
  );
  client.mirror.onTag(({ id }, _, present) => heard.push(`${id} ${present}`), { inherited: true });
  const after = (number: bigint, section: Loose<Tick["sections"][0]>) => {
    tick({ tick: number, sections: [section] });
    return heard.splice(0).sort();
  };
  assert.deepEqual(after(2n, { changed: [{ id: 1n, parts: [pair(2)] }] }), ["1 1>2", "2 1>2"]);
  assert.deepEqual(after(3n, { changed: [{ id: 3n, removed: [{ type: 0 }] }] }), ["3 9>2"]);
  assert.deepEqual(after(4n, { destroyed: [2n] }), ["2 2>-", "2 false", "3 2>-", "3 false"]);
  assert.deepEqual(after(5n, { entered: [{ id: 4n, slot: 1, parts: [isA(1n)] }] }), [
    "4 ->2",
    "4 true",
  ]);
  stop();
  assert.deepEqual(after(6n, { changed: [{ id: 1n, parts: [pair(3)] }] }), []);
});

const wrongTicks: [string, Loose<Tick>, RegExp][] = [
  ["a wrong checksum", { sections: [{ checksum: 1 }] }, /checksum of group 0/],
  ["a missing tick", { tick: 5n }, /tick 5 came in place of 1/],
  ["a slot in use", { sections: [{ entered: [{ id: 9n, slot: 1 }] }] }, /slot 1 .* not free/],
  ["an unknown entity", { sections: [{ changed: [{ id: 9n }] }] }, /entity 9 is not in group/],
  ["an unknown type", { sections: [{ changed: [{ id: 1n, parts: [{ type: 7 }] }] }] }, /no type 7/],
  ["cut columns", { sections: [{ packed: hex("d34a") }] }, /packed/],
];
for (const [what, wrong, reason] of wrongTicks) {
  test(`${what} is reported, and a snapshot mends it without needless hooks`, async (t) => {
    const { client, tick, sent, desyncs } = await scripted(t);
    tick(threePairs);
    const state = stateJson(client.mirror);
    client.mirror.onCreate(() => assert.fail("created"));
    client.mirror.onRemove(() => assert.fail("removed"));
    tick({ tick: 1n, ...wrong });
    tick({ tick: 2n, sections: [{ destroyed: [1n] }] });
    tick(threePairs);
    assert.match(desyncs.join(), reason);
    assert.deepEqual([sent, desyncs.length], [["hello", "resync"], 1]);
    assert.equal(stateJson(client.mirror), state);
  });
}

test("random columns never leave a mirror that a snapshot cannot mend", async (t) => {
  const { client, tick, desyncs } = await scripted(t);
  tick(threePairs);
  const state = stateJson(client.mirror);
  let seed = 1;
  for (let round = 0; round < 2000; round++) {
    const packed = Uint8Array.from(
      { length: 1 + (round % 24) },
      () => (seed = (seed * 48271) % 0x7fffffff),
    );
    tick({ tick: 1n, sections: [{ packed: packed.fill(0xd3, 0, round % 2) }] });
    tick(threePairs);
    assert.equal(stateJson(client.mirror), state);
  }
  assert.ok(desyncs.length > 100 && desyncs.every((reason) => reason.includes("packed")));
});

test("a stream that cannot be mended closes the client", async (t) => {
  for (const bytes of ["ffffffff7f", "020a05"]) {
    const { client, link } = await scripted(t);
    link.received(hex(bytes));
    assert.deepEqual(
      { ...client.status, reason: "" },
      { state: "closed", code: "damaged", reason: "" },
    );
  }
  const { client, tick } = await scripted(t);
  for (let i = 0; i < 5; i++) tick({ snapshot: {}, sections: [{ checksum: 1 }] });
  assert.equal(client.status.state, "closed");
});

test("a message that occurs twice is merged, and an alternative clears the one before it", () => {
  const { SHAPE_OPTIONAL, SHAPE_SINGLE } = FieldType_Shape;
  const of = (name: string, target: number, shape: FieldType_Shape = SHAPE_SINGLE) => ({
    name,
    kind: FieldType_Kind.KIND_MESSAGE,
    target,
    shape,
  });
  const { types } = readSchema(
    Schema.create({
      types: [{ name: "Both" }],
      messages: [
        { fields: [of("pair", 1), of("choice", 2)] },
        { fields: ["a", "b"].map((name) => ({ name, kind: FieldType_Kind.KIND_UINT32 })) },
        {
          form: MessageType_Form.FORM_VARIANT,
          fields: [of("Left", 1, SHAPE_OPTIONAL), of("Right", 1, SHAPE_OPTIONAL)],
        },
      ],
    }),
  );
  const read = (bytes: string) => readValue(types[0]!, hex(bytes));
  const [leftA, leftB, right] = ["12040a020801", "12040a021002", "12021200"];
  assert.deepEqual(read("0a020801" + leftA + "0a021002" + leftB), {
    pair: { a: 1, b: 2 },
    choice: { Left: { a: 1, b: 2 } },
  });
  assert.deepEqual(read(leftA + right + leftB), {
    pair: { a: 0, b: 0 },
    choice: { Left: { a: 0, b: 2 } },
  });
});
