// The ways to hold a position in @colyseus/schema. `tolerance` is the largest error that each allows.
import { t } from "@colyseus/schema";
import { WORLD } from "./swarm.mjs";

const plain = (field, tolerance = 0.0051) => ({
  fields: () => ({ x: field(), y: field() }),
  write(e, x, y) { e.x = x; e.y = y; },
  read: (e) => [e.x, e.y],
  tolerance,
});

export const ENCODINGS = {
  float32: plain(t.float32),
  quantized32: plain(() => t.quantized({ min: 0, max: WORLD, bits: 32 })),
  // Steps of 0.0625: misses the workload's 0.01. For reference only.
  quantized16: plain(() => t.quantized({ min: 0, max: WORLD, bits: 16 }), 0.032),
  // Hundredths in a uint32: as large as float32, but deflates better.
  fixed32: {
    ...plain(t.uint32),
    write(e, x, y) { e.x = Math.round(x * 100); e.y = Math.round(y * 100); },
    read: (e) => [e.x / 100, e.y / 100],
  },
  // Hundredths packed by hand: the low 16 bits of both axes share one field, and the
  // rarely changing high bits share another. The client no longer sees `x` and `y`.
  packed: {
    ...plain(t.uint32),
    fields: () => ({ low: t.uint32(), high: t.uint8() }),
    write(e, x, y) {
      const qx = Math.round(x * 100), qy = Math.round(y * 100);
      e.low = ((qx << 16) | (qy & 0xffff)) >>> 0;
      e.high = ((qx >> 16) << 4) | (qy >> 16);
    },
    read: (e) => [
      (((e.high >> 4) << 16) | (e.low >>> 16)) / 100,
      (((e.high & 15) << 16) | (e.low & 0xffff)) / 100,
    ],
  },
};
