// The things that an entity holds: components, tags and relations.
import { compareBytes, noBytes } from "../codec/bytes.js";
import { TickwireError } from "../error.js";
import type { Key as WireKey } from "../generated/tickwire/v1/key.js";
import type { Part as WirePart } from "../generated/tickwire/v1/tick.js";
import { detachedKey, keyFromWire, wireKeyId, type Key } from "../key.js";
import { splitComponent } from "../codec/lanes.js";
import { laneNumber, setLane } from "../codec/numbers.js";
import type { Schema, Type, Value } from "../schema.js";
import { typeAt } from "../codec/schema_reader.js";
import { componentValue, readValue } from "../codec/value_reader.js";

const noNumbers = new Int32Array(0);

/** Tells the parts of one entity apart. It holds names, so it outlasts a change of schema. */
export function partId(typeName: string, keyId: string, target: number): string {
  return keyId === "" && target === 0 ? typeName : `${typeName}:${keyId}:${target}`;
}

/** Which part of an entity is meant: all but its value. */
export class PartName {
  readonly id: string;
  readonly type: Type | undefined;
  readonly wireKey: WireKey | undefined;
  readonly key: Key | undefined;
  readonly keyId: string;
  readonly target: number;
  /** The seed of its hash, once a checksum has needed it. */
  seed: bigint | undefined = undefined;

  constructor(schema: Schema, part: WirePart) {
    this.type = part.type === undefined ? undefined : typeAt(schema, part.type);
    this.wireKey = detachedKey(part.key);
    this.key = this.wireKey && keyFromWire(this.wireKey);
    this.keyId = wireKeyId(this.wireKey);
    this.target = Number(part.target);
    this.id = partId(this.type?.name ?? "", this.keyId, this.target);
    if (!this.type && !this.wireKey) throw new TickwireError("a part has neither type nor key");
  }

  /** The type of a component that is not on a relation: the kind that has lanes. */
  get tableType(): Type | undefined {
    return this.target === 0 ? this.type : undefined;
  }
}

/** Makes the names of one schema's parts. */
export class PartNames {
  /** Most parts are unnamed components, which share these, by type number. */
  readonly #plain: PartName[] = [];

  constructor(private readonly schema: Schema) {}

  of(part: WirePart): PartName {
    return part.type !== undefined && !part.key && part.target === 0n
      ? (this.#plain[part.type] ??= new PartName(this.schema, part))
      : new PartName(this.schema, part);
  }
}

export class Part {
  #value: Value | undefined = undefined;

  constructor(
    readonly name: PartName,
    readonly entityId: number,
    /** Its group's number, modulo 2. */
    readonly parity: number,
    /** A component's lanes and then their steps, each as a low and a high half. */
    readonly numbers: Int32Array,
    /** A component's rest, or the whole value of another part. */
    readonly bytes: Uint8Array,
  ) {}

  static read(name: PartName, entityId: number, parity: number, wire: WirePart): Part {
    const type = name.tableType;
    if (!type) {
      const bytes = wire.value.length > 0 ? wire.value.slice() : noBytes;
      return new Part(name, entityId, parity, noNumbers, bytes);
    }
    const numbers = new Int32Array(4 * type.lanes.length);
    const rest = splitComponent(type, wire.value, numbers);
    wire.steps.forEach((step, lane) => {
      setLane(numbers, type.lanes.length + lane, step);
    });
    return new Part(name, entityId, parity, numbers, rest);
  }

  /** Decoded when first asked for, so that values nobody reads cost nothing. Null for a tag. */
  get value(): Value {
    const { type, tableType } = this.name;
    if (!type) return null;
    return (this.#value ??= tableType
      ? componentValue(type, this.numbers, this.bytes)
      : readValue(type, this.bytes));
  }

  forgetValue(): void {
    this.#value = undefined;
  }

  lane(index: number): number | undefined {
    const lane = this.name.tableType?.lanes[index];
    return lane && laneNumber(lane.field, this.numbers[2 * index]!, this.numbers[2 * index + 1]!);
  }

  copy(): Part {
    const copy = new Part(this.name, this.entityId, this.parity, this.numbers.slice(), this.bytes);
    copy.#value = this.#value;
    return copy;
  }

  hasSameValueAs(other: Part): boolean {
    if (this.name.type !== other.name.type) return false;
    for (let i = 0; i < this.numbers.length / 2; i++) {
      if (this.numbers[i] !== other.numbers[i]) return false;
    }
    return compareBytes(this.bytes, other.bytes) === 0;
  }
}
