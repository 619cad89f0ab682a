// What the inspector says of an entity, line by line.
import { componentLabel, jsonText } from "tickwire";
import type { Entity, Field, Message, Relation, Value } from "tickwire";
import { clipped, keyText, tagNames } from "./wording.js";

export interface Line {
  /** 0 for a heading. */
  readonly depth: number;
  readonly label: string;
  readonly text?: string;
  /** The id of an entity, in place of text. */
  readonly link?: number;
}

/** Longer lists are cut, and say how long they are. */
const mostItems = 50;

export function* entityLines(entity: Entity): Generator<Line> {
  const tags = tagNames(entity);
  if (tags.length > 0) yield { depth: 0, label: "Tags", text: clipped(tags.join(", ")) };

  const components = entity.components().map((each) => ({ ...each, label: componentLabel(each) }));
  for (const { type, value, label } of components.sort((a, b) => a.label.localeCompare(b.label))) {
    yield* messageLines(type.message, value, { depth: 0, label: clipped(label) }, true);
  }
  yield* relationLines("Relations", entity.relations(), "target");
  yield* relationLines("Related from", entity.incoming(), "origin");
}

function* relationLines(heading: string, relations: Relation[], end: "origin" | "target") {
  if (relations.length === 0) return;
  yield { depth: 0, label: heading, text: countNote(relations.length) };
  relations.sort((a, b) => a[end].id - b[end].id);
  for (const { tag, component, ...ends } of relations.slice(0, mostItems)) {
    const label = component ? clipped(componentLabel(component)) : keyText(tag ?? "");
    yield { depth: 1, label, link: ends[end].id };
    if (component && end === "target") {
      const { message } = component.type;
      const lines = messageLines(message, component.value, { depth: 1, label: "value" }, true);
      for (const line of lines) {
        if (message.form === "wrapper") yield { ...line, depth: line.depth + 1 };
        else if (line.depth > 1) yield line;
      }
    }
  }
}

function countNote(count: number): string {
  return count > mostItems ? `${mostItems} of ${count}` : String(count);
}

/** `optional`: whether an optional inside is an object `{value}`, as docs/browser.md says. */
function* messageLines(
  message: Message,
  value: Value,
  at: Line,
  optional: boolean,
): Generator<Line> {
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

function* fieldLines(field: Field, value: Value, at: Line): Generator<Line> {
  if (field.shape === "optional" && value === null) {
    yield { ...at, text: "null" };
  } else if (field.shape === "single" || field.shape === "optional") {
    yield* itemLines(field, value, at);
  } else {
    const items = [...(value as Value[] | Map<Value, Value>).entries()];
    const entryValue = field.shape === "map" ? field.message?.fields[1] : undefined;
    yield { ...at, text: `[${countNote(items.length)}]` };
    for (const [key, item] of items.slice(0, mostItems)) {
      const place = inside(at, clipped(typeof key === "string" ? key : jsonText(key)));
      yield* entryValue ? fieldLines(entryValue, item, place) : itemLines(field, item, place);
    }
  }
}

function* itemLines(field: Field, value: Value, at: Line): Generator<Line> {
  if (field.message) yield* messageLines(field.message, value, at, field.shape === "optional");
  else if (field.kind === "entity" && value !== 0) yield { ...at, link: Number(value) };
  else yield { ...at, text: scalarText(field, value as string | number | bigint | boolean) };
}

function inside({ depth }: Line, label: string): Line {
  return { depth: depth + 1, label };
}

function scalarText({ kind, precision }: Field, value: string | number | bigint | boolean): string {
  if (kind === "entity") return "none";
  if (kind === "string") return clipped(JSON.stringify(value));
  if (typeof value !== "number" || (kind !== "float" && kind !== "double")) return String(value);
  if (Object.is(value, -0)) return "-0";
  if (kind === "float") return String(Number(value.toPrecision(7)));
  return String(precision > 0 ? Number(value.toPrecision(15)) : value);
}
