// Turns a game's protobuf messages into JavaScript values.
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { fromUtf8, noBytes } from "./bytes.js";
import { TickwireError } from "../error.js";
import { isNumeric, isRepeated } from "./message_items.js";
import { highHalf, laneValue, lowHalf, readLane } from "./numbers.js";
import type { Field, Message, Type, Value } from "../schema.js";
import { deepestValue } from "./schema_reader.js";

/** The value of a whole message of `type`. */
export function readValue(type: Type, bytes: Uint8Array): Value {
  return assemble(type.message, readFields(type.message, [bytes], 0), true);
}

/** The value of a component, from its lanes (low and high halves in turn) and its rest. */
export function componentValue(type: Type, lanes: Int32Array, rest: Uint8Array): Value {
  const { message, firstLanes } = type;
  const values =
    firstLanes.size < message.fields.length ? readFields(message, [rest], 0) : ([] as Value[]);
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

/** `pieces` are the occurrences of one message, which protobuf merges. */
function readFields(message: Message, pieces: Uint8Array[], depth: number): Value[] {
  if (depth > 2 * deepestValue) throw new TickwireError(`${message.name} is nested too deeply`);
  const numbers = message.fields.map((): Value[] => []);
  const delimited = message.fields.map((): Uint8Array[] => []);
  let last = 0;
  for (const piece of pieces) {
    const reader = new BinaryReader(piece);
    while (reader.pos < reader.len) {
      const [number, wireType] = reader.tag();
      const field = message.fields[number - 1];
      if (!field) {
        reader.skip(wireType, number);
        continue;
      }
      // Each alternative of a variant clears the one before it.
      if (message.form === "variant" && last !== number - 1) {
        [numbers[last], delimited[last], last] = [[], [], number - 1];
      }
      if (!isNumeric(field)) {
        delimited[number - 1]!.push(reader.bytes());
        continue;
      }
      eachNumber(reader, wireType, () => {
        const lane = readLane(field, reader);
        numbers[number - 1]!.push(laneValue(field, lowHalf(lane), highHalf(lane)));
      });
    }
  }
  return message.fields.map((field, i) => fieldValue(field, numbers[i]!, delimited[i]!, depth));
}

function fieldValue(field: Field, numbers: Value[], delimited: Uint8Array[], depth: number): Value {
  if (isRepeated(field)) {
    const items = isNumeric(field)
      ? numbers
      : delimited.map((bytes) => readDelimited(field, [bytes], depth));
    return field.shape === "map" ? new Map(items as [Value, Value][]) : Object.freeze(items);
  }
  if (field.shape === "optional" && numbers.length + delimited.length === 0) return null;
  if (isNumeric(field)) return numbers.at(-1) ?? laneValue(field, 0, 0);
  return readDelimited(field, delimited, depth);
}

function readDelimited(field: Field, pieces: Uint8Array[], depth: number): Value {
  if (!field.message) return fromUtf8(pieces.at(-1) ?? noBytes);
  const values = readFields(field.message, pieces, depth + 1);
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
