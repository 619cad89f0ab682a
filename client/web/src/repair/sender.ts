import { joinBytes } from "../codec/bytes.js";
import { paritySpan, writeParity } from "./parity.js";
import { largestPiece } from "./receiver.js";
import { varint } from "./varint.js";

/** Its parity fits any browser's datagram. */
const largestSummedPiece = 900;
const summedPieces = 8;
const lanesForSummedPieces = 16;

export interface Carrier {
  toLane(lane: number, bytes: Uint8Array): void;
  sendParity(datagram: Uint8Array): void;
}

/**
 * Cuts a stream into pieces. A browser does not tell what has arrived, so a parity sums the last few.
 * All that has no parity goes on lane 0, in order, which keeps it within the server's window.
 */
export class Sender {
  #number = 0;
  #row = 0;
  /** Those just before the next piece, as far as they have parity. */
  #recent: Uint8Array[] = [];

  constructor(private readonly carrier: Carrier) {}

  /** No bytes are the end. */
  write(bytes: Uint8Array, withParity: boolean): void {
    if (withParity && bytes.length <= largestSummedPiece) {
      this.#send(1 + (this.#number % lanesForSummedPieces), bytes);
      this.#recent = [...this.#recent, bytes].slice(-summedPieces);
      this.repeat();
      return;
    }
    this.#recent = [];
    for (let at = 0; at === 0 || at < bytes.length; at += largestPiece) {
      this.#send(0, bytes.subarray(at, at + largestPiece));
    }
  }

  /** Sends one more parity, if the last write had any. */
  repeat(): void {
    if (this.#recent.length === 0) return;
    const first = this.#number - this.#recent.length;
    this.carrier.sendParity(writeParity(this.#row++ % paritySpan, first, this.#recent));
  }

  #send(lane: number, piece: Uint8Array): void {
    const head = Uint8Array.from([...varint(piece.length + 1), ...varint(this.#number++)]);
    this.carrier.toLane(lane, joinBytes([head, piece]));
  }
}
