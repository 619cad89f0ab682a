import { isInheritance, type EntityRecord } from "./entity_record.js";
import { Hooks } from "./hooks.js";
import type { Difference } from "./journal.js";
import type { Part, PartName } from "./part.js";

/** Follows what entities can read of one component type, or of the tags, with what they inherit. */
export class InheritedParts {
  readonly hooks = new Hooks<[Difference]>();
  readonly #known = new Map<EntityRecord, Map<string, Part>>();

  /** Without a `type` it follows the tags. `entities` are all that there are now. */
  constructor(
    private readonly type: string | undefined,
    entities: Iterable<EntityRecord>,
  ) {
    for (const entity of entities) this.#reread(entity);
  }

  /** Whether a change of this part can change what an entity reads. */
  dependsOn(name: PartName): boolean {
    return this.#follows(name) || isInheritance(name);
  }

  /** `differences` are those of a tick, in what the entities hold themselves. */
  announce(differences: readonly Difference[]): void {
    const affected = new Set<EntityRecord>();
    for (const { entity, name } of differences) if (this.dependsOn(name)) affected.add(entity);
    for (const entity of affected) {
      for (const heir of entity.origins("IsA")) affected.add(heir);
      for (const difference of this.#reread(entity)) this.hooks.fire(difference);
    }
  }

  #follows({ type, target }: PartName): boolean {
    return target === 0 && type?.name === this.type;
  }

  #reread(entity: EntityRecord): Difference[] {
    const known = this.#known.get(entity) ?? new Map<string, Part>();
    const now = entity.alive ? entity.readable((name) => this.#follows(name)) : undefined;
    const differences = [];
    for (const [id, { name }] of new Map([...known, ...(now ?? [])])) {
      const [before, after] = [known.get(id), now?.get(id)];
      if (before && after && before.hasSameValueAs(after)) continue;
      differences.push({ entity, name, target: undefined, before, after });
      if (after) known.set(id, after.copy());
      else known.delete(id);
    }
    if (known.size > 0) this.#known.set(entity, known);
    else this.#known.delete(entity);
    return differences;
  }
}
