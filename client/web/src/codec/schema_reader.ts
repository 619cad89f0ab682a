// Links the handshake's tables into a Schema, and lays out each component's lanes.
import { TickwireError } from "../error.js";
import type * as wire from "../generated/tickwire/v1/schema.js";
import type { Field, Lane, Message, Motion, Schema, Type } from "../schema.js";

// In the order of their numbers in schema.proto.
const typeKinds = ["component", "command", "event", "join", "input"] as const;
const forms = ["struct", "wrapper", "variant", "entry"] as const;
const motionKinds = [undefined, "angle", "quaternion", "snap"] as const;
const shapes = ["single", "optional", "array", "list", "map"] as const;
// prettier-ignore
const fieldKinds = [
  "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
  "float", "double", "entity", "enum", "string", "message",
] as const;

const mostLanes = 256;
export const deepestValue = 100;

function item<T>(list: readonly T[], index: number, what: string): T {
  const found = list[index];
  if (found === undefined) throw new TickwireError(`the schema has no ${what} ${index}`);
  return found;
}

export function readSchema(schema: wire.Schema): Schema {
  const enums = schema.enums.map(
    // Where two enumerators share a number, the first one names it.
    ({ enumerators }) => new Map(enumerators.map((e) => [e.number, e.name] as const).reverse()),
  );
  const messages = schema.messages.map(({ name, form }) => ({
    name,
    form: item(forms, form, "form"),
    fields: [] as Field[],
  }));
  schema.messages.forEach((message, index) => {
    messages[index]!.fields = message.fields.map((field, position) => {
      const kind = item(fieldKinds, field.kind, "kind of field");
      return {
        name: field.name,
        number: position + 1,
        kind,
        shape: item(shapes, field.shape, "shape"),
        length: field.length,
        precision: field.precision,
        message: kind === "message" ? item(messages, field.target, "message") : undefined,
        enumerators: kind === "enum" ? item(enums, field.target, "enum") : new Map(),
      };
    });
  });
  return {
    game: schema.game,
    build: schema.build,
    types: schema.types.map((type, number) => readType(type, number, messages)),
  };
}

function readType(type: wire.Type, number: number, messages: readonly Message[]): Type {
  const message = item(messages, type.message, "message");
  const lanes: Lane[] = [];
  const firstLanes = new Map<Field, number>();

  function addLanes(field: Field, path: string, depth: number): void {
    if (depth > deepestValue || field.kind === "string" || field.message?.fields.length === 0) {
      throw new TickwireError(`the schema gives lanes to ${type.name}.${path}, which is not flat`);
    }
    for (let i = 0; i < itemCount(field); i++) {
      const place = field.shape === "array" ? `${path}.${i}` : path;
      if (!field.message) lanes.push({ path: place, field });
      if (lanes.length > mostLanes) throw new TickwireError(`${type.name} has too many lanes`);
      for (const inner of field.message?.fields ?? []) {
        const wrapped = field.message?.form === "wrapper";
        addLanes(inner, wrapped ? place : `${place}.${inner.name}`, depth + 1);
      }
    }
  }

  for (const fieldNumber of type.laneFields) {
    const field = item(message.fields, fieldNumber - 1, `field of ${type.name} at`);
    firstLanes.set(field, lanes.length);
    addLanes(field, field.name, 0);
  }
  const [x, y] = type.positionLanes.filter((lane) => lane < lanes.length);
  return {
    name: type.name,
    formerNames: type.formerNames,
    kind: (typeKinds as readonly Type["kind"][])[type.kind] ?? "unknown",
    message,
    ownerOnly: type.ownerOnly,
    rate: type.rate,
    eachTick: type.eachTick,
    predicted: type.predicted,
    lanes,
    position: x === undefined || y === undefined ? undefined : [x, y],
    motions: type.motions.flatMap((motion) => {
      const kind = (motionKinds as readonly (Motion["kind"] | undefined)[])[motion.kind];
      if (kind) item(lanes, motion.firstLane + Math.max(motion.lanes - 1, 0), "lane");
      return kind ? { ...motion, kind } : [];
    }),
    number,
    firstLanes,
  };
}

/** How many items a flat field has. */
export function itemCount(field: Field): number {
  return field.shape === "array" ? field.length : 1;
}

export function typeAt(schema: Schema, number: number): Type {
  return item(schema.types, number, "type");
}
