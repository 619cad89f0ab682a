import type { EntityRecord } from "./entity_record.js";
import type { Part, PartName } from "./part.js";

/** A part as it showed before a tick and after it. */
export interface Difference {
  readonly entity: EntityRecord;
  readonly name: PartName;
  /** The other end of a relation, which may have gone with it. */
  readonly target: EntityRecord | undefined;
  readonly before: Part | undefined;
  readonly after: Part | undefined;
}

type Note = Pick<Difference, "name" | "target" | "before">;

/** Remembers how watched parts showed before a tick, so that hooks get only its net effect. */
export class Journal {
  #notes = new Map<EntityRecord, Map<string, Note>>();

  constructor(
    readonly watches: (name: PartName) => boolean,
    private readonly shown: (id: number) => EntityRecord | undefined,
  ) {}

  /** Call it before the part, or whether it shows, changes. */
  note(entity: EntityRecord, name: PartName): void {
    if (!this.watches(name)) return;
    let notes = this.#notes.get(entity);
    if (!notes) this.#notes.set(entity, (notes = new Map<string, Note>()));
    if (notes.has(name.id)) return;
    const before = showing(entity, name)?.copy();
    notes.set(name.id, { name, before, target: this.shown(name.target) });
  }

  take(): Difference[] {
    const differences: Difference[] = [];
    for (const [entity, notes] of this.#notes) {
      for (const { name, before, target } of notes.values()) {
        const after = showing(entity, name);
        if (before && after ? before.hasSameValueAs(after) : before === after) continue;
        differences.push({
          entity,
          name,
          before,
          after,
          target: target ?? this.shown(name.target),
        });
      }
    }
    this.#notes.clear();
    return differences;
  }
}

function showing(entity: EntityRecord, name: PartName): Part | undefined {
  const part = entity.parts.get(name.id);
  return part && entity.shows(part) ? part : undefined;
}
