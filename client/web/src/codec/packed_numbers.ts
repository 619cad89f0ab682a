// The codes for one number and for a column of numbers. docs/reference/protocol.md has the grammar.
import type { BitReader } from "./bit_reader.js";
import { TickwireError } from "../error.js";

export function wrapped(lane: bigint): bigint {
  return BigInt.asIntN(64, lane);
}

function unfolded(value: bigint): bigint {
  return (value >> 1n) ^ -(value & 1n);
}

function readWidth(bits: BitReader): number {
  const width = bits.code(1);
  if (width > 64) throw new TickwireError("a packed number has over 64 bits");
  return width;
}

function readUnsigned(bits: BitReader): bigint {
  const width = readWidth(bits);
  return width === 0 ? 0n : (1n << BigInt(width - 1)) | bits.bits(width - 1);
}

/** A length or a position. */
export function readCount(bits: BitReader): number {
  return Number(readUnsigned(bits));
}

export function readSigned(bits: BitReader): bigint {
  return unfolded(readUnsigned(bits));
}

/** Calls `take` with the position and the two halves of each residual that may not be 0. */
export function readResiduals(
  bits: BitReader,
  count: number,
  take: (index: number, low: number, high: number) => void,
): void {
  if (!bits.flag()) {
    const k = bits.code(0);
    for (let index = 0; index < count; index++) {
      bits.wideCode(k);
      take(index, bits.low, bits.high);
    }
    return;
  }
  const nonzero = bits.code(0);
  if (nonzero === 0) return;
  const k = bits.code(0);
  const meanGap = Math.floor((count - nonzero) / nonzero);
  const g = meanGap < 1 ? 0 : 31 - Math.clz32(meanGap);
  for (let i = 0, index = 0; i < nonzero; i++, index++) {
    index += bits.code(g);
    if (index >= count) throw new TickwireError("a packed residual lies past its block");
    bits.wideCode(k);
    const low = (bits.low + 1) | 0;
    take(index, low, low === 0 ? (bits.high + 1) | 0 : bits.high);
  }
}

export function readNumbers(bits: BitReader, count: number): bigint[] {
  if (count === 1) return [readSigned(bits)];
  if (bits.flag()) {
    const least = readSigned(bits);
    const width = readWidth(bits);
    return Array.from({ length: count }, () => wrapped(least + bits.bits(width)));
  }
  const numbers = new Array<bigint>(count).fill(0n);
  readResiduals(bits, count, (index, low, high) => {
    numbers[index] = unfolded((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
  });
  return numbers;
}

/** Values, or else their differences from a prediction. */
export function readSeries(bits: BitReader, count: number) {
  const relative = count === 1 || bits.flag();
  return { relative, numbers: readNumbers(bits, count) };
}

/** The values of a series in which each predicts the next. */
export function readRunningSeries(bits: BitReader, count: number): bigint[] {
  const { relative, numbers } = readSeries(bits, count);
  let last = 0n;
  return relative ? numbers.map((number) => (last = wrapped(last + number))) : numbers;
}
