// What the inspector says of an entity, line by line.
import { componentLabel } from "tickwire";
import type { Component, Entity, Relation } from "tickwire";
import { clipped, keyText, nameOf } from "../page/wording.js";
import { allComponents, lineage, tagNames } from "./inheritance.js";
import { countNote, mostItems, valueLines } from "./value_lines.js";

/** Where a number is kept. */
export interface FieldPlace {
  readonly entity: number;
  /** As `componentLabel` has it. */
  readonly component: string;
  /** For a component on a relation, or else 0. */
  readonly target: number;
  readonly path: readonly string[];
}

export interface Line {
  /** The same from tick to tick, for as long as the line means the same. */
  readonly key: string;
  /** 0 for a heading. */
  readonly depth: number;
  readonly label: string;
  readonly text?: string | undefined;
  /** The id of an entity, in place of text. */
  readonly link?: number | undefined;
  /** Of a number. */
  readonly place?: FieldPlace | undefined;
}

export function* entityLines(entity: Entity): Generator<Line> {
  const tags = tagNames(entity);
  if (tags.length > 0)
    yield { key: "tags", depth: 0, label: "Tags", text: clipped(tags.join(", ")) };

  for (const { holder, label, ...component } of allComponents(entity)) {
    const heading = holder === entity ? label : `${label}, from ${nameOf(holder)}`;
    yield* componentLines(component, holder, 0, clipped(heading), 0);
  }
  const [, ...bases] = lineage(entity);
  const inherited = bases
    .flatMap((base) => base.relations())
    .filter(({ tag, component, target }) => !component && entity.target(tag!) === target);
  yield* relationLines("Relations", entity.relations(), "target");
  yield* relationLines("Inherited relations", inherited, "target");
  yield* relationLines("Related from", entity.incoming(), "origin");
}

function* componentLines(
  component: Component,
  holder: Entity,
  target: number,
  heading: string,
  indent: number,
): Generator<Line> {
  const whole = { entity: holder.id, component: componentLabel(component), target };
  for (const { path, numeric, ...line } of valueLines(component.type, component.value, heading)) {
    const place = { ...whole, path };
    const key = JSON.stringify([place, line.link, numeric]);
    yield { ...line, key, depth: line.depth + indent, place: numeric ? place : undefined };
  }
}

function* relationLines(heading: string, relations: Relation[], end: "origin" | "target") {
  if (relations.length === 0) return;
  yield { key: heading, depth: 0, label: heading, text: countNote(relations.length) };
  relations.sort((a, b) => a[end].id - b[end].id);
  for (const { tag, component, ...ends } of relations.slice(0, mostItems)) {
    const label = component ? clipped(componentLabel(component)) : keyText(tag ?? "");
    const link = ends[end].id;
    yield { key: [heading, typeof tag, label, link].join(), depth: 1, label, link };
    if (!component || end === "origin") continue;
    const isBare = component.type.message.form === "wrapper";
    for (const line of componentLines(component, ends.origin, link, "value", isBare ? 2 : 1)) {
      if (line.depth > 1) yield line;
    }
  }
}
