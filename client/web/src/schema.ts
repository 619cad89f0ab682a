// A game's types, as the handshake describes them. schema.proto is the specification.

/** A field's value. docs/guides/browser.md says which C++ type becomes what. */
export type Value =
  | boolean
  | number
  | bigint
  | string
  | null
  | readonly Value[]
  | ReadonlyMap<Value, Value>
  | { readonly [field: string]: Value };

export type FieldKind =
  | "bool"
  | "int8"
  | "uint8"
  | "int16"
  | "uint16"
  | "int32"
  | "uint32"
  | "int64"
  | "uint64"
  | "float"
  | "double"
  | "entity"
  | "enum"
  | "string"
  | "message";

export interface Field {
  readonly name: string;
  readonly number: number;
  readonly kind: FieldKind;
  readonly shape: "single" | "optional" | "array" | "list" | "map";
  /** Of an array. */
  readonly length: number;
  /** 0 for a field that arrives bit for bit. */
  readonly precision: number;
  /** The type of its items, if `kind` is "message". */
  readonly message: Message | undefined;
  /** The names of an enum's numbers. */
  readonly enumerators: ReadonlyMap<bigint, string>;
}

export interface Message {
  readonly name: string;
  readonly form: "struct" | "wrapper" | "variant" | "entry";
  readonly fields: readonly Field[];
}

/** A number in a fixed place of a component. */
export interface Lane {
  /** As in `at.x` or `ends.1.y`. */
  readonly path: string;
  readonly field: Field;
}

/** What the game said of how a field of a component gets from one value to the next. */
export interface Motion {
  readonly kind: "angle" | "quaternion" | "snap";
  /** The field's lanes. */
  readonly firstLane: number;
  readonly lanes: number;
  /** An angle's full turn, or the distance over which the component jumps. */
  readonly amount: number;
}

/** Something that the game declared. */
export interface Type {
  readonly name: string;
  readonly formerNames: readonly string[];
  readonly kind: "component" | "command" | "event" | "join" | "input" | "unknown";
  readonly message: Message;
  readonly ownerOnly: boolean;
  readonly lanes: readonly Lane[];
  /** The lanes that the game declared as an entity's x and y. */
  readonly position: readonly [number, number] | undefined;
  readonly motions: readonly Motion[];
  /** How many times a second the room samples it, or 0 for every tick. */
  readonly rate: number;
  /** Of a command: it is the players' input, for `Client.setInput`. */
  readonly eachTick: boolean;
  /** Of a component: a View can predict it. */
  readonly predicted: boolean;
  /** @internal */
  readonly number: number;
  /** @internal The first lane of each field that has lanes, in order. */
  readonly firstLanes: ReadonlyMap<Field, number>;
}

export interface Schema {
  readonly game: string;
  readonly build: string;
  readonly types: readonly Type[];
}
