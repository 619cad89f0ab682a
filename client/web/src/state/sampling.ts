// Which ticks the values in a mirror are of, as schema.proto and session.proto say.
import type { WholeTick } from "../codec/tick_reader.js";
import type { Type } from "../schema.js";
import type { EntityRecord } from "./entity_record.js";

/** Of one room. */
export interface Timing {
  readonly tickRate: number;
  readonly farPeriod: number;
}

/** How many ticks a change of this entity's component took, if `delta` brought it. */
export function ticksOfChange(
  { tickRate, farPeriod }: Timing,
  delta: Pick<WholeTick, "tick" | "stride" | "farGroups">,
  entity: EntityRecord,
  type: Type,
): number {
  const isFar = entity.seats.some((seat) => seat && delta.farGroups.includes(seat.group.number));
  const periods = [isFar ? farPeriod : 1, type.rate > 0 ? Math.round(tickRate / type.rate) : 1];
  const sampledAt = (tick: number) =>
    periods.reduce((at, period) => (period > 1 ? at - (at % period) : at), tick);
  const now = Number(delta.tick);
  const before = now - delta.stride;
  // With no sample in this delta, the value came with a move, and is as new as that.
  return (sampledAt(now) > before ? sampledAt(now) : now) - sampledAt(before);
}
