import { joinBytes, noBytes } from "../codec/bytes.js";
import { TickwireError } from "../error.js";
import { paritySpan, readParity } from "./parity.js";
import { Solver, takeOut } from "./solver.js";
import { readVarint } from "./varint.js";

export const largestPiece = 8000;
/** A browser hands over its streams in any order, so this is far more than a sender's window. */
const mostWaitingBytes = 64 * 1024 * 1024;
const pieceCostBytes = 100;

/** Puts a stream together again, from its lanes and parities. Bad input throws. */
export class Receiver {
  /** From `paritySpan` before the next one on. */
  readonly #pieces = new Map<number, Uint8Array>();
  readonly #solver = new Solver();
  #next = 0;
  #waitingBytes = 0;

  /** `deliver` gets the pieces in order. An empty one is the end. */
  constructor(private readonly deliver: (piece: Uint8Array) => void) {}

  /** Returns what takes the bytes of a new lane, cut anywhere. */
  openLane(): (bytes: Uint8Array) => void {
    let unfinished = noBytes;
    return (bytes) => {
      unfinished = this.#readPieces(unfinished.length > 0 ? joinBytes([unfinished, bytes]) : bytes);
      this.#advance();
    };
  }

  receiveParity(datagram: Uint8Array): void {
    const parity = readParity(datagram);
    const numbers = [...parity.factors.keys()];
    if (numbers.every((number) => this.#has(number))) return;
    for (const number of numbers) {
      const known = this.#pieces.get(number);
      if (known) takeOut(parity, number, known);
    }
    if (numbers[0]! < this.#next + paritySpan) this.#solver.add(parity);
    this.#advance();
  }

  #has(number: number): boolean {
    return number < this.#next || this.#pieces.has(number);
  }

  /** Returns what is left. */
  #readPieces(bytes: Uint8Array): Uint8Array {
    for (let at = 0; ;) {
      const length = readVarint(bytes, at);
      if (length?.[0] === 0) {
        at = length[1];
        continue;
      }
      const head = length && readVarint(bytes, length[1]);
      if (!head) return bytes.subarray(at);
      const [[number, start], size] = [head, length[0] - 1];
      if (size > largestPiece) throw new TickwireError("a piece is too large");
      if (start + size > bytes.length) return bytes.subarray(at);
      at = start + size;
      if (this.#has(number)) continue;
      this.#solver.substitute(number, bytes.subarray(start, at));
      this.#store(number, bytes.subarray(start, at));
    }
  }

  #store(number: number, piece: Uint8Array): void {
    this.#pieces.set(number, piece);
    this.#waitingBytes += pieceCostBytes + piece.length;
    if (this.#waitingBytes > mostWaitingBytes) {
      throw new TickwireError("too many bytes wait behind a missing piece");
    }
  }

  #advance(): void {
    for (const [number, piece] of this.#solver.takeSolved()) this.#store(number, piece);
    for (let piece; (piece = this.#pieces.get(this.#next));) {
      this.#pieces.delete(this.#next++ - paritySpan);
      this.#waitingBytes -= pieceCostBytes + piece.length;
      this.deliver(piece);
    }
  }
}
