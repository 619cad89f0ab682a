// The replicated state: entities, their parts, and the groups that they arrive in.
import { globalId } from "../entity.js";
import { EntityRecord, type Group, type Neighbours } from "./entity_record.js";
import { TickwireError } from "../error.js";
import type { Key as WireKey } from "../generated/tickwire/v1/key.js";
import { GroupOf } from "./group.js";
import { Journal } from "./journal.js";
import { detachedKey, keyFromWire, wireKeyId } from "../key.js";
import type { Part, PartName } from "./part.js";

export class World implements Neighbours {
  readonly global = new EntityRecord(globalId, this);
  /** Those in view, but for the global one. It changes only in `settle`. */
  readonly entities = new Map<number, EntityRecord>();
  readonly byUid = new Map<string, EntityRecord>();
  readonly groups = new Map<number, Group>();
  readonly journal: Journal;
  readonly #records = new Map([[globalId, this.global]]);
  readonly #incoming = new Map<number, Set<Part>>();
  /** Entities that took or gave up a seat in this tick. */
  readonly #moved = new Set<EntityRecord>();

  constructor(watches: (name: PartName) => boolean) {
    this.global.alive = true;
    this.journal = new Journal(watches, (id) => this.shown(id));
  }

  shown(id: number): EntityRecord | undefined {
    return id === globalId ? this.global : this.entities.get(id);
  }

  record(id: number): EntityRecord | undefined {
    return this.#records.get(id);
  }

  pointingAt(id: number): Iterable<Part> {
    return this.#incoming.get(id) ?? [];
  }

  group(number: number): Group {
    let group = this.groups.get(number);
    if (!group) this.groups.set(number, (group = new GroupOf(number)));
    return group;
  }

  /** Seats an entity with no parts of the group's parity. */
  enter(group: Group, id: number, slot: number, uid: WireKey | undefined): EntityRecord {
    let entity = this.#records.get(id);
    if (!entity) this.#records.set(id, (entity = new EntityRecord(id, this)));
    this.setAside(entity, group.parity);
    this.#removeParts(entity, group.parity);
    group.seat(entity, slot);
    if (group.parity === 0) this.#setUid(entity, detachedKey(uid));
    return entity;
  }

  /** Seats an entity that it has, with the parts that it has. */
  move(group: Group, id: number, slot: number): void {
    const entity = this.#records.get(id);
    if (!entity) throw new TickwireError(`entity ${id} moves in, but the mirror does not have it`);
    this.setAside(entity, group.parity);
    group.seat(entity, slot);
    for (const part of entity.parts.values()) {
      if (part.parity === group.parity) group.setRow(slot, part);
    }
  }

  /** Unless it enters another group before `settle`, it loses its parts of this parity. */
  setAside(entity: EntityRecord, parity: 0 | 1): void {
    const seat = entity.seats[parity];
    seat?.group.unseat(entity, seat.slot);
    this.#moved.add(entity);
  }

  setGroupAside(group: Group): void {
    for (const entity of group.members.values()) this.setAside(entity, group.parity);
  }

  setPart(entity: EntityRecord, part: Part): void {
    const { name } = part;
    this.journal.note(entity, name);
    const old = entity.parts.get(name.id);
    if (old) this.#unlink(entity, old);
    entity.parts.set(name.id, part);
    const seat = entity.seats[part.parity];
    seat?.group.setRow(seat.slot, part);
    if (name.target !== 0) {
      this.#incoming.set(name.target, (this.#incoming.get(name.target) ?? new Set()).add(part));
    }
  }

  removePart(entity: EntityRecord, part: Part): void {
    this.journal.note(entity, part.name);
    this.#unlink(entity, part);
    entity.parts.delete(part.name.id);
  }

  /** Ends a tick: entities come into view and leave it. Returns the new ones. */
  settle(): EntityRecord[] {
    const turning = [];
    for (const entity of this.#moved) {
      if (!entity.seats[0]) this.#removeParts(entity, 0);
      if (!entity.seats[1]) this.#removeParts(entity, 1);
      if (entity === this.global || entity.alive === (entity.seats[0] !== undefined)) continue;
      turning.push(entity);
      for (const part of [...entity.parts.values(), ...this.pointingAt(entity.id)]) {
        this.journal.note(this.#records.get(part.entityId)!, part.name);
      }
    }
    for (const entity of turning) {
      entity.alive = !entity.alive;
      if (entity.alive) {
        this.entities.set(entity.id, entity);
      } else {
        this.entities.delete(entity.id);
        this.#forgetUid(entity);
      }
    }
    for (const entity of this.#moved) {
      if (!entity.alive && !entity.seats[1]) this.#records.delete(entity.id);
    }
    if (this.#moved.size > 0) {
      for (const group of this.groups.values()) {
        if (group.members.size === 0) this.groups.delete(group.number);
      }
    }
    this.#moved.clear();
    return turning.filter((entity) => entity.alive);
  }

  #removeParts(entity: EntityRecord, parity: number): void {
    for (const part of entity.parts.values()) {
      if (part.parity === parity) this.removePart(entity, part);
    }
  }

  #unlink(entity: EntityRecord, part: Part): void {
    const seat = entity.seats[part.parity];
    seat?.group.removeRow(seat.slot, part);
    const incoming = this.#incoming.get(part.name.target);
    incoming?.delete(part);
    if (incoming?.size === 0) this.#incoming.delete(part.name.target);
  }

  #setUid(entity: EntityRecord, uid: WireKey | undefined): void {
    this.#forgetUid(entity);
    entity.wireUid = uid;
    entity.uid = uid && keyFromWire(uid);
    if (uid) this.byUid.set(wireKeyId(uid), entity);
  }

  #forgetUid(entity: EntityRecord): void {
    // A new entity may have taken the uid over in this tick.
    const id = wireKeyId(entity.wireUid);
    if (this.byUid.get(id) === entity) this.byUid.delete(id);
  }
}
