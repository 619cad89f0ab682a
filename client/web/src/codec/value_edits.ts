// Applies the compact format's edits to a value. docs/reference/protocol.md has the grammar.
import type { BitReader } from "./bit_reader.js";
import { joinBytes, noBytes } from "./bytes.js";
import { TickwireError } from "../error.js";
import {
  fieldsOf,
  isNumeric,
  isRepeated,
  itemLaneCount,
  ItemReader,
  ItemWriter,
  lanesOf,
} from "./message_items.js";
import { readCount, readSeries, readSigned, wrapped } from "./packed_numbers.js";
import type { Field, Type } from "../schema.js";
import { deepestValue } from "./schema_reader.js";

const editKinds = ["change", "insert", "erase"] as const;
const itemBlock = 1024;
const mostItems = 2 ** 27;

interface Edit {
  readonly keep: number;
  readonly kind: (typeof editKinds)[number];
  readonly count: number;
}

/** `before` is a component's rest, or if `whole` the value of a link. So is the result. */
export function editValue(
  bits: BitReader,
  type: Type,
  whole: boolean,
  before: Uint8Array,
): Uint8Array {
  if (bits.flag()) return bits.text(readCount(bits));
  const rest = type.message.fields.filter((field) => !type.firstLanes.has(field));
  return editFields(bits, whole ? [...type.firstLanes.keys(), ...rest] : rest, before, 0);
}

function editFields(bits: BitReader, fields: readonly Field[], before: Uint8Array, depth: number) {
  if (depth >= deepestValue) throw new TickwireError("a value is nested too deeply");
  const old = fieldsOf(before);
  return joinBytes(
    fields.map((field) => {
      const bytes = old.get(field.number) ?? noBytes;
      return bits.flag() ? editField(bits, field, bytes, depth) : bytes;
    }),
  );
}

function editField(bits: BitReader, field: Field, before: Uint8Array, depth: number): Uint8Array {
  const writer = new ItemWriter(field);
  if (isRepeated(field)) {
    editList(bits, field, before, writer, depth);
  } else if (field.shape === "single" || bits.flag()) {
    editItem(bits, field, new ItemReader(field, before).next(), writer, depth);
  }
  return writer.finish();
}

function editItem(
  bits: BitReader,
  field: Field,
  before: Uint8Array | undefined,
  writer: ItemWriter,
  depth: number,
): void {
  if (isNumeric(field)) {
    writer.number(wrapped(lanesOf(field, before)[0]! + readSigned(bits)));
  } else if (field.message) {
    writer.bytes(editFields(bits, field.message.fields, before ?? noBytes, depth + 1));
  } else {
    writer.bytes(editText(bits, field, before ?? noBytes));
  }
}

/** Also returns what of the old list they apply to: all of it or nothing, and what they write. */
function readEdits(bits: BitReader, before: Uint8Array) {
  const replaces = before.length === 0 || bits.flag();
  const edits: Edit[] = replaces ? [{ keep: 0, kind: "insert", count: readCount(bits) }] : [];
  for (let left = replaces ? 0 : bits.code(0) + 1; left > 0; left--) {
    const keep = readCount(bits);
    const kind = editKinds[bits.code(0)];
    if (!kind) throw new TickwireError("a delta has an edit that is not valid");
    edits.push({ keep, kind, count: bits.code(0) + 1 });
  }
  const written = edits.reduce((sum, { kind, count }) => sum + (kind === "erase" ? 0 : count), 0);
  if (written > mostItems) throw new TickwireError("a value has too many items");
  return { edits, written, old: replaces ? noBytes : before };
}

function pastTheEnd(field: Field, size: number): TickwireError {
  return new TickwireError(
    `field "${field.name}": a delta names an item past the end of its ${size} items`,
  );
}

function editText(bits: BitReader, field: Field, before: Uint8Array): Uint8Array {
  const { edits, old } = readEdits(bits, before);
  const pieces = [];
  let at = 0;
  for (const { keep, kind, count } of edits) {
    pieces.push(old.subarray(at, at + keep));
    at += keep + (kind === "insert" ? 0 : count);
    if (at > old.length) throw pastTheEnd(field, old.length);
    if (kind !== "erase") pieces.push(bits.text(count));
  }
  return joinBytes([...pieces, old.subarray(at)]);
}

function editList(
  bits: BitReader,
  field: Field,
  before: Uint8Array,
  writer: ItemWriter,
  depth: number,
): void {
  const { edits, written, old } = readEdits(bits, before);
  const items = new ItemReader(field, old);
  let taken = 0;
  const take = () => {
    const item = items.next();
    if (!item) throw pastTheEnd(field, taken);
    taken++;
    return item;
  };
  const laneCount = itemLaneCount(field);
  const nextLanes = flatItemReader(bits, laneCount, written);
  // Those of the last item in the new list, which predict one that is inserted.
  let lanes = new Array<bigint>(laneCount).fill(0n);
  for (const { keep, kind, count } of edits) {
    const start = items.position;
    let item;
    for (let i = 0; i < keep; i++) item = take();
    writer.copy(items.between(start, items.position));
    if (item && laneCount > 0) lanes = lanesOf(field, item);
    for (let i = 0; i < count; i++) {
      item = kind === "insert" ? undefined : take();
      if (kind === "erase") continue;
      if (laneCount === 0) {
        editItem(bits, field, item, writer, depth);
      } else {
        lanes = nextLanes(item ? lanesOf(field, item) : lanes);
        writer.lanes(lanes.values());
      }
    }
  }
  writer.copy(items.between(items.position));
}

/** Returns a function that turns the lanes of its prediction into those of the next item. */
function flatItemReader(bits: BitReader, laneCount: number, count: number) {
  let block: ReturnType<typeof readSeries>[] = [];
  let done = 0;
  return (prediction: readonly bigint[]): bigint[] => {
    const row = done % itemBlock;
    const rows = Math.min(count - done++, itemBlock);
    if (row === 0) block = Array.from({ length: laneCount }, () => readSeries(bits, rows));
    return block.map(({ relative, numbers }, lane) =>
      relative ? wrapped(prediction[lane]! + numbers[row]!) : numbers[row]!,
    );
  };
}
