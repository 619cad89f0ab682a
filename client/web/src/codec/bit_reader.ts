import { TickwireError } from "../error.js";

// Room for the widest read that can start inside the data.
const padding = 32;

/** Reads the flags and Exp-Golomb codes of packed bits. 64-bit codes come as two halves. */
export class BitReader {
  /** In bits. */
  position = 0;
  /** The halves of the last `wideCode`. */
  low = 0;
  high = 0;
  readonly #view: DataView;
  readonly #end: number;

  constructor(bytes: Uint8Array) {
    const padded = new Uint8Array(bytes.length + padding);
    padded.set(bytes);
    this.#view = new DataView(padded.buffer);
    this.#end = 8 * bytes.length;
  }

  /** The bits end with zeros, which the last byte need not have room for. */
  flag(): boolean {
    return this.position < this.#end && this.#bits(1) === 1;
  }

  /** Whether all that is left is the zeros that fill the last byte. */
  get atPadding(): boolean {
    return this.#end - this.position < 8 && this.#peek() === 0;
  }

  /** Up to 64. */
  bits(count: number): bigint {
    this.#require(count);
    return this.#wideBits(count);
  }

  /** Passes over the rest of a byte. */
  align(): void {
    this.position += -this.position & 7;
  }

  /** A copy of bytes that, if there are any, start on a byte. */
  text(size: number): Uint8Array {
    if (size > 0) this.align();
    this.#require(8 * size);
    const start = this.position >>> 3;
    this.position += 8 * size;
    return new Uint8Array(this.#view.buffer.slice(start, start + size));
  }

  /** A count or a gap. */
  code(k: number): number {
    this.wideCode(k);
    if (this.high !== 0 || this.low < 0) throw new TickwireError("a packed count is too large");
    return this.low;
  }

  wideCode(k: number): void {
    const zeros = this.#zeros();
    if (k > 64) throw new TickwireError("a packed code is too wide");
    if (zeros + k <= 30) {
      const low = this.#bits(k);
      this.low = (((1 << zeros) + this.#bits(zeros) - 1) << k) | low;
      this.high = 0;
    } else {
      const low = this.#wideBits(k);
      const value = (((1n << BigInt(zeros)) + this.#wideBits(zeros) - 1n) << BigInt(k)) | low;
      this.low = Number(BigInt.asIntN(32, value));
      this.high = Number(BigInt.asIntN(32, value >> 32n));
    }
    this.#require(0);
  }

  #require(count: number): void {
    if (this.position + count > this.#end) throw new TickwireError("packed bits end too early");
  }

  /** At least the next 25 bits. */
  #peek(): number {
    return this.#view.getUint32(this.position >>> 3, true) >>> (this.position & 7);
  }

  /** Takes zeros and the one after them. */
  #zeros(): number {
    for (let zeros = 0; zeros <= 64 && this.position < this.#end; zeros += 24) {
      const ahead = this.#peek() & 0xffffff;
      const more = ahead === 0 ? 24 : 31 - Math.clz32(ahead & -ahead);
      this.position += more;
      if (ahead !== 0 && zeros + more <= 64) {
        this.position++;
        return zeros + more;
      }
    }
    throw new TickwireError("a packed code has no end");
  }

  /** Up to 31 bits. */
  #bits(count: number): number {
    if (count > 24) return this.#bits(16) | (this.#bits(count - 16) << 16);
    const bits = this.#peek() & ((1 << count) - 1);
    this.position += count;
    return bits;
  }

  #wideBits(count: number): bigint {
    if (count <= 31) return BigInt(this.#bits(count));
    return BigInt(this.#bits(31)) | (this.#wideBits(count - 31) << 31n);
  }
}
