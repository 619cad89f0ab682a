// The "Colour by" menu: sorts entities into categories, each with a colour.
import type { Entity, Schema } from "tickwire";
import { byId } from "../page/dom.js";
import { Palette } from "../page/palette.js";
import { componentNames, holderOf, tagNames } from "../entities/inheritance.js";

/** Gives "" for an entity that falls in no category. */
type Classify = (entity: Entity) => string;

export class Colouring {
  readonly #menu = byId("colour", HTMLSelectElement);
  #ways = new Map<string, Classify>();
  #palette = new Palette();
  #classify: Classify | undefined;

  constructor(changed: () => void) {
    this.#menu.addEventListener("change", () => {
      this.#choose();
      changed();
    });
  }

  useSchema(schema: Schema): void {
    const fields = fieldWays(schema);
    this.#ways = new Map([
      ["Kind", (entity) => tagNames(entity).join(", ") || componentNames(entity).join(", ")],
      ["Components", (entity) => componentNames(entity).join(", ")],
      ["Tags", (entity) => tagNames(entity).join(", ")],
      ...fields,
    ]);
    this.#menu.replaceChildren(...[...this.#ways.keys()].map((name) => new Option(name, name)));
    this.#menu.value = [...fields.keys()][0] ?? "Kind";
    this.#choose();
  }

  categoryOf(entity: Entity): string {
    return this.#classify?.(entity) ?? "";
  }

  colourOf(category: string): string {
    return this.#palette.colourOf(category);
  }

  #choose(): void {
    this.#classify = this.#ways.get(this.#menu.value);
    this.#palette = new Palette();
  }
}

/** One way for each name of an enum field, since `Archer.side` and `Arrow.side` mean the same. */
function fieldWays({ types }: Schema): Map<string, Classify> {
  const ways = new Map<string, Classify>();
  for (const type of types.filter(({ kind }) => kind === "component")) {
    type.lanes.forEach(({ path, field }, lane) => {
      if (field.enumerators.size === 0) return;
      const label = `Field: ${path === "value" ? type.name : path}`;
      const earlier = ways.get(label);
      ways.set(label, (entity) => {
        const number = holderOf(entity, type.name)?.lane(type.name, lane);
        if (number === undefined) return earlier?.(entity) ?? "";
        return field.enumerators.get(BigInt(number)) ?? String(number);
      });
    });
  }
  return ways;
}
