// The ticks that a mirror has and its picture has not finished with.
import type { GameEvent, TickInfo } from "../client_types.js";
import type { Entity } from "../entity.js";
import { interpolate } from "../interpolation.js";
import type { Removal } from "../mirror.js";
import type { Value } from "../schema.js";
import { Hooks } from "../state/hooks.js";
import type { Difference } from "../state/journal.js";
import type { PartName } from "../state/part.js";
import type { Span } from "../state/sampling.js";
import { clamp } from "../time/clamp.js";
import type { Picture } from "./picture.js";
import { extrapolated } from "./ways.js";

/** A component on its way from one value to the next. */
interface Glide extends Span {
  readonly id: number;
  readonly name: PartName;
  readonly from: Value;
  readonly to: Value;
  /** The fraction of the way at which it was last drawn. */
  drawn: number;
}

class Moment {
  tick = 0;
  stride = 1;
  /** It is shown at once, and nothing glides. */
  jumps = false;
  /** What comes and goes, in order. */
  steps: (() => void)[] = [];
  readonly created = new Map<number, Entity>();
  glides: Glide[] = [];
  events: GameEvent[] = [];
  readonly relatedAnew = new Set<number>();
}

const spansTheDelta = ({ start, end, delay }: Glide, { tick, stride }: Moment) =>
  delay === 0 && end === tick && end - start === stride;
const glideKey = ({ id, name }: Glide) => `${id} ${name.id}`;

export class Backlog {
  readonly eventHooks = new Hooks<[GameEvent]>();
  #moments: Moment[] = [];
  /** So many at the front have been shown, though some of their values may still be gliding. */
  #shown = 0;
  #next = new Moment();

  /** `isAhead` says which parts the prediction draws. */
  constructor(
    private readonly picture: Picture,
    private readonly isAhead: (id: number, name: PartName) => boolean,
  ) {}

  get waiting(): number {
    return this.#moments.length - this.#shown;
  }

  noteCreation({ id, uid }: Entity): void {
    const moment = this.#next;
    moment.steps.push(() => moment.created.set(id, this.picture.create({ id, uid })));
  }

  noteRemoval({ id }: Entity, cause: Removal): void {
    this.#next.steps.push(this.picture.remove.bind(this.picture, id, cause));
  }

  /** `span` is set for a component that has changed. */
  noteDifference({ entity: { id }, name, before, after }: Difference, span?: Span): void {
    if (name.target !== 0 && !name.type) this.#next.relatedAnew.add(id);
    if (span && before && after) {
      this.#next.glides.push({ id, name, from: before.value, to: after.value, ...span, drawn: 0 });
    } else {
      this.notePart(id, name, after?.value);
    }
  }

  notePart(id: number, name: PartName, value: Value | undefined): void {
    const moment = this.#next;
    moment.steps.push(() => {
      if (name.tableType && name.tableType.rate > 0) this.#cancelGlides(id, name, moment);
      if (!this.isAhead(id, name) || moment.created.has(id)) this.picture.set(id, name, value);
    });
  }

  endTick({
    tick,
    stride,
    snapshot,
    events,
  }: Pick<TickInfo, "tick" | "stride" | "snapshot" | "events">): void {
    const moment = Object.assign(this.#next, {
      tick,
      stride,
      jumps: snapshot,
      events: [...events],
    });
    // A new relation can change what an entity's numbers mean, so they jump together with it.
    const jumps = ({ id }: Glide) => snapshot || moment.relatedAnew.has(id);
    for (const { id, name, to } of moment.glides.filter(jumps)) this.notePart(id, name, to);
    moment.glides = moment.glides.filter((glide) => !jumps(glide));
    this.#moments.push(moment);
    this.#next = new Moment();
  }

  draw(time: number): void {
    const moments = this.#moments;
    const jumped = moments.reduce(
      (last, { jumps }, i) => (jumps && i >= this.#shown ? i : last),
      -1,
    );
    moments.forEach((moment, i) => {
      const at = i <= jumped ? Infinity : time;
      this.#drawGlides(moment, at);
      if (i !== this.#shown) return;
      this.#tellEvents(moment, Math.min(at, moment.tick - 1));
      if (at >= moment.tick) this.#show(moment);
    });
    if (this.waiting === 0) this.#extrapolate(time);
    this.#forgetArrivals();
  }

  /** No tick will follow, so what is drawn later for its rate comes to its last value. */
  finish(): void {
    for (const moment of this.#moments.slice(0, this.#shown)) this.#drawGlides(moment, Infinity);
  }

  /** Extrapolation needs the last two moments whole. */
  #forgetArrivals(): void {
    const [done, count] = [Math.min(this.#shown, this.#moments.length - 2), this.#moments.length];
    this.#moments = this.#moments.filter((moment, i) => {
      if (i < done) moment.glides = moment.glides.filter(({ drawn }) => drawn !== 1);
      return i >= done || moment.glides.length > 0;
    });
    this.#shown -= count - this.#moments.length;
  }

  #write({ id, name }: Glide, value: Value): void {
    if (!this.isAhead(id, name)) this.picture.write(id, name, value);
  }

  #drawGlides({ glides }: Moment, time: number): void {
    for (const glide of glides) {
      const ticks = Math.max(1, glide.end - glide.start);
      const fraction = clamp(1 - (glide.end + glide.delay - time) / ticks, 0, 1);
      if (glide.drawn === 1 || glide.drawn === fraction) continue;
      glide.drawn = fraction;
      this.#write(glide, interpolate(glide.name.type!, glide.from, glide.to, fraction, ticks));
    }
  }

  /** What this has drawn counts as not arrived, so the next frame puts it right. */
  #extrapolate(time: number): void {
    const [previous, newest] = [this.#moments.at(-2), this.#moments.at(-1)];
    if (!previous || !newest || time <= newest.tick || previous.stride !== newest.stride) return;
    const earlier = previous.glides.filter((glide) => spansTheDelta(glide, previous));
    const oldest = new Map(earlier.map((glide) => [glideKey(glide), glide.from]));
    const beyond = (time - newest.tick) / newest.stride;
    for (const glide of newest.glides) {
      const first = oldest.get(glideKey(glide));
      if (first === undefined || !spansTheDelta(glide, newest)) continue;
      glide.drawn = 1 + beyond;
      const values = [first, glide.from, glide.to] as const;
      this.#write(glide, extrapolated(glide.name.type!, values, beyond, newest.stride));
    }
  }

  #show(moment: Moment): void {
    this.#shown++;
    for (const step of moment.steps.splice(0)) step();
    for (const entity of moment.created.values()) this.picture.createdHooks.fire(entity);
    moment.created.clear();
    this.#tellEvents(moment, Infinity);
  }

  /** A component with a rate can still be gliding when a later tick replaces it. */
  #cancelGlides(id: number, name: PartName, later: Moment): void {
    for (const { glides } of this.#moments.slice(0, this.#moments.indexOf(later))) {
      for (const glide of glides) if (glide.id === id && glide.name.id === name.id) glide.drawn = 1;
    }
  }

  #tellEvents({ events }: Moment, until: number): void {
    while (events[0] && events[0].tick <= until) this.eventHooks.fire(events.shift()!);
  }
}
