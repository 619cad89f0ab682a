// A field's number in its three forms: protobuf, a 64-bit lane, and a JavaScript value.
import { WireType, type BinaryReader, type BinaryWriter } from "@bufbuild/protobuf/wire";
import { narrowed } from "../key.js";
import type { Field } from "../schema.js";

const scratch = new DataView(new ArrayBuffer(8));
const firstEscape = 2n ** 53n;

/** Reads one number of `field` as its lane. */
export function readLane(field: Field, reader: BinaryReader): bigint {
  if (field.precision !== 0) return BigInt(reader.sint64());
  switch (field.kind) {
    case "int8":
    case "int16":
    case "int32":
    case "int64":
      return BigInt(reader.sint64());
    case "float": {
      const bits = reader.sfixed32();
      return BigInt(bits < 0 ? bits ^ 0x7fffffff : bits);
    }
    case "double": {
      const bits = BigInt(reader.sfixed64());
      return bits < 0n ? bits ^ 0x7fffffffffffffffn : bits;
    }
    default:
      return BigInt(reader.int64());
  }
}

/** The inverse. */
export function writeLane(field: Field, lane: bigint, writer: BinaryWriter): void {
  if (field.precision !== 0 || field.kind.startsWith("int")) {
    writer.sint64(lane);
  } else if (field.kind === "float") {
    const bits = lowHalf(lane);
    writer.sfixed32(bits < 0 ? bits ^ 0x7fffffff : bits);
  } else if (field.kind === "double") {
    writer.sfixed64(lane < 0n ? lane ^ 0x7fffffffffffffffn : lane);
  } else {
    writer.int64(lane);
  }
}

/** Of one number of `field`. */
export function wireTypeOf({ kind, precision }: Field): WireType {
  if (precision === 0 && kind === "float") return WireType.Bit32;
  return precision === 0 && kind === "double" ? WireType.Bit64 : WireType.Varint;
}

/** `halves` has the low and the high half of each lane in turn. */
export function laneAt(halves: Int32Array, index: number): bigint {
  return joined(halves[2 * index]!, halves[2 * index + 1]!);
}

export function setLane(halves: Int32Array, index: number, lane: bigint): void {
  halves[2 * index] = lowHalf(lane);
  halves[2 * index + 1] = lowHalf(lane >> 32n);
}

export function lowHalf(lane: bigint): number {
  return Number(BigInt.asIntN(32, lane));
}

export function highHalf(lane: bigint): number {
  return Number(lane >> 32n);
}

function joined(low: number, high: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

/** The lane with these halves as a number, rounded if it is a 64-bit integer. */
export function laneNumber(field: Field, low: number, high: number): number {
  if (field.precision !== 0) {
    const steps = high * 2 ** 32 + (low >>> 0);
    const value = Math.abs(steps) < 2 ** 53 ? steps * field.precision : escaped(joined(low, high));
    return field.kind === "float" ? Math.fround(value) : value;
  }
  switch (field.kind) {
    case "float":
      scratch.setInt32(0, low < 0 ? low ^ 0x7fffffff : low);
      return scratch.getFloat32(0);
    case "double":
      scratch.setInt32(0, high < 0 ? high ^ 0x7fffffff : high);
      scratch.setInt32(4, high < 0 ? ~low : low);
      return scratch.getFloat64(0);
    default:
      return (field.kind === "uint64" ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
  }
}

export function laneValue(field: Field, low: number, high: number) {
  switch (field.kind) {
    case "bool":
      return low !== 0 || high !== 0;
    case "int64":
      return joined(low, high);
    case "uint64":
      return BigInt.asUintN(64, joined(low, high));
    case "enum": {
      const number = joined(low, high);
      return field.enumerators.get(number) ?? narrowed(number);
    }
    default:
      return laneNumber(field, low, high);
  }
}

function escaped(steps: bigint): number {
  scratch.setBigUint64(0, steps < 0n ? -steps : steps);
  return steps < 0n ? -scratch.getFloat64(0) : scratch.getFloat64(0);
}

/** The q that a field with this precision sends for `value`. */
export function quantized(value: number, precision: number): bigint {
  const steps = Math.round(Math.abs(value) / precision);
  scratch.setFloat64(0, Math.abs(value));
  const size =
    steps < Number(firstEscape) ? BigInt(steps) : BigInt.asUintN(63, scratch.getBigUint64(0));
  return value < 0 ? -size : size;
}
