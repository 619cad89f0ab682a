// States and values in the JSON of `tickwire-client state`.
import type { Component, Entity } from "./entity.js";
import { narrowed, type Key } from "./key.js";
import type { Mirror } from "./mirror.js";
import type { Field, Message, Type, Value } from "./schema.js";
import { keepsWrapper } from "./codec/value_reader.js";

export type Json = boolean | number | string | null | Json[] | { [key: string]: Json };

/**
 * A value as `tickwire-client` prints it: floats in their shortest form; NaN, infinities and
 * integers past 2^53 as strings; maps as objects or pairs.
 */
export function valueJson(type: Type, value: Value): Json {
  return messageJson(type.message, value, true);
}

/** The whole state, in the JSON that `tickwire-client state` prints and `--scene` reads. */
export function stateJson<Types>(mirror: Mirror<Types>): string {
  const entities = [...mirror, mirror.global]
    .sort((a, b) => a.id - b.id)
    .map((entity) => [entity, entityJson(entity)] as const)
    .filter(([entity, json]) => entity !== mirror.global || Object.keys(json).length > 1);
  return jsonText({ tick: mirror.tick ?? 0, entities: entities.map(([, json]) => json) });
}

/** Like `JSON.stringify`, but it keeps the sign of zero, and takes any `Value`. */
export function jsonText(value: Value): string {
  if (Object.is(value, -0)) return "-0.0";
  if (typeof value === "number" || typeof value === "bigint") {
    return JSON.stringify(numberJson(value));
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(jsonText).join()}]`;
  if (value instanceof Map) return jsonText([...(value as Map<Value, Value>)]);
  const members = Object.entries(value as Record<string, Value | undefined>).flatMap(
    ([name, item]) => (item === undefined ? [] : `${JSON.stringify(name)}:${jsonText(item)}`),
  );
  return `{${members.join()}}`;
}

/** As in `Body`, `int:hp` or `int:["slot", 1]`. */
export function componentLabel({ type, name }: Pick<Component, "type" | "name">): string {
  if (name === undefined) return type.name;
  const bare = typeof name === "string" && /^[^-\d"[{]/.test(name);
  return `${type.name}:${bare ? name : nameText(name)}`;
}

function nameText(name: Key): string {
  if (typeof name === "object") return `[${name.map(nameText).join(", ")}]`;
  return typeof name === "string" ? JSON.stringify(name) : String(name);
}

function entityJson<Types>(entity: Entity<Types>): Record<string, Json> {
  const json: Record<string, Json> = { id: entity.id };
  const tags = entity.tags().map(keyJson);
  const components = entity
    .components()
    .map((each) => [componentLabel(each), valueJson(each.type, each.value)] as const);
  const relations = entity.relations().map(({ tag, component, target }): Json => {
    if (!component) return { tag: keyJson(tag!), target: target.id };
    const value = valueJson(component.type, component.value);
    return { component: componentLabel(component), target: target.id, value };
  });
  if (entity.uid !== undefined) json["uid"] = keyJson(entity.uid);
  if (tags.length > 0) json["tags"] = tags;
  if (components.length > 0) json["components"] = Object.fromEntries(components);
  if (relations.length > 0) json["relations"] = relations;
  return json;
}

function keyJson(key: Key): Json {
  if (typeof key === "bigint") return { number: String(key) };
  return typeof key === "object" ? key.map(keyJson) : key;
}

function messageJson(message: Message, value: Value, nullIsTaken: boolean): Json {
  if (message.form === "wrapper" && !keepsWrapper(message, nullIsTaken)) {
    return fieldJson(message.fields[0]!, value);
  }
  const members = value as Record<string, Value>;
  return Object.fromEntries(
    message.fields
      .filter(({ name }) => Object.hasOwn(members, name))
      .map((field) => [field.name, fieldJson(field, members[field.name] ?? null)]),
  );
}

function fieldJson(field: Field, value: Value): Json {
  switch (field.shape) {
    case "optional":
      return value === null ? null : itemJson(field, value);
    case "single":
      return itemJson(field, value);
    case "array":
    case "list":
      return (value as Value[]).map((item) => itemJson(field, item));
    case "map": {
      const [keys, values] = field.message!.fields as [Field, Field];
      const pairs = [...(value as Map<Value, Value>)].map(([key, item]): [Json, Json] => [
        fieldJson(keys, key),
        fieldJson(values, item),
      ]);
      const named = keys.shape === "single" && /int|enum|entity|string/.test(keys.kind);
      return named ? Object.fromEntries(pairs as [string, Json][]) : pairs;
    }
  }
}

function itemJson(field: Field, value: Value): Json {
  if (field.message) return messageJson(field.message, value, field.shape === "optional");
  if (typeof value === "bigint") return numberJson(value);
  if (typeof value !== "number") return value as Json;
  if (field.kind === "float") return numberJson(shortestFloat(value));
  return numberJson(field.precision > 0 ? nearestDecimal(value, field.precision) : value);
}

/** 3248 steps of 0.01 print as 32.48, though their product is 32.480000000000004. */
function nearestDecimal(value: number, precision: number): number {
  const steps = Math.round(value / precision);
  const perUnit = 1 / precision;
  return Number.isInteger(perUnit) && Math.abs(steps) < 2 ** 53 ? steps / perUnit : value;
}

function numberJson(value: number | bigint): number | string {
  const number = typeof value === "bigint" ? narrowed(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : String(number);
}

function shortestFloat(value: number): number {
  for (let digits = 1; digits < 10 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}
