// Turns a JavaScript value into a game's protobuf message, and names whatever does not fit.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { toUtf8 } from "./bytes.js";
import { TickwireError } from "../error.js";
import { quantized, wireTypeOf } from "./numbers.js";
import type { Field, Message, Type } from "../schema.js";
import { keepsWrapper } from "./value_reader.js";

const integerBits: Partial<Record<Field["kind"], number>> = {
  int8: 8,
  uint8: 8,
  int16: 16,
  uint16: 16,
  int32: 32,
  uint32: 32,
  entity: 53,
};

/** A field that `value` leaves out is zero or empty. */
export function writeValue(type: Type, value: unknown): Uint8Array {
  return messageBytes(type.message, value, type.name, true);
}

function refuse(path: string, expected: string): never {
  throw new TickwireError(`${path} must be ${expected}`);
}

function messageBytes(message: Message, value: unknown, path: string, nullIsTaken: boolean) {
  const writer = new BinaryWriter();
  if (message.form === "wrapper" && !keepsWrapper(message, nullIsTaken)) {
    for (const field of message.fields) writeField(writer, field, value, path);
    return writer.finish();
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    refuse(path, "an object");
  const given = new Map<string, unknown>(Object.entries(value));
  const names = message.fields.map((field) => field.name);
  for (const name of given.keys()) {
    if (!names.includes(name)) {
      throw new TickwireError(`${path} has no field "${name}" (known: ${names.join(", ")})`);
    }
  }
  if (message.form === "variant" && given.size !== 1) refuse(path, `one of ${names.join(", ")}`);
  for (const field of message.fields) {
    writeField(writer, field, given.get(field.name), `${path}.${field.name}`);
  }
  return writer.finish();
}

function writeField(writer: BinaryWriter, field: Field, value: unknown, path: string): void {
  if (value === undefined || (value === null && field.shape === "optional")) return;
  if (field.shape === "single" || field.shape === "optional") {
    writeItem(writer, field, value, path);
    return;
  }
  const items = field.shape === "map" ? entriesOf(value, path) : value;
  if (!Array.isArray(items)) refuse(path, "an array");
  if (field.shape === "array" && items.length !== field.length) {
    refuse(path, `an array of ${field.length} items`);
  }
  if (field.message || field.kind === "string") {
    for (const [i, item] of items.entries()) writeItem(writer, field, item, `${path}[${i}]`);
  } else if (items.length > 0) {
    writer.tag(field.number, WireType.LengthDelimited).fork();
    for (const [i, item] of items.entries()) writeNumber(writer, field, item, `${path}[${i}]`);
    writer.join();
  }
}

function entriesOf(map: unknown, path: string): { key: unknown; value: unknown }[] {
  if (typeof map !== "object" || map === null || Array.isArray(map)) refuse(path, "a Map");
  const entries: [unknown, unknown][] = map instanceof Map ? [...map] : Object.entries(map);
  return entries.map(([key, value]) => ({ key, value }));
}

function writeItem(writer: BinaryWriter, field: Field, value: unknown, path: string): void {
  if (field.message) {
    const bytes = messageBytes(field.message, value, path, field.shape === "optional");
    writer.tag(field.number, WireType.LengthDelimited).bytes(bytes);
  } else if (field.kind === "string") {
    if (typeof value !== "string") refuse(path, "a string");
    writer.tag(field.number, WireType.LengthDelimited).bytes(toUtf8(value));
  } else {
    writeNumber(writer.tag(field.number, wireTypeOf(field)), field, value, path);
  }
}

function writeNumber(writer: BinaryWriter, field: Field, value: unknown, path: string): void {
  const { kind } = field;
  if (kind === "bool") {
    if (typeof value !== "boolean") refuse(path, "true or false");
    writer.bool(value);
  } else if (kind === "float" || kind === "double") {
    if (typeof value !== "number") refuse(path, "a number");
    const rounded = kind === "float" ? Math.fround(value) : value;
    if (field.precision !== 0) writer.sint64(quantized(rounded, field.precision));
    else if (kind === "float") writer.float(rounded);
    else writer.double(rounded);
  } else if (kind === "enum" && typeof value === "string") {
    const named = [...field.enumerators].find(([, name]) => name === value);
    if (!named) refuse(path, `one of ${[...field.enumerators.values()].sort().join(", ")}`);
    writer.int64(named[0]);
  } else {
    const signed = kind === "enum" || kind.startsWith("int");
    const integer = integerOf(value, signed, integerBits[kind] ?? 64, path);
    if (kind === "enum") writer.int64(integer);
    else if (signed) writer.sint64(integer);
    else writer.uint64(integer);
  }
}

function integerOf(value: unknown, signed: boolean, bits: number, path: string): bigint {
  const low = signed ? -(2n ** BigInt(bits - 1)) : 0n;
  const high = low + 2n ** BigInt(bits) - 1n;
  const integer = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof integer !== "bigint" || integer < low || integer > high) {
    refuse(
      path,
      `a whole number from ${low} to ${high}${bits > 53 ? " (past 2^53, a bigint)" : ""}`,
    );
  }
  return integer;
}
