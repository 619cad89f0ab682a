// A component's value between two ticks.
import type { Field, Message, Motion, Type, Value } from "./schema.js";
import { keepsWrapper } from "./codec/value_reader.js";

export type Struct = Readonly<Record<string, Value>>;
/** Gives the value between two numbers of a field. It is called in the order of their lanes. */
export type Mix = (field: Field, from: number | bigint, to: number | bigint) => Value;

/**
 * The value of a component a `fraction` of the way from one tick's to the next one's. Numbers move
 * in a straight line, or as the game's `angle`, `quaternion` and `snap_over` say, also inside
 * structs, arrays and optionals. All else keeps its old value until the fraction is 1.
 * `ticks` lie between the two values, as in `Change`.
 */
export function interpolate<T>(type: Type, from: T, to: T, fraction: number, ticks = 1): T {
  if (fraction >= 1) return to;
  if (!(fraction > 0)) return from;
  const [a, b] = [from as Value, to as Value];
  const turned: Record<string, Value> = {};
  for (const [field, firstLane] of type.firstLanes) {
    for (const motion of type.motions.filter((each) => each.firstLane === firstLane)) {
      const [start, end] = [(a as Struct)[field.name]!, (b as Struct)[field.name]!];
      const pairs: Pair[] = [];
      mixField(field, start, end, (_, x, y) => pairs.push([Number(x), Number(y)]));
      if (motion.kind === "snap") {
        if (Math.hypot(...pairs.map(([x, y]) => y - x)) > motion.amount * ticks) return from;
        continue;
      }
      const numbers = turn(motion, pairs, fraction);
      if (!numbers.every(Number.isFinite)) continue;
      turned[field.name] = mixField(field, start, end, () => numbers.shift()!);
    }
  }
  const straight = mixMessage(type.message, a, b, (...ends) => lerp(...ends, fraction), true);
  const hasTurns = Object.keys(turned).length > 0;
  return (hasTurns ? Object.freeze({ ...(straight as Struct), ...turned }) : straight) as T;
}

/** The value with 0 for each number in its fixed places. `see` is given those. */
export function withoutNumbers(type: Type, value: Value, see: (number: number) => void): Value {
  const zero: Mix = (_, number) => {
    see(Number(number));
    return 0;
  };
  return mixMessage(type.message, value, value, zero, true);
}

type Pair = readonly [from: number, to: number];

function turn({ kind, amount }: Motion, pairs: readonly Pair[], fraction: number): number[] {
  if (kind === "angle") {
    return pairs.map(([x, y]) => x + fraction * (y - x - amount * Math.round((y - x) / amount)));
  }
  if (pairs.every(([x, y]) => x === y)) return pairs.map(([x]) => x);
  const dot = pairs.reduce((sum, [x, y]) => sum + x * y, 0);
  const arc = Math.acos(Math.min(Math.abs(dot), 1));
  const weight = (part: number) => (arc < 1e-6 ? part : Math.sin(part * arc) / Math.sin(arc));
  return pairs.map(([x, y]) => weight(1 - fraction) * x + weight(fraction) * (dot < 0 ? -y : y));
}

function lerp({ kind }: Field, from: number | bigint, to: number | bigint, fraction: number) {
  const way = (typeof from === "bigint" ? Number(BigInt(to) - from) : Number(to) - from) * fraction;
  if (!Number.isFinite(way) || way === 0) return from;
  const whole = Math.sign(way) * Math.round(Math.abs(way));
  if (typeof from === "bigint") return from + BigInt(whole);
  return from + (kind === "float" || kind === "double" ? way : whole);
}

export function mixMessage(
  message: Message,
  a: Value,
  b: Value,
  mix: Mix,
  nullIsTaken: boolean,
): Value {
  if (message.form === "wrapper" && !keepsWrapper(message, nullIsTaken)) {
    return mixField(message.fields[0]!, a, b, mix);
  }
  if (message.form === "variant") return a;
  const mixed = (field: Field) =>
    mixField(field, (a as Struct)[field.name]!, (b as Struct)[field.name]!, mix);
  return Object.freeze(
    Object.fromEntries(message.fields.map((field) => [field.name, mixed(field)])),
  );
}

export function mixField(field: Field, a: Value, b: Value, mix: Mix): Value {
  if (field.shape === "list" || field.shape === "map" || a === null || b === null) return a;
  if (field.shape !== "array") return mixItem(field, a, b, mix);
  const ends = b as readonly Value[];
  return Object.freeze(
    (a as readonly Value[]).map((item, i) => mixItem(field, item, ends[i]!, mix)),
  );
}

function mixItem(field: Field, a: Value, b: Value, mix: Mix): Value {
  if (field.message) return mixMessage(field.message, a, b, mix, field.shape === "optional");
  const glides = field.kind === "float" || field.kind === "double" || field.kind.includes("int");
  return glides ? mix(field, a as number | bigint, b as number | bigint) : a;
}
