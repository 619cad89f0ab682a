import type { Key } from "./key.js";
import type { Type, Value } from "./schema.js";

/** The id of the entity that holds a game's variables. */
export const globalId = 2 ** 32;

/** A game's types by name, as in `{Body: {x: number; y: number}}`. Without one, any name goes. */
export type AnyTypes = Record<string, Value>;

export interface Component {
  readonly type: Type;
  readonly name: Key | undefined;
  readonly value: Value;
}

export interface Relation<Types = AnyTypes> {
  readonly origin: Entity<Types>;
  readonly target: Entity<Types>;
  /** Its tag or, if it carries a component, that component's name. */
  readonly tag: Key | undefined;
  readonly component: Component | undefined;
}

/**
 * An entity of a mirror. It is the same object for as long as it is in view, and empty after that.
 * Like the C++ registry, `get`, `has`, `hasTag` and `target` also find what it inherits by IsA.
 */
export interface Entity<Types = AnyTypes> {
  /** The server's id, which components and events hold. */
  readonly id: number;
  readonly uid: Key | undefined;
  /** False once it was destroyed or went out of view. */
  readonly alive: boolean;

  /** A component's value, which never changes: a later tick makes a new one. */
  get<Name extends keyof Types & string>(type: Name, name?: Key): Readonly<Types[Name]> | undefined;
  has(type: keyof Types & string, name?: Key): boolean;
  /** One number of its own unnamed component, by its index in `Type.lanes`. Allocates nothing. */
  lane(type: keyof Types & string, index: number): number | undefined;
  hasTag(tag: Key): boolean;
  /** The target of a relation; of several, the first. */
  target(tag: Key): Entity<Types> | undefined;
  /** The targets of its own relations with this tag, in order of index. */
  targets(tag: Key): Entity<Types>[];
  /** The entities that have this relation to it, in order of index. */
  origins(tag: Key): Entity<Types>[];

  /** What it holds itself. */
  components(): Component[];
  tags(): Key[];
  relations(): Relation<Types>[];
  /** The relations that point to it. */
  incoming(): Relation<Types>[];
}
