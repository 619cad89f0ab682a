// Carries out the instructions of `Tick.compact`. docs/reference/protocol.md has the grammar.
import { BitReader } from "./bit_reader.js";
import { applyColumns, applyRestep, type ColumnObserver } from "./columns.js";
import { emptyPart, readIds, readKey, readPlaces, readRows, readValues } from "./compact_parts.js";
import type { EntityRecord, Group } from "../state/entity_record.js";
import { TickwireError } from "../error.js";
import type { Key as WireKey } from "../generated/tickwire/v1/key.js";
import type { Part, PartNames } from "../state/part.js";
import type { World } from "../state/world.js";

// In the order of their numbers.
// prettier-ignore
const kinds = [
  "nextGroup", "columns", "group", "departed", "entered", "edited", "destroyed", "moved", "added",
  "removed", "checksum", "align", "restep",
] as const;

interface Arrival {
  readonly slot: number;
  readonly id: number;
  uid?: WireKey | undefined;
  readonly parts: Part[];
}

/** Those of the last kind still have their bits unread, since they need the state. */
type Instruction = { readonly group: number } & (
  | { readonly kind: "destroyed" | "departed"; readonly slots: readonly number[] }
  | { readonly kind: "moved" | "entered"; readonly arrivals: readonly Arrival[] }
  | { readonly kind: "checksum"; readonly sum: number }
  | {
      readonly kind: "columns" | "added" | "removed" | "edited" | "restep";
      readonly bits: BitReader;
    }
);

export interface CompactObserver extends ColumnObserver {
  /** Throws if the group has another checksum. */
  check(group: Group, checksum: number): void;
}

/** Reads one tick. */
export class CompactReader {
  /** The instructions before the first that needs the state. They say who comes and goes. */
  readonly opening: Instruction[] = [];
  readonly #rest: Generator<Instruction, undefined>;
  #failure: Error | undefined;

  /** It changes nothing yet. */
  constructor(
    pieces: readonly Uint8Array[],
    private readonly names: PartNames,
    private readonly world: World,
    private readonly observer: CompactObserver,
  ) {
    this.#rest = this.#read(pieces);
    try {
      for (let next; (next = this.#rest.next().value);) {
        this.opening.push(next);
        if ("bits" in next) break;
      }
    } catch (error) {
      this.#failure = error as Error;
    }
  }

  /** Throws if the tick is malformed or does not fit the world. */
  apply(): void {
    if (this.#failure) throw this.#failure;
    for (const instruction of this.opening) this.#carryOut(instruction);
    for (const instruction of this.#rest) this.#carryOut(instruction);
  }

  *#read(pieces: readonly Uint8Array[]): Generator<Instruction, undefined> {
    let group = 0;
    for (const piece of pieces) {
      for (const bits = new BitReader(piece); !bits.atPadding;) {
        const number = bits.code(0);
        const kind = kinds[number];
        if (kind === undefined) {
          throw new TickwireError(`a compact instruction has the unknown number ${number}`);
        } else if (kind === "align") {
          bits.align();
        } else if (kind === "nextGroup" || kind === "group") {
          group = kind === "group" ? bits.code(1) : group + 2;
        } else if (kind === "destroyed" || kind === "departed") {
          yield { kind, group, slots: readPlaces(bits) };
        } else if (kind === "moved" || kind === "entered") {
          const slots = readPlaces(bits);
          const arrivals = readIds(bits, slots.length).map((id, i) => ({
            id,
            slot: slots[i]!,
            parts: [],
          }));
          if (kind === "entered") this.#readEntities(bits, arrivals, group % 2);
          yield { kind, group, arrivals };
        } else {
          yield kind === "checksum"
            ? { kind, group, sum: Number(bits.bits(32)) }
            : { kind, group, bits };
        }
      }
    }
  }

  #readEntities(bits: BitReader, arrivals: readonly Arrival[], parity: number): void {
    const arrivalAt = (place: number) => {
      const arrival = arrivals[place];
      if (!arrival) throw new TickwireError("a part belongs to none of the entities that enter");
      return arrival;
    };
    for (const place of bits.flag() ? readPlaces(bits) : []) arrivalAt(place).uid = readKey(bits);
    for (let start = bits.position; bits.flag(); start = bits.position) {
      const places = () => (bits.flag() ? [...arrivals.keys()] : readPlaces(bits));
      const rows = readRows(bits, this.names, places);
      const empty = rows.map(({ place, name }) => emptyPart(name, arrivalAt(place).id, parity));
      readValues(bits, empty, true).forEach((part, i) =>
        arrivals[rows[i]!.place]!.parts.push(part),
      );
      this.#spent(empty[0]!, bits.position - start);
    }
  }

  #carryOut(instruction: Instruction): void {
    const { world } = this;
    const group = world.group(instruction.group);
    if ("slots" in instruction) {
      for (const slot of instruction.slots) {
        // The slot of one that departs is free if an earlier instruction has moved it.
        if (instruction.kind === "departed" && !group.members.has(slot)) continue;
        world.setAside(memberAt(group, slot), group.parity);
      }
    } else if (instruction.kind === "moved") {
      for (const { id, slot } of instruction.arrivals) world.move(group, id, slot);
    } else if ("arrivals" in instruction) {
      for (const { id, slot, uid, parts } of instruction.arrivals) {
        const entity = world.enter(group, id, slot, uid);
        for (const part of parts) world.setPart(entity, part);
      }
    } else if (instruction.kind === "checksum") {
      this.observer.check(group, instruction.sum);
    } else if (instruction.kind === "columns") {
      applyColumns(instruction.bits, true, group.tables, this.observer);
    } else if (instruction.kind === "restep") {
      applyRestep(instruction.bits, group.tables);
    } else {
      this.#change(instruction.kind, instruction.bits, group);
    }
  }

  #change(kind: "added" | "removed" | "edited", bits: BitReader, group: Group): void {
    const start = bits.position;
    const rows = readRows(bits, this.names, () => readPlaces(bits));
    const entities = rows.map(({ place }) => memberAt(group, place));
    const parts = rows.map(({ name }, i) => {
      const { id, parts } = entities[i]!;
      const part = kind === "added" ? emptyPart(name, id, group.parity) : parts.get(name.id);
      if (!part) throw new TickwireError(`entity ${id} does not have the part that changes`);
      return part;
    });
    (kind === "removed" ? parts : readValues(bits, parts, kind === "added")).forEach((part, i) => {
      if (kind === "removed") this.world.removePart(entities[i]!, part);
      else this.world.setPart(entities[i]!, part);
    });
    this.#spent(parts[0]!, bits.position - start);
  }

  #spent({ name: { type } }: Part, bits: number): void {
    if (type) this.observer.spent({ type }, bits / 8);
  }
}

function memberAt(group: Group, slot: number): EntityRecord {
  const entity = group.members.get(slot);
  if (!entity) throw new TickwireError(`slot ${slot} of group ${group.number} is free`);
  return entity;
}
