// What an entity has, with all that it inherits by IsA.
import { componentLabel, type Component, type Entity } from "tickwire";
import { keyText } from "../page/wording.js";

/** The entity, its prefab, and that one's prefab in turn. */
export function lineage(entity: Entity): Entity[] {
  const chain = [entity];
  for (let base = entity.targets("IsA")[0]; base; base = base.targets("IsA")[0]) {
    // A server refuses cycles, so this guards only against a damaged stream.
    if (chain.includes(base)) break;
    chain.push(base);
  }
  return chain;
}

export interface HeldComponent extends Component {
  readonly label: string;
  readonly holder: Entity;
}

/** In the order of their labels. */
export function allComponents(entity: Entity): HeldComponent[] {
  const found = new Map<string, HeldComponent>();
  for (const holder of lineage(entity)) {
    for (const component of holder.components()) {
      const label = componentLabel(component);
      if (!found.has(label)) found.set(label, { ...component, label, holder });
    }
  }
  return [...found.values()].sort((a, b) => (a.label < b.label ? -1 : 1));
}

export function componentNames(entity: Entity): string[] {
  return allComponents(entity).map(({ label }) => label);
}

export function tagNames(entity: Entity): string[] {
  return [...new Set(lineage(entity).flatMap((each) => each.tags().map(keyText)))].sort();
}

/** The entity itself or its nearest prefab, whichever first has that unnamed component. */
export function holderOf(entity: Entity, type: string): Entity | undefined {
  const holds = (each: Entity) => each.lane(type, 0) !== undefined;
  return holds(entity) ? entity : lineage(entity).find(holds);
}
