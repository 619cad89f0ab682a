// The one implementation of Mirror: a World, and the hooks that tell of its ticks.
import type { Entity, Relation } from "../entity.js";
import { componentOf, type EntityRecord } from "./entity_record.js";
import { messageOf } from "../error.js";
import { Hooks, type Unsubscribe } from "./hooks.js";
import { InheritedParts } from "./inherited_parts.js";
import type { Difference } from "./journal.js";
import { keyId, type Key } from "../key.js";
import type { Change, HookOptions, Mirror, Removal } from "../mirror.js";
import type { PartName } from "./part.js";
import { ChangeTimes, spanOfChange, type Span, type Timing } from "./sampling.js";
import type { Value } from "../schema.js";
import type { TickReader, WholeTick } from "../codec/tick_reader.js";
import { World } from "./world.js";

/** Those of the entities that have all of these unnamed components, with their values. */
export function* eachWith(entities: Iterable<Entity>, types: readonly string[]): Generator {
  for (const entity of entities) {
    const values = types.map((type) => entity.get(type));
    if (!values.includes(undefined)) yield [entity, ...values];
  }
}

export class LiveMirror implements Mirror {
  tick: number | undefined = undefined;
  timing: Timing = { tickRate: 1, farPeriod: 1 };
  #delta: Pick<WholeTick, "tick" | "stride" | "farGroups"> = { tick: 1n, stride: 1, farGroups: [] };
  readonly world = new World((name) => this.#watches(name));
  readonly #created = new Hooks<[Entity]>();
  readonly #removed = new Hooks<[Entity, Removal]>();
  readonly #changed = new Map<string, Hooks<[Change<Value>]>>();
  readonly #tagged = new Hooks<[Entity, Key, boolean]>();
  readonly #related = new Hooks<[Relation, boolean]>();
  readonly #differed = new Hooks<[Difference, Span | undefined]>();
  readonly #times = new ChangeTimes();
  /** By type, while somebody listens. That of the tags has no type. */
  readonly #inherited = new Map<string | undefined, InheritedParts>();

  get global(): Entity {
    return this.world.global;
  }

  get size(): number {
    return this.world.entities.size;
  }

  [Symbol.iterator](): Iterator<Entity> {
    return this.world.entities.values();
  }

  find(id: number): Entity | undefined {
    return this.world.shown(id);
  }

  findUid(uid: Key): Entity | undefined {
    return this.world.byUid.get(keyId(uid));
  }

  *each<Names extends string[]>(...types: Names) {
    yield* eachWith(this.world.entities.values(), types) as Generator<
      [Entity, ...{ [I in keyof Names]: Value }]
    >;
  }

  onCreate(listener: (entity: Entity) => void): Unsubscribe {
    return this.#created.add(listener);
  }

  onRemove(listener: (entity: Entity, cause: Removal) => void): Unsubscribe {
    return this.#removed.add(listener);
  }

  onChange(
    type: string,
    listener: (change: Change<Value>) => void,
    options?: HookOptions,
  ): Unsubscribe {
    if (options?.inherited) {
      return this.#onInherited(type, (difference) => {
        listener(this.#changeOf(difference));
      });
    }
    const hooks = this.#changed.get(type) ?? new Hooks();
    this.#changed.set(type, hooks);
    return hooks.add(listener);
  }

  onTag(
    listener: (entity: Entity, tag: Key, present: boolean) => void,
    options?: HookOptions,
  ): Unsubscribe {
    if (!options?.inherited) return this.#tagged.add(listener);
    return this.#onInherited(undefined, ({ entity, name, after }) => {
      listener(entity, name.key!, after !== undefined);
    });
  }

  onRelation(listener: (relation: Relation, present: boolean) => void): Unsubscribe {
    return this.#related.add(listener);
  }

  /** For every part. A component that has changed comes with the ticks that the change took. */
  onDifference(listener: (difference: Difference, span: Span | undefined) => void): Unsubscribe {
    return this.#differed.add(listener);
  }

  /**
   * Applies a tick, and calls `applied` before the hooks that follow it. Returns why the mirror now
   * differs from the server's state, if it does. Hooks tell what happened to it in either case.
   */
  show(tick: WholeTick, reader: TickReader, applied: () => void): string | undefined {
    const open = reader.open(tick);
    const { leavers } = open;
    this.#delta = { tick: tick.tick, stride: tick.stride, farGroups: tick.farGroups };
    for (const [entity, cause] of leavers) this.#removed.fire(entity, cause);
    let fault;
    try {
      open.apply();
    } catch (error) {
      fault = messageOf(error);
      for (const entity of leavers.keys()) this.world.setAside(entity, 0);
      // Others may be waiting for a section that was never reached.
      for (const entity of this.world.entities.values()) {
        if (!entity.seats[0] && !leavers.has(entity)) this.#removed.fire(entity, "out_of_view");
      }
    }
    this.tick = Number(tick.tick);
    applied();
    this.#announce(this.world.settle());
    return fault;
  }

  /** Forgets a history that the server no longer has. */
  reset(): void {
    for (const entity of this.world.entities.values()) this.#removed.fire(entity, "reset");
    for (const group of this.world.groups.values()) this.world.setGroupAside(group);
    this.#announce(this.world.settle());
  }

  #onInherited(type: string | undefined, listener: (difference: Difference) => void): Unsubscribe {
    const { global, entities } = this.world;
    const parts =
      this.#inherited.get(type) ?? new InheritedParts(type, [global, ...entities.values()]);
    this.#inherited.set(type, parts);
    const unsubscribe = parts.hooks.add(listener);
    return () => {
      unsubscribe();
      if (!parts.hooks.any && this.#inherited.get(type) === parts) this.#inherited.delete(type);
    };
  }

  #watches(name: PartName): boolean {
    if (this.#differed.any || this.#hooksFor(name)?.any) return true;
    for (const parts of this.#inherited.values()) if (parts.dependsOn(name)) return true;
    return false;
  }

  #hooksFor({ type, target }: PartName): { any: boolean } | undefined {
    if (target !== 0) return this.#related;
    return type ? this.#changed.get(type.name) : this.#tagged;
  }

  #announce(created: readonly EntityRecord[]): void {
    const differences = this.world.journal.take();
    for (const entity of created) this.#created.fire(entity);
    for (const difference of differences) this.#announceDifference(difference);
    for (const parts of this.#inherited.values()) parts.announce(differences);
  }

  #announceDifference(difference: Difference): void {
    const { entity, target, before, after } = difference;
    const { type, key } = difference.name;
    if (this.#differed.any) {
      const isComponent = type && !target;
      this.#differed.fire(
        difference,
        isComponent ? this.#times.note(this.timing, this.#delta, difference) : undefined,
      );
    }
    if (target) {
      const component = componentOf((after ?? before)!);
      this.#related.fire({ origin: entity, target, tag: key, component }, after !== undefined);
    } else if (type) {
      this.#changed.get(type.name)?.fire(this.#changeOf(difference));
    } else {
      this.#tagged.fire(entity, key!, after !== undefined);
    }
  }

  #changeOf({ entity, name, before, after }: Difference): Change<Value> {
    const { start, end } = spanOfChange(this.timing, this.#delta, entity, name.type!);
    return {
      entity,
      name: name.key,
      value: after?.value,
      previous: before?.value,
      ticks: end - start,
    };
  }
}
