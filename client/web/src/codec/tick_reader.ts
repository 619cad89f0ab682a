// Applies one tick to a World, as "Applying a tick" in docs/reference/protocol.md says.
import { BitReader } from "./bit_reader.js";
import type { Checksummer } from "./checksum.js";
import { applyColumns } from "./columns.js";
import { CompactReader, type CompactObserver } from "./compact_reader.js";
import type { EntityRecord, Group } from "../state/entity_record.js";
import { TickwireError } from "../error.js";
import type * as wire from "../generated/tickwire/v1/tick.js";
import type { Table } from "../state/group.js";
import type { Removal } from "../mirror.js";
import { Part, PartNames } from "../state/part.js";
import type { Schema } from "../schema.js";
import type { World } from "../state/world.js";

/** All the pieces of a tick, with its number. */
export interface WholeTick extends Omit<wire.Tick, "compact"> {
  readonly compact: readonly Uint8Array[];
}

/** A tick that is about to be applied. */
export interface OpenTick {
  /** The entities that it will take out of view. */
  readonly leavers: ReadonlyMap<EntityRecord, Removal>;
  /** Throws if the tick does not fit the world, or a checksum differs. Then call `World.settle`. */
  apply(): void;
}

/** Reads the ticks of one schema. */
export class TickReader implements CompactObserver {
  readonly #names: PartNames;

  constructor(
    readonly schema: Schema,
    private readonly world: World,
    private readonly checksummer: Checksummer,
    private readonly bytesByComponent: Map<string, number>,
  ) {
    this.#names = new PartNames(schema);
  }

  /** It changes nothing yet. */
  open(tick: WholeTick): OpenTick {
    const compact = new CompactReader(tick.compact, this.#names, this.world, this);
    return {
      leavers: this.#leavers(tick, compact),
      apply: () => {
        for (const group of this.#groupsSetAside(tick)) this.world.setGroupAside(group);
        for (const section of tick.sections) this.#applySection(section);
        compact.apply();
      },
    };
  }

  #leavers(tick: WholeTick, { opening }: CompactReader): Map<EntityRecord, Removal> {
    const { world } = this;
    const leaving = new Map<EntityRecord, Removal>();
    const leave = (id: number, cause: Removal) => {
      const entity = world.entities.get(id);
      if (entity) leaving.set(entity, cause);
    };
    for (const group of this.#groupsSetAside(tick)) {
      if (group.parity === 1) continue;
      const cause = tick.snapshot?.complete ? "destroyed" : "out_of_view";
      for (const { id } of group.members.values()) leave(id, cause);
    }
    const sections = tick.sections.filter(({ group }) => group % 2 === 0);
    for (const section of sections) {
      for (const id of section.departed) leave(Number(id), "out_of_view");
      for (const id of section.destroyed) leave(Number(id), "destroyed");
    }
    const instructions = opening.filter(({ group }) => group % 2 === 0);
    for (const instruction of instructions) {
      for (const slot of "slots" in instruction ? instruction.slots : []) {
        const id = world.groups.get(instruction.group)?.members.get(slot)?.id ?? 0;
        leave(id, instruction.kind === "destroyed" ? "destroyed" : "out_of_view");
      }
    }
    if (leaving.size === 0) return leaving;
    const arrivals = [
      ...sections.map(({ entered }) => entered),
      ...instructions.map((each) => ("arrivals" in each ? each.arrivals : [])),
    ];
    for (const { id } of arrivals.flat()) leaving.delete(world.entities.get(Number(id))!);
    return leaving;
  }

  check(group: Group, checksum: number): void {
    if (checksum !== this.checksummer.ofGroup(group)) {
      throw new TickwireError(`the checksum of group ${group.number} differs`);
    }
  }

  changing(rows: readonly Part[]): void {
    const { journal } = this.world;
    if (!rows[0] || !journal.watches(rows[0].name)) return;
    for (const row of rows) journal.note(this.world.record(row.entityId)!, row.name);
  }

  spent({ type }: Pick<Table, "type">, bytes: number): void {
    this.bytesByComponent.set(type.name, (this.bytesByComponent.get(type.name) ?? 0) + bytes);
  }

  #groupsSetAside({ snapshot, dropped }: WholeTick): Group[] {
    const { groups } = this.world;
    return snapshot ? [...groups.values()] : dropped.flatMap((number) => groups.get(number) ?? []);
  }

  #applySection(section: wire.Section): void {
    const { world } = this;
    const group = world.group(section.group);
    for (const id of section.destroyed) world.setAside(this.#member(group, id), group.parity);
    for (const id of section.departed) {
      const entity = world.record(Number(id));
      if (entity?.seats[group.parity]?.group === group) world.setAside(entity, group.parity);
    }
    for (const { id, slot, uid, parts } of section.entered) {
      if (id === 0n || id >= 2n ** 53n) throw new TickwireError(`${id} is not an entity's id`);
      this.#setParts(world.enter(group, Number(id), slot, uid), group, parts);
    }
    for (const { id, removed, parts } of section.changed) {
      const entity = this.#member(group, id);
      for (const gone of removed) {
        const part = entity.parts.get(this.#names.of(gone).id);
        if (part) world.removePart(entity, part);
      }
      this.#setParts(entity, group, parts);
    }
    if (section.packed.length > 0) {
      applyColumns(new BitReader(section.packed), false, group.tables, this);
    }
    if (section.checksum !== undefined) this.check(group, section.checksum);
  }

  #member(group: Group, id: bigint): EntityRecord {
    const entity = this.world.record(Number(id));
    if (entity?.seats[group.parity]?.group !== group) {
      throw new TickwireError(`entity ${id} is not in group ${group.number}`);
    }
    return entity;
  }

  #setParts(entity: EntityRecord, group: Group, parts: readonly wire.Part[]): void {
    for (const part of parts) {
      const name = this.#names.of(part);
      this.world.setPart(entity, Part.read(name, entity.id, group.parity, part));
      if (name.type) this.spent({ type: name.type }, part.value.length);
    }
  }
}
