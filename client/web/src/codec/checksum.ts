// The checksum of a group. docs/reference/protocol.md has the formula and test vectors.
import xxhash, { type XXHashAPI } from "xxhash-wasm";
import { noBytes } from "./bytes.js";
import { Key as WireKey } from "../generated/tickwire/v1/key.js";
import { Part as WirePart } from "../generated/tickwire/v1/tick.js";
import type { Group } from "../state/entity_record.js";
import type { Part, PartName } from "../state/part.js";

const noNumbers = new Int32Array(0);

export class Checksummer {
  readonly #xxh64: XXHashAPI["h64Raw"];
  #buffer = new DataView(new ArrayBuffer(4096));

  static async create(): Promise<Checksummer> {
    return new Checksummer(await xxhash());
  }

  private constructor(hasher: XXHashAPI) {
    this.#xxh64 = (bytes, seed) => hasher.h64Raw(bytes, seed);
  }

  ofGroup(group: Group): number {
    let sum = 0n;
    for (const entity of group.members.values()) {
      sum += this.ofEntity(entity.id, group.parity === 0 ? entity.wireUid : undefined);
      for (const part of entity.parts.values()) {
        if (part.parity === group.parity) sum += this.ofPart(part);
      }
    }
    return Number(BigInt.asUintN(32, sum));
  }

  ofEntity(id: number, uid: WireKey | undefined): bigint {
    return this.#hash(id, noNumbers, uid ? WireKey.encode(uid).finish() : noBytes, 0n);
  }

  ofPart(part: Part): bigint {
    return this.#hash(part.entityId, part.numbers, part.bytes, this.#seed(part.name));
  }

  #seed(name: PartName): bigint {
    return (name.seed ??= this.#xxh64(
      WirePart.encode(
        WirePart.create({
          type: name.type?.number,
          key: name.wireKey,
          target: BigInt(name.target),
        }),
      ).finish(),
      0n,
    ));
  }

  /** Hashes the id, the lanes (the first half of `numbers`) and `tail`. */
  #hash(id: number, numbers: Int32Array, tail: Uint8Array, seed: bigint): bigint {
    const tailAt = 8 + 2 * numbers.length;
    const size = tailAt + tail.length;
    if (size > this.#buffer.byteLength) this.#buffer = new DataView(new ArrayBuffer(2 * size));
    const buffer = this.#buffer;
    buffer.setUint32(0, id % 2 ** 32, true);
    buffer.setUint32(4, id / 2 ** 32, true);
    for (let i = 0; i < numbers.length / 2; i++) buffer.setInt32(8 + 4 * i, numbers[i]!, true);
    const bytes = new Uint8Array(buffer.buffer, 0, size);
    if (tail.length > 0) bytes.set(tail, tailAt);
    return this.#xxh64(bytes, seed);
  }
}
