// Applies one tick to a World, as "Applying a tick" in docs/protocol.md says.
import type { Checksummer } from "./checksum.js";
import { applyColumns, type ColumnObserver } from "./columns.js";
import type { EntityRecord } from "./entity_record.js";
import { TickwireError } from "./error.js";
import type * as wire from "./generated/tickwire/v1/tick.js";
import type { Group, Table } from "./group.js";
import type { Removal } from "./mirror.js";
import { Part, PartName } from "./part.js";
import type { Schema } from "./schema.js";
import type { World } from "./world.js";

/** Reads the ticks of one schema. */
export class TickReader implements ColumnObserver {
  /** Most parts are unnamed components, which share these, by type number. */
  readonly #plainNames: PartName[] = [];

  constructor(
    readonly schema: Schema,
    private readonly world: World,
    private readonly checksummer: Checksummer,
    private readonly bytesByComponent: Map<string, number>,
  ) {}

  /** The entities that `tick` will take out of view. It changes nothing. */
  leavers(tick: wire.Tick): Map<EntityRecord, Removal> {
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
    for (const { entered } of leaving.size > 0 ? sections : []) {
      for (const { id } of entered) leaving.delete(world.entities.get(Number(id))!);
    }
    return leaving;
  }

  /** Throws if the tick does not fit the world, or a checksum differs. Then call `World.settle`. */
  apply(tick: wire.Tick): void {
    for (const group of this.#groupsSetAside(tick)) this.world.setGroupAside(group);
    for (const section of tick.sections) this.#applySection(section);
  }

  changing(rows: readonly Part[]): void {
    const { journal } = this.world;
    if (!rows[0] || !journal.watches(rows[0].name)) return;
    for (const row of rows) journal.note(this.world.record(row.entityId)!, row.name);
  }

  spent({ type }: Pick<Table, "type">, bytes: number): void {
    this.bytesByComponent.set(type.name, (this.bytesByComponent.get(type.name) ?? 0) + bytes);
  }

  #groupsSetAside({ snapshot, dropped }: wire.Tick): Group[] {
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
        const part = entity.parts.get(this.#nameOf(gone).id);
        if (part) world.removePart(entity, part);
      }
      this.#setParts(entity, group, parts);
    }
    if (section.packed.length > 0) applyColumns(section.packed, group.tables, this);
    if (section.checksum !== undefined && section.checksum !== this.checksummer.ofGroup(group)) {
      throw new TickwireError(`the checksum of group ${group.number} differs`);
    }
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
      const name = this.#nameOf(part);
      this.world.setPart(entity, Part.read(name, entity.id, group.parity, part));
      if (name.type) this.spent({ type: name.type }, part.value.length);
    }
  }

  #nameOf(part: wire.Part): PartName {
    return part.type !== undefined && !part.key && part.target === 0n
      ? (this.#plainNames[part.type] ??= new PartName(this.schema, part))
      : new PartName(this.schema, part);
  }
}
