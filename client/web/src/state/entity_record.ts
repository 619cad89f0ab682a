// The one implementation of Entity.
import type { Component, Entity, Relation } from "../entity.js";
import type { Key as WireKey } from "../generated/tickwire/v1/key.js";
import type { GroupOf, Seats } from "./group.js";
import { keyId, type Key } from "../key.js";
import { partId, type Part, type PartName } from "./part.js";
import type { Value } from "../schema.js";

/** How an entity finds others. */
export interface Neighbours {
  shown(id: number): EntityRecord | undefined;
  /** The parts whose target is this id, whether or not they show. */
  pointingAt(id: number): Iterable<Part>;
}

export type Group = GroupOf<EntityRecord>;

const isA = keyId("IsA");

export class EntityRecord implements Entity {
  uid: Key | undefined = undefined;
  wireUid: WireKey | undefined = undefined;
  alive = false;
  readonly parts = new Map<string, Part>();
  readonly seats: Seats<EntityRecord> = [undefined, undefined];
  readonly #world: Neighbours;

  constructor(
    readonly id: number,
    world: Neighbours,
  ) {
    this.#world = world;
  }

  shows({ name }: Part): boolean {
    return this.alive && (name.target === 0 || this.#world.shown(name.target) !== undefined);
  }

  get(type: string, name?: Key): Value | undefined {
    return this.#find(partId(type, keyId(name), 0))?.value;
  }

  has(type: string, name?: Key): boolean {
    return this.#find(partId(type, keyId(name), 0)) !== undefined;
  }

  lane(type: string, index: number): number | undefined {
    return this.parts.get(type)?.lane(index);
  }

  hasTag(tag: Key): boolean {
    return this.has("", tag);
  }

  target(tag: Key): EntityRecord | undefined {
    const id = keyId(tag);
    return this.#inherited((entity) => entity.#targets(id)[0]);
  }

  targets(tag: Key): EntityRecord[] {
    return this.#targets(keyId(tag));
  }

  origins(tag: Key): EntityRecord[] {
    const id = keyId(tag);
    const parts = this.alive ? [...this.#world.pointingAt(this.id)] : [];
    return this.#inOrder(parts.filter((part) => isRelation(part, id)).map((p) => p.entityId));
  }

  components(): Component[] {
    return [...this.parts.values()].flatMap((p) => (p.name.target === 0 && componentOf(p)) || []);
  }

  tags(): Key[] {
    return [...this.parts.values()].flatMap(({ name }) =>
      name.key !== undefined && !name.type && name.target === 0 ? [name.key] : [],
    );
  }

  relations(): Relation[] {
    return this.#relationsOf(this.parts.values());
  }

  incoming(): Relation[] {
    return this.#relationsOf(this.#world.pointingAt(this.id));
  }

  /** The components and tags with such names that it holds or inherits, by their ids. */
  readable(wanted: (name: PartName) => boolean): Map<string, Part> {
    const found = new Map<string, Part>();
    this.#inherited(({ parts }) => {
      for (const [id, part] of parts) if (wanted(part.name) && !found.has(id)) found.set(id, part);
      return undefined;
    });
    return found;
  }

  #relationsOf(parts: Iterable<Part>): Relation[] {
    return [...parts].flatMap((part) => {
      const origin = this.#world.shown(part.entityId);
      const target = this.#world.shown(part.name.target);
      return origin && target
        ? { origin, target, tag: part.name.key, component: componentOf(part) }
        : [];
    });
  }

  #targets(tagId: string): EntityRecord[] {
    const ids = [];
    for (const part of this.parts.values()) {
      if (isRelation(part, tagId)) ids.push(part.name.target);
    }
    return this.#inOrder(ids);
  }

  #inOrder(ids: number[]): EntityRecord[] {
    return ids.sort((a, b) => (a >>> 0) - (b >>> 0)).flatMap((id) => this.#world.shown(id) ?? []);
  }

  #find(id: string): Part | undefined {
    return this.parts.get(id) ?? this.#inherited((entity) => entity.parts.get(id));
  }

  #inherited<T>(look: (entity: EntityRecord) => T | undefined): T | undefined {
    // A server refuses cycles of IsA, so the list guards only against a damaged stream.
    const chain = new Set<EntityRecord>([this]);
    for (const entity of chain) {
      const found = look(entity);
      if (found !== undefined) return found;
      const [base] = entity.#targets(isA);
      if (base) chain.add(base);
    }
    return undefined;
  }
}

export function isInheritance(name: PartName): boolean {
  return isRelation({ name }, isA);
}

function isRelation({ name }: Pick<Part, "name">, tagId: string): boolean {
  return name.target !== 0 && !name.type && name.keyId === tagId;
}

export function componentOf(part: Part): Component | undefined {
  const { type, key } = part.name;
  return type && { type, name: key, value: part.value };
}
