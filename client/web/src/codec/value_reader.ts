// Turns a game's protobuf messages into JavaScript values.
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { fromUtf8, noBytes } from "./bytes.js";
import { TickwireError } from "../error.js";
import { highHalf, laneValue, lowHalf, readLane } from "./numbers.js";
import type { Field, Message, Type, Value } from "../schema.js";
import { deepestValue } from "./schema_reader.js";

/** The value of a whole message of `type`. */
export function readValue(type: Type, bytes: Uint8Array): Value {
  return assemble(type.message, readFields(type.message, bytes, 0), true);
}

/** The value of a component, from its lanes (low and high halves in turn) and its rest. */
export function componentValue(type: Type, lanes: Int32Array, rest: Uint8Array): Value {
  const { message, firstLanes } = type;
  const values =
    firstLanes.size < message.fields.length ? readFields(message, rest, 0) : ([] as Value[]);
  let at = 0;
  const nextItem = (field: Field): Value => {
    if (field.message) return assemble(field.message, field.message.fields.map(nextField), false);
    at += 2;
    return laneValue(field, lanes[at - 2]!, lanes[at - 1]!);
  };
  const nextField = (field: Field): Value =>
    field.shape === "array"
      ? Object.freeze(Array.from({ length: field.length }, () => nextItem(field)))
      : nextItem(field);
  for (const field of firstLanes.keys()) values[field.number - 1] = nextField(field);
  return assemble(message, values, true);
}

/** Calls `read` once for a lone number, or for each of a packed run. */
export function eachNumber(reader: BinaryReader, wireType: WireType, read: () => void): void {
  if (wireType !== WireType.LengthDelimited) {
    read();
    return;
  }
  const end = reader.uint32() + reader.pos;
  while (reader.pos < end) read();
}

/** Whether a wrapper stays an object, so that its null differs from that of what holds it. */
export function keepsWrapper(message: Message, nullIsTaken: boolean): boolean {
  return nullIsTaken && message.fields[0]?.shape === "optional";
}

function readFields(message: Message, bytes: Uint8Array, depth: number): Value[] {
  if (depth > 2 * deepestValue) throw new TickwireError(`${message.name} is nested too deeply`);
  const items = message.fields.map((): Value[] => []);
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const field = message.fields[number - 1];
    const found = items[number - 1];
    if (!field || !found) {
      reader.skip(wireType, number);
    } else if (field.message || field.kind === "string") {
      found.push(readDelimited(field, reader.bytes(), depth));
    } else {
      eachNumber(reader, wireType, () => {
        const lane = readLane(field, reader);
        found.push(laneValue(field, lowHalf(lane), highHalf(lane)));
      });
    }
  }
  return message.fields.map((field, index) => {
    const found = items[index]!;
    switch (field.shape) {
      case "array":
      case "list":
        return Object.freeze(found);
      case "map":
        return new Map(found as [Value, Value][]);
      case "optional":
      case "single":
        if (found.length > 0) return found.at(-1) ?? null;
        if (field.shape === "optional") return null;
        return field.message || field.kind === "string"
          ? readDelimited(field, noBytes, depth)
          : laneValue(field, 0, 0);
    }
  });
}

function readDelimited(field: Field, bytes: Uint8Array, depth: number): Value {
  if (!field.message) return fromUtf8(bytes);
  const values = readFields(field.message, bytes, depth + 1);
  return assemble(field.message, values, field.shape === "optional");
}

function assemble(message: Message, values: Value[], nullIsTaken: boolean): Value {
  if (message.form === "entry") return values;
  if (message.form === "wrapper" && !keepsWrapper(message, nullIsTaken)) return values[0] ?? null;
  const object: Record<string, Value> = {};
  for (const field of message.fields) {
    const value = values[field.number - 1] ?? null;
    if (message.form !== "variant" || value !== null) object[field.name] = value;
  }
  return Object.freeze(object);
}
