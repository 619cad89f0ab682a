// A view's entities. They are records like the mirror's, whose parts hold values as they are drawn.
import { noBytes } from "../codec/bytes.js";
import { globalId, type Entity } from "../entity.js";
import type { Struct } from "../interpolation.js";
import type { Removal } from "../mirror.js";
import type { Value } from "../schema.js";
import { EntityRecord, type Neighbours } from "../state/entity_record.js";
import { Hooks } from "../state/hooks.js";
import { Part, type PartName } from "../state/part.js";

const noNumbers = new Int32Array(0);

class DrawnPart extends Part {
  constructor(
    name: PartName,
    entityId: number,
    public drawn: Value,
  ) {
    super(name, entityId, 0, noNumbers, noBytes);
  }

  override get value(): Value {
    return this.drawn;
  }

  override lane(index: number): number | undefined {
    const lane = this.name.tableType?.lanes[index];
    if (!lane) return undefined;
    const inside = (outer: Value, step: string) =>
      typeof outer === "object" ? (outer as Struct)[step]! : outer;
    const found = lane.path.split(".").reduce(inside, this.drawn);
    const number = [...lane.field.enumerators].find(([, name]) => name === found)?.[0];
    return Number(number ?? found);
  }
}

export class Picture implements Neighbours {
  readonly global = new EntityRecord(globalId, this);
  readonly entities = new Map<number, EntityRecord>();
  readonly createdHooks = new Hooks<[Entity]>();
  readonly removedHooks = new Hooks<[Entity, Removal]>();
  /** By target. */
  readonly #relations = new Map<number, Set<Part>>();

  constructor() {
    this.global.alive = true;
  }

  shown(id: number): EntityRecord | undefined {
    return id === globalId ? this.global : this.entities.get(id);
  }

  pointingAt(id: number): Iterable<Part> {
    return this.#relations.get(id) ?? [];
  }

  create({ id, uid }: Pick<Entity, "id" | "uid">): EntityRecord {
    const entity = Object.assign(new EntityRecord(id, this), { uid, alive: true });
    this.entities.set(id, entity);
    return entity;
  }

  remove(id: number, cause: Removal): void {
    const entity = this.entities.get(id);
    if (!entity) return;
    this.removedHooks.fire(entity, cause);
    for (const { name } of entity.parts.values()) this.set(id, name, undefined);
    entity.alive = false;
    this.entities.delete(id);
  }

  /** Adds, replaces or, with `undefined`, removes a part of an entity that is there. */
  set(id: number, name: PartName, value: Value | undefined): void {
    const parts = this.shown(id)?.parts;
    if (!parts) return;
    const [old, part] = [
      parts.get(name.id),
      value === undefined ? undefined : new DrawnPart(name, id, value),
    ];
    if (part) parts.set(name.id, part);
    else parts.delete(name.id);
    if (name.target === 0) return;
    const pointing = this.#relations.get(name.target) ?? new Set();
    if (old) pointing.delete(old);
    if (part) pointing.add(part);
    if (pointing.size > 0) this.#relations.set(name.target, pointing);
    else this.#relations.delete(name.target);
  }

  /** Changes a component, if the entity has it. */
  write(id: number, name: PartName, value: Value): void {
    const part = this.shown(id)?.parts.get(name.id);
    if (part instanceof DrawnPart) part.drawn = value;
  }
}
