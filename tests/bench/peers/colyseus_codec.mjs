// The "swarm" workload through @colyseus/schema's Encoder and Decoder, with no network.
//
//   node colyseus_codec.mjs N all|steer|jitter|sparse TICKS [encoding] [map|array]
//
// Prints one JSON line. Times are process CPU time, so they include V8's GC and JIT threads.
// Exits 1 if the decoded state differs from the simulation.
import { deflateRawSync } from "node:zlib";
import { Decoder, Encoder, schema, t } from "@colyseus/schema";
import { ENCODINGS } from "./colyseus_encodings.mjs";
import { MOTIONS, WARMUP_TICKS, makeSwarm } from "./swarm.mjs";

const [nArg, variantName, ticksArg, encodingName = "float32", container = "map"] = process.argv.slice(2);
const n = Number(nArg), ticks = Number(ticksArg);
const variant = MOTIONS[variantName], encoding = ENCODINGS[encodingName];
if (![n, ticks].every((v) => Number.isInteger(v) && v > 0) || !variant || !encoding ||
    !["map", "array"].includes(container)) {
  console.error("usage: node colyseus_codec.mjs N all|steer|jitter|sparse TICKS " +
    `[${Object.keys(ENCODINGS).join("|")}] [map|array]`);
  process.exit(2);
}

const { x, y, hp, moving, simulate } = makeSwarm(n, variant);

// The replicated state.
const Entity = schema({ ...encoding.fields(), hp: t.uint8() }, "Entity");
const State = schema({ entities: t[container](Entity) }, "State");
Encoder.BUFFER_SIZE = 64 * n + 16384; // never overflows, so nothing is encoded twice
const state = new State();
const encoder = new Encoder(state);
const entities = new Array(n), keys = new Array(n);
let nextId = 0;

function create(i) {
  const e = entities[i] = new Entity();
  encoding.write(e, x[i], y[i]);
  e.hp = hp[i];
  if (container === "array") { state.entities[i] = e; return; } // replaces in place: no splice
  if (keys[i] !== undefined) state.entities.delete(keys[i]);
  state.entities.set(keys[i] = (nextId++).toString(36), e);
}

function mutate({ hpChanged, replaced }) {
  for (const i of replaced) create(i);
  for (let i = 0; i < moving; i++) encoding.write(entities[i], x[i], y[i]);
  for (const i of hpChanged) entities[i].hp = hp[i];
}

function cpuUs() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

for (let i = 0; i < n; i++) create(i);
encoder.discardChanges();
const fullState = encoder.encodeAll().slice();

// Server pass: every patch is kept, so the client pass can be timed on its own.
const patches = [];
let simulateUs = 0, mutateUs = 0, encodeUs = 0;
for (let tick = -WARMUP_TICKS; tick < ticks; tick++) {
  const t0 = cpuUs();
  const events = simulate();
  const t1 = cpuUs();
  mutate(events);
  const t2 = cpuUs();
  const patch = encoder.encode();
  encoder.discardChanges();
  const t3 = cpuUs();
  patches.push(patch.slice());
  if (tick >= 0) { simulateUs += t1 - t0; mutateUs += t2 - t1; encodeUs += t3 - t2; }
}

// Client pass, with no change callbacks registered.
const mirror = new State();
const decoder = new Decoder(mirror);
decoder.decode(fullState);
for (const patch of patches.splice(0, WARMUP_TICKS)) decoder.decode(patch);
const decodeStart = cpuUs();
for (const patch of patches) decoder.decode(patch);
const decodeUs = cpuUs() - decodeStart;

let maxError = 0;
let verified = (container === "map" ? mirror.entities.size : mirror.entities.length) === n;
for (let i = 0; verified && i < n; i++) {
  const e = container === "map" ? mirror.entities.get(keys[i]) : mirror.entities[i];
  if (e?.hp !== hp[i]) { verified = false; break; }
  const [ex, ey] = encoding.read(e);
  maxError = Math.max(maxError, Math.abs(ex - x[i]), Math.abs(ey - y[i]));
  verified = maxError <= encoding.tolerance;
}

// Each message is deflated alone (no context takeover); about 30 patches are sampled.
const deflated = (bytes) => deflateRawSync(bytes, { level: 1 }).length;
const mean = (list, f) => list.reduce((sum, item) => sum + f(item), 0) / list.length;
const sample = patches.filter((_, i) => i % Math.ceil(ticks / 30) === 0);
const bytesPerTick = mean(patches, (patch) => patch.length);
const round = (value, digits = 1) => Number(value.toFixed(digits));

console.log(JSON.stringify({
  peer: "@colyseus/schema", node: process.version,
  n, variant: variantName, ticks, encoding: encodingName, container,
  bytes_per_tick: round(bytesPerTick),
  bytes_per_entity_tick: round(bytesPerTick / n, 3),
  deflate1_bytes_per_tick: round(mean(sample, deflated)),
  full_state_bytes: fullState.length,
  deflate1_full_state_bytes: deflated(fullState),
  simulate_us_per_tick: round(simulateUs / ticks),
  mutate_us_per_tick: round(mutateUs / ticks),
  encode_us_per_tick: round(encodeUs / ticks),
  mutate_encode_us_per_tick: round((mutateUs + encodeUs) / ticks),
  decode_us_per_tick: round(decodeUs / ticks),
  max_position_error: round(maxError, 5),
  verified,
}));
process.exitCode = verified ? 0 : 1;
