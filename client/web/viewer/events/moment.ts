// One entry of the event list, whether it comes from the stream or from a search of the recording.
import type { Type, Value } from "tickwire";
import { valueLines } from "../entities/value_lines.js";
import { idText } from "../page/wording.js";

export type Kind = "event" | "presence" | "rejection";

export interface Link {
  readonly id: number;
  readonly name: string | undefined;
}

export interface Moment {
  /** Tells it from all others in the list. */
  readonly key: string;
  readonly tick: number;
  readonly kind: Kind | "note";
  readonly title: string;
  readonly pieces: readonly (string | Link)[];
}

export interface Filter {
  readonly kind: Kind | undefined;
  /** The name of an event's type. */
  readonly type: string | undefined;
  readonly entity: Link | undefined;
}

const mostFields = 12;

/** An event's fields, with a link for each id. */
export function eventPieces(
  type: Type,
  value: Value,
  nameOf: (id: number) => string | undefined,
): (string | Link)[] {
  const pieces: (string | Link)[] = [];
  for (const { path, text, link } of valueLines(type, value, "")) {
    if (text === undefined && link === undefined) continue;
    if (pieces.length === 2 * mostFields) return [...pieces, ", …"];
    pieces.push((pieces.length > 0 ? ", " : "") + (path.length > 0 ? `${path.join(".")}: ` : ""));
    pieces.push(link === undefined ? text! : { id: link, name: nameOf(link) });
  }
  return pieces;
}

export function linkText({ id, name }: Link): string {
  return name ?? idText(id);
}
