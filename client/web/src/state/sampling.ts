// Which ticks the values in a mirror are of, as schema.proto and session.proto say.
import type { WholeTick } from "../codec/tick_reader.js";
import type { Type } from "../schema.js";
import type { EntityRecord } from "./entity_record.js";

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

/** Of a change of this entity's component, if `delta` brought it. */
export function spanOfChange(
  { tickRate, farPeriod }: Timing,
  delta: Pick<WholeTick, "tick" | "stride" | "farGroups">,
  entity: EntityRecord,
  type: Type,
): Span {
  const isFar = entity.seats.some((seat) => seat && delta.farGroups.includes(seat.group.number));
  const periods = [isFar ? farPeriod : 1, type.rate > 0 ? Math.round(tickRate / type.rate) : 1];
  const sampledAt = (tick: number) =>
    periods.reduce((at, period) => (period > 1 ? at - (at % period) : at), tick);
  const now = Number(delta.tick);
  const before = now - delta.stride;
  // With no sample in this delta, the value came with a move, and is as new as that.
  const end = sampledAt(now) > before ? sampledAt(now) : now;
  return { start: sampledAt(before), end, delay: Math.max(0, periods[1]! - 1) };
}
