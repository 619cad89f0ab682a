// The parts in compact instructions: their names, their rows and their values.
import type { BitReader } from "./bit_reader.js";
import { noBytes } from "./bytes.js";
import { TickwireError } from "../error.js";
import { Key as WireKey } from "../generated/tickwire/v1/key.js";
import { Part as WirePart } from "../generated/tickwire/v1/tick.js";
import { laneAt, setLane } from "./numbers.js";
import { readCount, readNumbers, readRunningSeries } from "./packed_numbers.js";
import { Part, type PartName, type PartNames } from "../state/part.js";
import { editValue } from "./value_edits.js";

const mostPlaces = 1024;

/** Slots, or positions among the entities that enter. */
export function readPlaces(bits: BitReader): number[] {
  const count = bits.code(0) + 1;
  if (count > mostPlaces) throw new TickwireError("a compact instruction lists too many slots");
  let last = -1;
  return readNumbers(bits, count).map((gap) => {
    last += 1 + Number(gap);
    if (last < 0) throw new TickwireError("a compact instruction names a slot below 0");
    return last;
  });
}

export function readIds(bits: BitReader, count: number): number[] {
  const indices = readRunningSeries(bits, count);
  return readNumbers(bits, count).map((generation, i) => {
    const id = indices[i]! + (generation << 32n);
    if (id <= 0n || id >= 2n ** 53n) throw new TickwireError(`${id} is not an entity's id`);
    return Number(id);
  });
}

export function readKey(bits: BitReader): WireKey {
  return WireKey.decode(bits.text(readCount(bits)));
}

/** Reads a name, then its `places`, then any targets. Returns the part that each place means. */
export function readRows(bits: BitReader, names: PartNames, readPlaces: () => number[]) {
  const number = bits.code(1);
  const qualified = bits.flag();
  const hasTargets = qualified && bits.flag();
  const key = qualified && bits.flag() ? readKey(bits) : undefined;
  const wire = WirePart.create({ type: number > 0 ? number - 1 : undefined, key });
  const name = names.of(wire);
  const places = readPlaces();
  const targets = hasTargets ? readIds(bits, places.length) : [];
  return places.map((place, i) => ({
    place,
    name: hasTargets ? names.of({ ...wire, target: BigInt(targets[i]!) }) : name,
  }));
}

/** A part with nothing in it yet. */
export function emptyPart(name: PartName, entityId: number, parity: number): Part {
  const numbers = new Int32Array(4 * (name.tableType?.lanes.length ?? 0));
  return new Part(name, entityId, parity, numbers, noBytes);
}

/** Returns new parts in place of `parts`, which have one type and key. They are empty if `isNew`. */
export function readValues(bits: BitReader, parts: readonly Part[], isNew: boolean): Part[] {
  const { type, tableType } = parts[0]!.name;
  const hasBytes = !tableType || tableType.firstLanes.size < tableType.message.fields.length;
  const results = parts.map(({ name, entityId, parity, numbers, bytes }) => {
    if (type && hasBytes) bytes = editValue(bits, type, !tableType, bytes);
    return new Part(name, entityId, parity, isNew ? numbers : numbers.slice(), bytes);
  });
  if (tableType?.lanes.length) readLanes(bits, results, tableType.lanes.length, isNew);
  return results;
}

function readLanes(bits: BitReader, rows: readonly Part[], lanes: number, isNew: boolean): void {
  const glides = !isNew && bits.flag();
  for (let lane = 0; lane < lanes; lane++) {
    (isNew ? readRunningSeries : readNumbers)(bits, rows.length).forEach((number, row) => {
      const { numbers } = rows[row]!;
      const change = glides ? number + laneAt(numbers, lanes + lane) : number;
      setLane(numbers, lane, isNew ? change : laneAt(numbers, lane) + change);
      if (!isNew) setLane(numbers, lanes + lane, glides ? change : 0n);
    });
  }
  if (glides || !bits.flag()) return;
  for (let lane = lanes; lane < 2 * lanes; lane++) {
    readNumbers(bits, rows.length).forEach((step, row) => {
      setLane(rows[row]!.numbers, lane, step);
    });
  }
}
