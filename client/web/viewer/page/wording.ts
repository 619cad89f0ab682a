// How entities, keys and figures read.
import type { Entity, Key } from "tickwire";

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

/** The inverse of `idText`. It also takes an id without its `#`, and as one number. */
export function idFromText(text: string): number | undefined {
  if (text === "global") return 2 ** 32;
  const [, index, generation] = /^#?(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (generation !== undefined && Number(index) >= 2 ** 32) return undefined;
  const id = Number(index) + Number(generation ?? 0) * 2 ** 32;
  return id > 0 && Number.isSafeInteger(id) ? id : undefined;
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

/** A server's reason, as a sentence. */
export function sentence(reason: string): string {
  const text = clipped(reason);
  return (
    text && text.charAt(0).toUpperCase() + text.slice(1).replace(/[.!?…]?$/, (end) => end || ".")
  );
}

export function msText(ms: number): string {
  return `${ms.toFixed(ms < 0.1 ? 3 : ms < 10 ? 2 : 1)} ms`;
}

export function countText(count: number): string {
  return wholeNumbers.format(count);
}

export function bytesText(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
