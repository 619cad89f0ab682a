import { TickwireError } from "../error.js";
import { compareKeys } from "../key.js";
import type { Part, PartName } from "./part.js";
import type { Type } from "../schema.js";

const slotLimit = 2 ** 26;

/** The components of one type and name in a group, by slot. */
export interface Table {
  readonly name: PartName;
  readonly type: Type;
  readonly rows: (Part | undefined)[];
  size: number;
}

interface Seat<Member extends Seated<Member>> {
  readonly group: GroupOf<Member>;
  readonly slot: number;
}

/** An entity's places in an even and in an odd group. */
export type Seats<Member extends Seated<Member>> = [
  Seat<Member> | undefined,
  Seat<Member> | undefined,
];

/** What a group needs of an entity. */
interface Seated<Member extends Seated<Member>> {
  readonly parts: ReadonlyMap<string, Part>;
  readonly seats: Seats<Member>;
}

/** Entities that the same clients receive, in the slots by which packed columns address them. */
export class GroupOf<Member extends Seated<Member>> {
  readonly members = new Map<number, Member>();
  readonly parity: 0 | 1;
  readonly #tables = new Map<string, Table>();
  #ordered: Table[] | undefined;

  constructor(readonly number: number) {
    this.parity = number % 2 === 0 ? 0 : 1;
  }

  /** In the order in which packed columns count them. */
  get tables(): readonly Table[] {
    return (this.#ordered ??= [...this.#tables.values()].sort(
      (a, b) => a.type.number - b.type.number || compareKeys(a.name.wireKey, b.name.wireKey),
    ));
  }

  seat(entity: Member, slot: number): void {
    if (slot >= slotLimit || this.members.has(slot)) {
      throw new TickwireError(`slot ${slot} of group ${this.number} is not free`);
    }
    this.members.set(slot, entity);
    entity.seats[this.parity] = { group: this, slot };
  }

  /** Frees the entity's slot. It keeps its parts. */
  unseat(entity: Member, slot: number): void {
    for (const part of entity.parts.values()) this.removeRow(slot, part);
    this.members.delete(slot);
    entity.seats[this.parity] = undefined;
  }

  setRow(slot: number, part: Part): void {
    const { name } = part;
    if (!name.tableType) return;
    let table = this.#tables.get(name.id);
    if (!table) {
      table = { name, type: name.tableType, rows: [], size: 0 };
      this.#tables.set(name.id, table);
      this.#ordered = undefined;
    }
    if (!table.rows[slot]) table.size++;
    table.rows[slot] = part;
  }

  removeRow(slot: number, part: Part): void {
    const table = this.#tables.get(part.name.id);
    if (table?.rows[slot] !== part) return;
    table.rows[slot] = undefined;
    if (--table.size === 0) {
      this.#tables.delete(part.name.id);
      this.#ordered = undefined;
    }
  }
}
