// A component or an event, line by line.
import { jsonText } from "tickwire";
import type { Field, Message, Type, Value } from "tickwire";
import { clipped } from "../page/wording.js";

export interface ValueLine {
  /** 0 for the value as a whole. */
  readonly depth: number;
  readonly label: string;
  /** The way to it in the value's JSON. */
  readonly path: readonly string[];
  readonly text?: string;
  /** The id of an entity, in place of text. */
  readonly link?: number;
  readonly numeric?: boolean;
}

/** Longer lists are cut, and say how long they are. */
export const mostItems = 50;

export function countNote(count: number): string {
  return count > mostItems ? `${mostItems} of ${count}` : String(count);
}

export function valueLines(type: Type, value: Value, label: string): Generator<ValueLine> {
  return messageLines(type.message, value, { depth: 0, label, path: [] }, true);
}

/** `optional`: whether an optional inside is an object `{value}`, as docs/guides/browser.md says. */
function* messageLines(
  message: Message,
  value: Value,
  at: ValueLine,
  optional: boolean,
): Generator<ValueLine> {
  const [first] = message.fields;
  if (message.form === "wrapper" && first && !(optional && first.shape === "optional")) {
    yield* fieldLines(first, value, at);
    return;
  }
  yield at;
  for (const field of message.fields) {
    const inner = (value as Record<string, Value | undefined>)[field.name];
    if (inner !== undefined) yield* fieldLines(field, inner, inside(at, field.name));
  }
}

function* fieldLines(field: Field, value: Value, at: ValueLine): Generator<ValueLine> {
  if (field.shape === "optional" && value === null) {
    yield { ...at, text: "null" };
  } else if (field.shape === "single" || field.shape === "optional") {
    yield* itemLines(field, value, at);
  } else {
    const items = [...(value as Value[] | Map<Value, Value>).entries()];
    const [keys, values] = field.shape === "map" ? field.message!.fields : [];
    // JSON has a map as an object if its keys can be names, and as a list of pairs if not.
    const inPairs = keys && !(keys.shape === "single" && /int|enum|entity|string/.test(keys.kind));
    yield { ...at, text: `[${countNote(items.length)}]` };
    for (const [i, [key, item]] of items.slice(0, mostItems).entries()) {
      const label =
        typeof key === "string" || typeof key === "bigint" ? String(key) : jsonText(key);
      const place = inside(at, label, inPairs ? [String(i), "1"] : [label]);
      yield* values ? fieldLines(values, item, place) : itemLines(field, item, place);
    }
  }
}

function* itemLines(field: Field, value: Value, at: ValueLine): Generator<ValueLine> {
  if (field.message) {
    yield* messageLines(field.message, value, at, field.shape === "optional");
  } else if (field.kind === "entity" && value !== 0) {
    yield { ...at, link: Number(value) };
  } else {
    const text = scalarText(field, value as string | number | bigint | boolean);
    yield { ...at, text, numeric: /int|float|double/.test(field.kind) };
  }
}

function inside({ depth, path }: ValueLine, label: string, steps = [label]): ValueLine {
  return { depth: depth + 1, label: clipped(label), path: [...path, ...steps] };
}

function scalarText({ kind, precision }: Field, value: string | number | bigint | boolean): string {
  if (kind === "entity") return "none";
  if (kind === "string") return clipped(JSON.stringify(value));
  if (typeof value !== "number" || (kind !== "float" && kind !== "double")) return String(value);
  if (Object.is(value, -0)) return "-0";
  if (kind === "float") return String(Number(value.toPrecision(7)));
  return String(precision > 0 ? Number(value.toPrecision(15)) : value);
}
