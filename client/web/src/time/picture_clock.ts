// The time to draw at, in ticks. Moments are those of `performance.now`.
import { clamp } from "./clamp.js";
import { RateMeter } from "./rate_meter.js";

const smoothing = 1 / 16;
/** An arrival that strays by more seconds than this means that the server paused or raced. */
const largestStray = 0.5;
/** How much faster or slower than the ticks the picture may run to reach its place. */
const slew = 0.1;

/** It never steps back, unless the ticks do. While one is late, it goes a little past the last. */
export class PictureClock {
  /** False while no further tick is to be expected on time. Nothing then runs past the last. */
  running = true;
  farPeriod = 1;
  #rates = new RateMeter(1);
  #tick: number | undefined;
  #stride = 1;
  #arrivedAt = 0;
  /** In ticks: how early the last one was against the usual, and how far they usually stray. */
  #earliness = 0;
  #jitter = 0;
  #timeAtArrival = 0;
  #told = 0;

  /** The ticks that come in a second. */
  get rate(): number {
    return this.#rates.rate;
  }

  get delayMs(): number {
    return this.#tick === undefined ? 0 : (this.#delay * 1000) / this.rate;
  }

  setTickRate(rate: number): void {
    if (rate !== this.#rates.stated) this.#rates = new RateMeter(rate);
  }

  /** Before the tick of a seek or a rollback. */
  startOver(): void {
    this.#tick = undefined;
    this.#told = 0;
  }

  /** After a snapshot, earlier ticks say nothing about this one. */
  noteTick(tick: number, stride: number, at: number, snapshot: boolean): void {
    const jump = snapshot || this.#tick === undefined;
    const shown = jump ? undefined : this.time(at);
    const stray = jump ? 0 : tick - this.#arriving(at);
    this.#earliness = 0;
    if (Math.abs(stray) <= Math.max(1, largestStray * this.rate)) {
      // The ticks that come in a burst after a stall say little about those that will follow.
      const believed = clamp(stray, -2 - 3 * this.#jitter, 2 + 3 * this.#jitter);
      this.#earliness = stray - believed * smoothing;
      this.#jitter += (Math.abs(believed) - this.#jitter) * smoothing;
    }
    if (jump) this.#rates.forget();
    this.#rates.note(tick, at);
    [this.#tick, this.#stride, this.#arrivedAt] = [tick, stride, at];
    const oldest = tick - clamp(largestStray * this.rate, 3, 60) - this.#sampling;
    this.#timeAtArrival = Math.max(shown ?? this.#arriving(at) - this.#delay, oldest);
  }

  time(now: number): number {
    if (this.#tick === undefined) return 0;
    const passed = Math.max(0, ((now - this.#arrivedAt) / 1000) * this.rate);
    // A picture that has outrun even the tick that has just come waits for the ticks.
    const slowest = this.#timeAtArrival > this.#tick ? 0 : 1 - slew;
    const time = clamp(
      this.#arriving(now) - this.#delay,
      this.#timeAtArrival + passed * slowest,
      this.#timeAtArrival + passed * (1 + slew),
    );
    const furthest = this.#tick + (this.running ? Math.max(1, this.#rates.stated / 10) : 0);
    return (this.#told = Math.min(Math.max(time, this.#told), furthest));
  }

  /** The ticks by which thinning and far cells make the next value later than it would be. */
  get #sampling(): number {
    return this.#stride - 1 + Math.max(0, this.farPeriod - 1);
  }

  get #delay(): number {
    return 1.5 + 3 * this.#jitter + this.#sampling;
  }

  /** The tick that would be arriving now, if ticks came without pause and with the usual delay. */
  #arriving(now: number): number {
    return (this.#tick ?? 0) - this.#earliness + ((now - this.#arrivedAt) / 1000) * this.rate;
  }
}
