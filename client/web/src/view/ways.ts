// Differences between two values of a component, for smoothing, extrapolating and comparing.
import { mixField, mixMessage, type Mix, type Struct } from "../interpolation.js";
import { jsonText } from "../json.js";
import type { Field, Motion, Type, Value } from "../schema.js";

/** One number for each float and double in a value's fixed places. */
export type Way = readonly number[];

const isReal = ({ kind }: Field) => kind === "float" || kind === "double";

function collector(reals: number[], wanted: (field: Field) => boolean = isReal): Mix {
  return (field, number) => {
    if (wanted(field)) reals.push(Number(number));
    return number;
  };
}

function realsOf(type: Type, value: Value): number[] {
  const reals: number[] = [];
  mixMessage(type.message, value, value, collector(reals), true);
  return reals;
}

/** Each motion with its field's numbers, and with where those begin among `realsOf`. */
function* motionsOf(type: Type, value: Value): Generator<[Motion, number[], number]> {
  if (type.motions.length === 0) return;
  const before: number[] = [];
  for (const field of type.message.fields) {
    const part = (value as Struct)[field.name]!;
    for (const motion of type.motions) {
      if (motion.firstLane !== type.firstLanes.get(field)) continue;
      const numbers: number[] = [];
      mixField(
        field,
        part,
        part,
        collector(numbers, () => true),
      );
      yield [motion, numbers, before.length];
    }
    mixField(field, part, part, collector(before));
  }
}

/** Angles and quaternions go the short way. It is empty if the component snaps. */
export function wayBetween(type: Type, a: Value, b: Value, ticks = 1): Way {
  const [from, to] = [realsOf(type, a), realsOf(type, b)];
  if (from.length !== to.length) return [];
  const ends = [...motionsOf(type, b)];
  for (const [{ kind, amount }, start, first] of motionsOf(type, a)) {
    const end = ends.shift()![1];
    const steps = start.map((number, i) => end[i]! - number);
    if (kind === "snap" && Math.hypot(...steps) > amount * ticks) return [];
    if (kind === "angle") to[first]! -= amount * Math.round(steps[0]! / amount);
    if (kind === "quaternion" && start.reduce((dot, x, i) => dot + x * end[i]!, 0) < 0) {
      to.splice(first, 4, ...end.map((x) => -x));
    }
  }
  return to.map((x, i) => (Number.isFinite(x - from[i]!) ? x - from[i]! : 0));
}

/** The value, moved so many times along a way. */
export function displaced(type: Type, value: Value, way: Way, times: number): Value {
  const start = realsOf(type, value);
  if (start.length !== way.length) return value;
  const reals = start.map((x, i) => x + way[i]! * times);
  for (const [{ kind }, , first] of motionsOf(type, value)) {
    if (kind !== "quaternion") continue;
    const turn = reals.slice(first, first + 4);
    reals.splice(first, 4, ...turn.map((x) => x / (Math.hypot(...turn) || 1)));
  }
  const next: Mix = (field, number) => (isReal(field) ? reals.shift()! : number);
  return mixMessage(type.message, value, value, next, true);
}

/**
 * The last of three values that lie `ticks` apart, carried on for `times` that long. Each number
 * keeps the lesser of its two speeds, so one that jumped or turned stands still.
 */
export function extrapolated(
  type: Type,
  [oldest, older, last]: readonly [Value, Value, Value],
  times: number,
  ticks: number,
): Value {
  const earlier = wayBetween(type, oldest, older, ticks);
  const way = wayBetween(type, older, last, ticks).map((step, i) => {
    const before = earlier[i] ?? 0;
    return Math.min(Math.max(step, Math.min(before, 0)), Math.max(before, 0));
  });
  return displaced(type, last, way, times);
}

/** Whether two values differ by no more than their rounding explains. */
export function agree(type: Type, guess: Value, actual: Value): boolean {
  const nearest: Mix = (field, guessed, real) => {
    if (!isReal(field)) return guessed;
    const rounded = field.kind === "float" ? Math.fround(Number(guessed)) : Number(guessed);
    return Math.abs(rounded - Number(real)) <= field.precision ? real : guessed;
  };
  const same: Mix = (_, real) => real;
  const [ours, theirs] = [
    mixMessage(type.message, guess, actual, nearest, true),
    mixMessage(type.message, actual, actual, same, true),
  ];
  return jsonText(ours) === jsonText(theirs);
}
