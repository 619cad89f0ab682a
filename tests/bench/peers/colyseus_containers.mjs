// One edit of a large container through @colyseus/schema's Encoder and Decoder, with no network.
//
//   node colyseus_containers.mjs
//
// Prints one JSON line with the size of each patch. Exits 1 if the decoded state is wrong.
import { Decoder, Encoder, schema, t } from "@colyseus/schema";

const Point = schema({ x: t.float32(), y: t.float32() }, "Point");
const State = schema({ tiles: t.array("uint8"), path: t.array(Point) }, "State");
Encoder.BUFFER_SIZE = 1 << 20;

const state = new State();
const encoder = new Encoder(state);
for (let i = 0; i < 65536; i++) state.tiles.push(i % 5);
for (let i = 0; i < 100; i++) state.path.push(Object.assign(new Point(), { x: i, y: -i }));
encoder.discardChanges();
const mirror = new State();
const decoder = new Decoder(mirror);
decoder.decode(encoder.encodeAll().slice());

function bytesOf(edit) {
  edit();
  const patch = encoder.encode().slice();
  encoder.discardChanges();
  decoder.decode(patch);
  return patch.length;
}

const tile = bytesOf(() => { state.tiles[40000] = 200; });
const pop = bytesOf(() => { state.path.pop(); });
const verified = mirror.tiles[40000] === 200 && mirror.path.length === 99;
console.log(JSON.stringify({ tile_bytes: tile, pop_bytes: pop, verified }));
process.exitCode = verified ? 0 : 1;
