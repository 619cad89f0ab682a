// Sums of pieces in GF(256), as docs/reference/protocol.md has them.
import { TickwireError } from "../error.js";
import { readVarint, varint } from "./varint.js";

/** The pieces of one parity lie within so many numbers. */
export const paritySpan = 128;

const powers = new Uint8Array(2 * 255);
const logarithms = new Uint8Array(256);
for (let i = 0, power = 1; i < 255; i++) {
  powers[i] = powers[i + 255] = power;
  logarithms[power] = i;
  power = (power << 1) ^ (power & 0x80 ? 0x11d : 0);
}

export function inverse(value: number): number {
  return powers[255 - logarithms[value]!]!;
}

export function product(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : powers[logarithms[a]! + logarithms[b]!]!;
}

/** Adds `factor` times each of `bytes` to `sum`. To add is also to subtract. */
export function addScaled(sum: Uint8Array, factor: number, bytes: ArrayLike<number>): void {
  for (let i = 0; i < bytes.length; i++) sum[i]! ^= product(factor, bytes[i]!);
}

/** A piece's term is its size in two bytes, and then its bytes. */
export function addTerm(sum: Uint8Array, factor: number, piece: Uint8Array): void {
  if (2 + piece.length > sum.length) throw new TickwireError("a parity does not match its pieces");
  addScaled(sum, factor, [piece.length >> 8, piece.length & 0xff]);
  addScaled(sum.subarray(2), factor, piece);
}

export function pieceOfTerm(term: Uint8Array): Uint8Array {
  const end = 2 + term[0]! * 256 + term[1]!;
  if (end > term.length) throw new TickwireError("a parity does not match its pieces");
  return term.subarray(2, end);
}

function factorOf(row: number, piece: number): number {
  return inverse(row ^ (paritySpan + (piece % paritySpan)));
}

/** The factors are by the number of their piece. */
export interface Parity {
  readonly factors: Map<number, number>;
  sum: Uint8Array;
}

export function readParity(datagram: Uint8Array): Parity {
  const [first, at] = readVarint(datagram, 0) ?? [0, datagram.length];
  const [row = paritySpan, maskBytes = 0] = datagram.subarray(at);
  const sum = datagram.slice(at + 2 + maskBytes);
  if (row >= paritySpan || 8 * maskBytes > paritySpan || sum.length < 2) {
    throw new TickwireError("a parity is malformed");
  }
  const factors = new Map<number, number>();
  for (let i = 0; i < 8 * maskBytes; i++) {
    if (datagram[at + 2 + (i >> 3)]! & (1 << (i & 7)))
      factors.set(first + i, factorOf(row, first + i));
  }
  return { factors, sum };
}

/** Of up to eight pieces with consecutive numbers. */
export function writeParity(row: number, first: number, pieces: readonly Uint8Array[]): Uint8Array {
  const head = [...varint(first), row, 1, 2 ** pieces.length - 1];
  const datagram = new Uint8Array(
    head.length + 2 + Math.max(...pieces.map(({ length }) => length)),
  );
  datagram.set(head);
  pieces.forEach((piece, i) => {
    addTerm(datagram.subarray(head.length), factorOf(row, first + i), piece);
  });
  return datagram;
}
