// Says when a client owes the room its next input.
import { clamp } from "./clamp.js";

const steepestSteering = 0.1;
/** The ticks over which it closes most of a gap, and over which it averages what the room says. */
const steeringTicks = 16;
const averagedTicks = 32;

/** It runs up to a tenth faster or slower, until the room's buffer just covers the link's jitter. */
export class InputClock {
  /** In inputs, counted from the start: number 1 is due once this is past 0. */
  time = 0.5;
  sent = 0;
  /** How far steering has put the clock forward, in ticks. */
  shift = 0;
  #advancedAt: number | undefined;
  /** The shift at which inputs would on average come just in time, and how far that strays. */
  #neededShift = 0;
  #jitter = 0;

  advance(now: number, rate: number): void {
    const ticks = (Math.max(0, now - (this.#advancedAt ?? now)) / 1000) * rate;
    this.#advancedAt = now;
    // A room does not wait longer than a quarter of a second for an input.
    const mostOwed = Math.max(4, rate / 4);
    const gap = this.#neededShift + Math.min(3 * this.#jitter, mostOwed / 2) - this.shift;
    const most = steepestSteering * ticks;
    const steered = clamp(gap * Math.min(ticks / steeringTicks, 1), -most, most);
    this.shift += steered;
    this.time += ticks + steered;
    if (this.time > this.sent + mostOwed) this.time = this.sent + 0.5;
  }

  /** In place of `advance`, while no input can be sent or the room waits for each. */
  makeOneDue(): void {
    this.time = this.sent + 0.5;
    this.#advancedAt = undefined;
  }

  /** The room had `spare` inputs in hand when it used one that was sent at `shiftThen`. */
  noteLevel(shiftThen: number, spare: number, stride: number): void {
    const limit = 2 + 3 * Math.min(this.#jitter, 2);
    const stray = clamp(shiftThen - spare - this.#neededShift, -limit, limit);
    const weight = Math.min(stride / averagedTicks, 0.25);
    this.#neededShift += stray * weight;
    this.#jitter += (Math.abs(stray) - this.#jitter) * weight;
  }
}
