// A canonical message as the items of its fields, and those items as lanes.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { joinBytes, noBytes } from "./bytes.js";
import { readLane, wireTypeOf, writeLane } from "./numbers.js";
import type { Field } from "../schema.js";
import { deepestValue, itemCount } from "./schema_reader.js";

const mostItemLanes = 32;
const itemLaneCounts = new WeakMap<Field, number>();

export function isNumeric(field: Field): boolean {
  return !field.message && field.kind !== "string";
}

export function isRepeated({ shape }: Field): boolean {
  return shape !== "single" && shape !== "optional";
}

/** The lanes of one item, or 0 if items of this field are not packed as lanes. */
export function itemLaneCount(field: Field, depth = 0): number {
  let count = itemLaneCounts.get(field);
  if (count !== undefined || depth > deepestValue) return count ?? 0;
  const parts = (field.message?.fields ?? []).map((inner) =>
    inner.shape === "single" || inner.shape === "array"
      ? itemCount(inner) * itemLaneCount(inner, depth + 1)
      : 0,
  );
  count = isNumeric(field) ? 1 : parts.reduce((sum, part) => sum + part, 0);
  if (parts.includes(0) || count > mostItemLanes) count = 0;
  itemLaneCounts.set(field, count);
  return count;
}

/** The bytes of each field of a message, with their tags, by its number. */
export function fieldsOf(bytes: Uint8Array): Map<number, Uint8Array> {
  const fields = new Map<number, Uint8Array>();
  const reader = new BinaryReader(bytes);
  for (let start = 0, last = 0; reader.pos < reader.len;) {
    const before = reader.pos;
    const [number, wireType] = reader.tag();
    reader.skip(wireType, number);
    if (number !== last) [start, last] = [before, number];
    fields.set(number, bytes.subarray(start, reader.pos));
  }
  return fields;
}

/** Reads the items of one field. An item is the bytes of a number, a string or a message. */
export class ItemReader {
  readonly #body: Uint8Array;
  readonly #reader: BinaryReader;

  /** `bytes` are from `fieldsOf`. */
  constructor(
    private readonly field: Field,
    bytes = noBytes,
  ) {
    const reader = new BinaryReader(bytes);
    if (isNumeric(field) && bytes.length > 0) {
      const packed = reader.tag()[1] === WireType.LengthDelimited;
      bytes = packed ? reader.bytes() : bytes.subarray(reader.pos);
    }
    this.#body = bytes;
    this.#reader = new BinaryReader(bytes);
  }

  get position(): number {
    return this.#reader.pos;
  }

  next(): Uint8Array | undefined {
    const reader = this.#reader;
    if (reader.pos >= reader.len) return undefined;
    if (isNumeric(this.field)) return reader.skip(wireTypeOf(this.field));
    reader.tag();
    return reader.bytes();
  }

  /** The items between two positions, as `ItemWriter.copy` takes them. */
  between(start: number, end?: number): Uint8Array {
    return this.#body.subarray(start, end);
  }
}

/** Writes the items of one field in canonical form. */
export class ItemWriter {
  readonly #writer = new BinaryWriter();

  constructor(private readonly field: Field) {}

  copy(items: Uint8Array): void {
    this.#writer.raw(items);
  }

  number(lane: bigint): void {
    const { field } = this;
    if (lane === 0n && field.shape === "single") return;
    if (!isRepeated(field)) this.#writer.tag(field.number, wireTypeOf(field));
    writeLane(field, lane, this.#writer);
  }

  /** A string or a message. */
  bytes(item: Uint8Array): void {
    if (item.length === 0 && this.field.shape === "single") return;
    this.#writer.tag(this.field.number, WireType.LengthDelimited).bytes(item);
  }

  /** An item that is flat. It takes its lanes from the start of `lanes`. */
  lanes(lanes: Iterator<bigint, undefined>): void {
    if (!this.field.message) {
      this.number(lanes.next().value ?? 0n);
      return;
    }
    const fields = this.field.message.fields.map((inner) => {
      const writer = new ItemWriter(inner);
      for (let i = 0; i < itemCount(inner); i++) writer.lanes(lanes);
      return writer.finish();
    });
    this.bytes(joinBytes(fields));
  }

  finish(): Uint8Array {
    const { field } = this;
    const body = this.#writer.finish();
    if (body.length === 0 || !isNumeric(field) || !isRepeated(field)) return body;
    return this.#writer.tag(field.number, WireType.LengthDelimited).bytes(body).finish();
  }
}

/** Of an item that is flat. One that is missing is all zeros. */
export function lanesOf(field: Field, item: Uint8Array | undefined): bigint[] {
  if (!field.message) return [item ? readLane(field, new BinaryReader(item)) : 0n];
  const fields = fieldsOf(item ?? noBytes);
  return field.message.fields.flatMap((inner) => {
    const items = new ItemReader(inner, fields.get(inner.number));
    return Array.from({ length: itemCount(inner) }, () => lanesOf(inner, items.next())).flat();
  });
}
