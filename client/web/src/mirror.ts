import type { AnyTypes, Entity, Relation } from "./entity.js";
import type { Unsubscribe } from "./state/hooks.js";
import type { Key } from "./key.js";

/** "reset" means that the room has gone back to a save, or is another one altogether. */
export type Removal = "destroyed" | "out_of_view" | "reset";

/** A component that came, changed or went. */
export interface Change<T, Types = AnyTypes> {
  readonly entity: Entity<Types>;
  readonly name: Key | undefined;
  /** Undefined if it went. */
  readonly value: T | undefined;
  /** Undefined if it came. */
  readonly previous: T | undefined;
  /**
   * How many ticks the change took, and so for how many to glide. It is over 1 if the room thins
   * this client's ticks, or samples the component or the entity's cell.
   */
  readonly ticks: number;
}

export interface HookOptions {
  /**
   * Report what `get` or `hasTag` would give, so also a change of an entity's prefab or the loss of
   * an override. Otherwise a hook hears only of what the entity holds itself.
   */
  readonly inherited?: boolean;
}

/**
 * A read-only copy of what this client may see of the world. It shows only whole ticks.
 *
 * In a tick `onRemove` runs first, on the intact old state. Then the tick is applied, and
 * `onCreate` and the other hooks run. They see only the net effect, also of a snapshot, and that
 * includes the parts of entities that come and go.
 */
export interface Mirror<Types = AnyTypes> extends Iterable<Entity<Types>> {
  /** The tick that it shows, or undefined before the first. */
  readonly tick: number | undefined;
  /** Holds the game's variables. It always exists, and `size` and iteration leave it out. */
  readonly global: Entity<Types>;
  readonly size: number;

  find(id: number): Entity<Types> | undefined;
  findUid(uid: Key): Entity<Types> | undefined;
  /** Each entity that has or inherits all of these unnamed components, with their values. */
  each<Names extends (keyof Types & string)[]>(
    ...types: Names
  ): Generator<[Entity<Types>, ...{ [I in keyof Names]: Readonly<Types[Names[I]]> }]>;

  onCreate(listener: (entity: Entity<Types>) => void): Unsubscribe;
  onRemove(listener: (entity: Entity<Types>, cause: Removal) => void): Unsubscribe;
  /** For components of this type under any name, but not those on relations. */
  onChange<Name extends keyof Types & string>(
    type: Name,
    listener: (change: Change<Readonly<Types[Name]>, Types>) => void,
    options?: HookOptions,
  ): Unsubscribe;
  onTag(
    listener: (entity: Entity<Types>, tag: Key, present: boolean) => void,
    options?: HookOptions,
  ): Unsubscribe;
  /** Also runs, with `present`, when the component that a relation carries changes. */
  onRelation(listener: (relation: Relation<Types>, present: boolean) => void): Unsubscribe;
}
