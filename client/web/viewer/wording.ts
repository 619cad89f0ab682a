// How entities, keys and figures read.
import { componentLabel, type Entity, type Key } from "tickwire";

const longestText = 300;
const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function clipped(text: string): string {
  return text.length > longestText ? `${text.slice(0, longestText)}…` : text;
}

export function keyText(key: Key): string {
  return clipped(typeof key === "object" ? `(${key.map(keyText).join(", ")})` : String(key));
}

/** The index, and the generation if the index has been used before. */
export function idText(id: number): string {
  const generation = Math.floor(id / 2 ** 32);
  if (id === 2 ** 32) return "global";
  return `#${id % 2 ** 32}${generation > 0 ? `.${generation}` : ""}`;
}

/** Its uid, or else the first string field called `name`. */
export function givenName(entity: Entity): string | undefined {
  if (entity.uid !== undefined) return keyText(entity.uid);
  for (const { value } of entity.components()) {
    const name = (value as { name?: unknown } | null)?.name;
    if (typeof name === "string" && name !== "") return clipped(name);
  }
  return undefined;
}

export function nameOf(entity: Entity): string {
  return givenName(entity) ?? idText(entity.id);
}

export function tagNames(entity: Entity): string[] {
  return entity.tags().map(keyText).sort();
}

export function componentNames(entity: Entity): string[] {
  return entity.components().map(componentLabel).sort();
}

export function countText(count: number): string {
  return wholeNumbers.format(count);
}

export function bytesText(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
