// The swarm through @colyseus/schema with a StateView for each client, and no network.
//
//   node colyseus_views.mjs N CLIENTS TICKS [encoding]
//
// A client sees the 512 x 512 square around an entity, and at most one unit more. Only Colyseus's
// own calls are timed: working out who sees what is free. A tick costs the lesser of its wall time
// and its CPU time, so V8's helper threads are free too.
// Prints one JSON line. Exits 1 if a decoded client differs from its square of the simulation.
import { Decoder, Encoder, StateView, schema, t } from "@colyseus/schema";
import { ENCODINGS } from "./colyseus_encodings.mjs";
import { MOTIONS, WARMUP_TICKS, WORLD, makeSwarm } from "./swarm.mjs";

const REACH = 256;
const CHECKED_CLIENTS = 10;

const encodingName = process.argv[5] ?? "float32";
const [n, clients, ticks] = [2, 3, 4].map((i) => Number(process.argv[i]));
const encoding = ENCODINGS[encodingName];
if (![n, clients, ticks].every((v) => Number.isInteger(v) && v > 0) || !encoding) {
  console.error("usage: node colyseus_views.mjs N CLIENTS TICKS " +
    `[${Object.keys(ENCODINGS).join("|")}]`);
  process.exit(2);
}

const { x, y, hp, random, simulate } = makeSwarm(n, MOTIONS.all);
const followed = Array.from({ length: clients }, () => Math.floor(random() * n));

// A grid of cells one unit wide. Each column and each row has a bit for every client that covers
// it, so the clients that see an entity are the AND of two masks.
const words = Math.ceil(clients / 32);
const [columns, rows] = [0, 1].map(() => new Int32Array((WORLD + 1) * words));
const seenBy = new Int32Array(n * words);

function cover(lines, positions) {
  lines.fill(0);
  followed.forEach((entity, client) => {
    const centre = Math.floor(positions[entity]), last = Math.min(WORLD, centre + REACH);
    for (let line = Math.max(0, centre - REACH); line <= last; line++) {
      lines[line * words + (client >> 5)] |= 1 << (client & 31);
    }
  });
}

// Returns the [client, entity] pairs that began and ended, so a view is only told of differences.
function crossings(replaced) {
  cover(columns, x);
  cover(rows, y);
  // Deleting an entity from the state already takes it out of the views.
  for (const i of replaced) seenBy.fill(0, i * words, (i + 1) * words);
  const entered = [], left = [];
  for (let i = 0; i < n; i++) {
    const column = Math.floor(x[i]) * words, row = Math.floor(y[i]) * words;
    for (let word = 0; word < words; word++) {
      const now = columns[column + word] & rows[row + word];
      for (let bits = now ^ seenBy[i * words + word]; bits !== 0; bits &= bits - 1) {
        const bit = bits & -bits;
        (now & bit ? entered : left).push([word * 32 + 31 - Math.clz32(bit), i]);
      }
      seenBy[i * words + word] = now;
    }
  }
  return { entered, left };
}

// The replicated state. With an array, replacing an element in place leaves the clients wrong.
const Entity = schema({ ...encoding.fields(), hp: t.uint8() }, "Entity");
const State = schema({ entities: t.map(Entity).view() }, "State");
Encoder.BUFFER_SIZE = 64 * n + 16384; // never overflows, so nothing is encoded twice
const state = new State();
const encoder = new Encoder(state);
const views = followed.map(() => new StateView());
const entities = new Array(n), keys = new Array(n);
let nextId = 0;

function create(i) {
  const e = entities[i] = new Entity();
  encoding.write(e, x[i], y[i]);
  e.hp = hp[i];
  if (keys[i] !== undefined) state.entities.delete(keys[i]);
  state.entities.set(keys[i] = (nextId++).toString(36), e);
}

// Encodes the shared part once. Each view's part then overwrites the last, which keeps it in cache.
function replicate({ hpChanged, replaced }, { entered, left }) {
  for (const i of replaced) create(i);
  for (let i = 0; i < n; i++) encoding.write(entities[i], x[i], y[i]);
  for (const i of hpChanged) entities[i].hp = hp[i];
  for (const [client, i] of left) views[client].remove(entities[i]);
  for (const [client, i] of entered) views[client].add(entities[i]);

  const shared = { offset: 0 };
  encoder.encode(shared);
  const patches = views.map((view) => encoder.encodeView(view, shared.offset, { ...shared }));
  encoder.discardChanges();
  return patches;
}

function join(client) {
  const it = { offset: 0 };
  encoder.encodeAll(it);
  const decoder = new Decoder(new State());
  decoder.decode(encoder.encodeAllView(views[client], it.offset, it));
  return decoder;
}

// The client must have every entity of its square, with the right values, and no other.
function matches(decoder, client) {
  const near = (p, i) => Math.abs(Math.floor(p[i]) - Math.floor(p[followed[client]])) <= REACH;
  const copies = [...decoder.state.entities.values()].map((e) => [...encoding.read(e), e.hp]);
  const expected = [...x.keys()].filter((i) => near(x, i) && near(y, i));
  return copies.length === expected.length && expected.every((i) => copies.some(([cx, cy, chp]) =>
    chp === hp[i] && Math.max(Math.abs(cx - x[i]), Math.abs(cy - y[i])) <= encoding.tolerance));
}

for (let i = 0; i < n; i++) create(i);
replicate({ hpChanged: [], replaced: [] }, crossings([]));
const decoders = views.slice(0, CHECKED_CLIENTS).map((_, client) => join(client));

let milliseconds = 0, bytes = 0, verified = true;
for (let tick = -WARMUP_TICKS; tick < ticks; tick++) {
  const events = simulate();
  const crossed = crossings(events.replaced);
  const cpuStart = process.cpuUsage(), start = performance.now();
  const patches = replicate(events, crossed);
  const wall = performance.now() - start, { user, system } = process.cpuUsage(cpuStart);
  decoders.forEach((decoder, client) => decoder.decode(patches[client]));
  if (tick < 0) continue;
  verified &&= decoders.every(matches);
  milliseconds += Math.min(wall, (user + system) / 1000);
  bytes += patches.reduce((sum, patch) => sum + patch.length, 0);
}

console.log(JSON.stringify({
  peer: "@colyseus/schema", node: process.version,
  n, clients, ticks, encoding: encodingName,
  ms_per_tick: milliseconds / ticks,
  bytes_per_client_tick: bytes / ticks / clients,
  verified,
}));
process.exitCode = verified ? 0 : 1;
