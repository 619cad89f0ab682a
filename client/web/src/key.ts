import { compareBytes, fromUtf8, toUtf8 } from "./codec/bytes.js";
import { TickwireError } from "./error.js";
import { Key as WireKey } from "./generated/tickwire/v1/key.js";

/** A uid, a tag, a component's name or a relation's tag. A number past 2^53 is a bigint. */
export type Key = string | number | bigint | readonly Key[];

/** @internal */
export function narrowed(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** @internal */
export function keyFromWire({ kind }: WireKey): Key {
  switch (kind?.$case) {
    case "text":
      return fromUtf8(kind.value);
    case "number":
      return narrowed(kind.value);
    case "tuple":
      return Object.freeze(kind.value.items.map(keyFromWire));
    case undefined:
      throw new TickwireError("a key is empty");
  }
}

function keyToWire(key: Key): WireKey {
  if (typeof key === "string") return { kind: { $case: "text", value: toUtf8(key) } };
  if (typeof key !== "object") return { kind: { $case: "number", value: BigInt(key) } };
  return { kind: { $case: "tuple", value: { items: key.map(keyToWire) } } };
}

/** @internal Equal for equal keys only, also where their text is not UTF-8. */
export function wireKeyId(key: WireKey | undefined): string {
  const kind = key?.kind;
  switch (kind?.$case) {
    case "text":
      return `"${kind.value.join()}"`;
    case "number":
      return String(kind.value);
    case "tuple":
      return `[${kind.value.items.map(wireKeyId).join()}]`;
    case undefined:
      return "";
  }
}

/** @internal */
export function keyId(key: Key | undefined): string {
  return key === undefined ? "" : wireKeyId(keyToWire(key));
}

/** @internal A copy that does not keep the frame that it came in alive. */
export function detachedKey(key: WireKey | undefined): WireKey | undefined {
  return key?.kind && WireKey.decode(WireKey.encode(key).finish());
}

const kindOrder = [undefined, "text", "number", "tuple"];

/** @internal */
export function compareKeys(left: WireKey | undefined, right: WireKey | undefined): number {
  const a = left?.kind;
  const b = right?.kind;
  if (a?.$case === "text" && b?.$case === "text") return compareBytes(a.value, b.value);
  if (a?.$case === "number" && b?.$case === "number") return Number(a.value - b.value);
  if (a?.$case === "tuple" && b?.$case === "tuple") {
    // A missing item is no key, which comes first.
    for (let i = 0; i < Math.max(a.value.items.length, b.value.items.length); i++) {
      const order = compareKeys(a.value.items[i], b.value.items[i]);
      if (order !== 0) return order;
    }
  }
  return kindOrder.indexOf(a?.$case) - kindOrder.indexOf(b?.$case);
}
