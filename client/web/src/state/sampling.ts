// Which ticks the values in a mirror are of, as schema.proto and session.proto say.
import type { WholeTick } from "../codec/tick_reader.js";
import type { Type } from "../schema.js";
import type { EntityRecord } from "./entity_record.js";
import type { Difference } from "./journal.js";

/** Of one room. */
export interface Timing {
  readonly tickRate: number;
  readonly farPeriod: number;
}

/** The last tick at which an old value is known to have held, and the first for the new one. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** How much later it is drawn, so that a component with a rate has a sample to glide to. */
  readonly delay: number;
}

type Delta = Pick<WholeTick, "tick" | "stride" | "farGroups">;

/** A value that is sampled more seldom than this is drawn no later for that. */
const longestDrawnPeriod = 1024;

function isFar({ seats }: EntityRecord, { farGroups }: Delta): boolean {
  return seats.some((seat) => seat && farGroups.includes(seat.group.number));
}

/** Of a change of this entity's component, if `delta` brought it. */
export function spanOfChange(
  { tickRate, farPeriod }: Timing,
  delta: Delta,
  entity: EntityRecord,
  type: Type,
  wasFar = false,
): Span {
  const period = type.rate > 0 ? Math.max(1, Math.round(tickRate / type.rate)) : 1;
  const sampledAt = (tick: number, far: boolean) =>
    [far ? farPeriod : 1, period].reduce((at, each) => (each > 1 ? at - (at % each) : at), tick);
  const [now, far] = [Number(delta.tick), isFar(entity, delta)];
  const before = now - delta.stride;
  // With no sample in this delta, the value came with a move, and is as new as that.
  const end = sampledAt(now, far) > before ? sampledAt(now, far) : now;
  const delay = Math.min(period, longestDrawnPeriod) - 1;
  return { start: sampledAt(before, far || wasFar), end, delay };
}

/** Gives spans that also allow for when each component came, and for where it last changed. */
export class ChangeTimes {
  readonly #newest = new WeakMap<EntityRecord, Map<string, { since: number; far: boolean }>>();

  /** For any difference of a component. One that comes or goes has no span. */
  note(
    timing: Timing,
    delta: Delta,
    { entity, name, before, after }: Difference,
  ): Span | undefined {
    const parts = this.#newest.get(entity) ?? new Map<string, { since: number; far: boolean }>();
    const last = parts.get(name.id);
    const span = before && after && spanOfChange(timing, delta, entity, name.type!, last?.far);
    const since = span?.end ?? Number(delta.tick);
    if (after) this.#newest.set(entity, parts.set(name.id, { since, far: isFar(entity, delta) }));
    else parts.delete(name.id);
    if (!span || !last || last.since >= span.end) return span;
    return { ...span, start: Math.max(span.start, last.since) };
  }
}
