import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { joinBytes, noBytes } from "../codec/bytes.js";
import { TickwireError } from "../error.js";

const largestFrame = 256 * 1024 * 1024;
const longestPrefix = 5;

export function frame(message: Uint8Array): Uint8Array {
  return new BinaryWriter().bytes(message).finish();
}

/** Cuts a byte stream, which arrives in pieces of any size, into its length-delimited messages. */
export class FrameReader {
  #pieces: Uint8Array[] = [];
  #held = 0;
  #needed = 1;

  /** The messages that `piece` completes. */
  *read(piece: Uint8Array): Generator<Uint8Array> {
    this.#pieces.push(piece);
    this.#held += piece.length;
    if (this.#held < this.#needed) return;

    let bytes = joinBytes(this.#pieces);
    for (;;) {
      const { start, end } = boundsOfFrame(bytes);
      if (end > bytes.length) {
        this.#pieces = [bytes.length > 0 ? bytes : noBytes];
        this.#held = bytes.length;
        this.#needed = end;
        return;
      }
      yield bytes.subarray(start, end);
      bytes = bytes.subarray(end);
    }
  }
}

/** While the length itself is incomplete, `end` asks for one more byte. */
function boundsOfFrame(bytes: Uint8Array): { start: number; end: number } {
  let length = 0;
  for (let i = 0; i < longestPrefix; i++) {
    const byte = bytes[i];
    if (byte === undefined) return { start: i, end: i + 1 };
    length += (byte & 0x7f) * 2 ** (7 * i);
    if (length > largestFrame) break;
    if (byte < 0x80) return { start: i + 1, end: i + 1 + length };
  }
  throw new TickwireError("a frame is larger than 256 MiB");
}
