// All that a client keeps in order to draw and to act in time with its room.
import type { Figures } from "../client_types.js";
import type { WholeTick } from "../codec/tick_reader.js";
import type { Report, ViewTime, Welcome } from "../generated/tickwire/v1/session.js";
import { Gaze } from "../time/gaze.js";
import { PictureClock } from "../time/picture_clock.js";
import { InputSender, type InputLink } from "./input_sender.js";

export type PredictionReport = Pick<
  Report,
  "corrections" | "rollbacks" | "replayedTicks" | "renderDelay"
>;

export class Tempo {
  readonly clock = new PictureClock();
  readonly gaze = new Gaze();
  readonly inputs: InputSender;
  readonly counts = { corrections: 0, rollbacks: 0, replayedTicks: 0, deepestRollback: 0 };
  /** As of the last tick. */
  owedInputs = 0;
  /** Whether the connection has brought a tick, and is still there. */
  streaming = false;
  #reported = { ...this.counts };
  #starvedInputs = 0;
  #bufferedInputs = 0;
  #welcome: Welcome | undefined;
  #playback: { paused?: boolean; speed?: number } = {};
  #tick = 0;

  constructor(send: InputLink["send"]) {
    this.inputs = new InputSender({
      rate: () => (this.streaming ? this.clock.rate : 0),
      isLockstep: () => this.#welcome?.lockstep ?? false,
      send,
    });
  }

  get figures(): Figures {
    return {
      ...this.counts,
      starvedInputs: this.#starvedInputs,
      bufferedInputs: this.#bufferedInputs,
      renderDelayMs: this.clock.delayMs,
    };
  }

  /** For a command. Undefined unless the room rewinds. */
  seen(): ViewTime | undefined {
    return this.#welcome?.rewinds ? this.gaze.seen(performance.now()) : undefined;
  }

  /** What has been counted since the last call. */
  report(): PredictionReport {
    const [now, before] = [this.counts, this.#reported];
    this.#reported = { ...now };
    const draws = this.gaze.isDrawing(performance.now());
    return {
      corrections: now.corrections - before.corrections,
      rollbacks: now.rollbacks - before.rollbacks,
      replayedTicks: now.replayedTicks - before.replayedTicks,
      renderDelay: draws ? Math.min(Math.round(this.clock.delayMs), 1e9) : 0,
    };
  }

  welcome(welcome: Welcome, rolledBack: boolean): void {
    this.#welcome = welcome;
    this.clock.farPeriod = Number(welcome.farPeriod);
    if (rolledBack) this.clock.startOver();
    this.#updateClock();
  }

  steer(playback: { paused?: boolean; speed?: number }): void {
    this.#playback = playback;
    this.#updateClock();
  }

  noteTick(whole: WholeTick): void {
    const [tick, snapshot] = [Number(whole.tick), whole.snapshot !== undefined];
    if (snapshot && (this.#welcome?.playback || tick < this.#tick)) this.clock.startOver();
    this.#tick = tick;
    this.streaming = true;
    this.clock.noteTick(tick, whole.stride, performance.now(), snapshot);
    this.gaze.noteTick(tick, whole.stride, snapshot);
    this.inputs.noteTick(whole.inputsWaiting - whole.inputsOwed, whole.stride);
    this.owedInputs = whole.inputsOwed;
    this.#bufferedInputs = whole.inputsWaiting;
    this.#starvedInputs += whole.inputsStarved;
    this.#updateClock();
  }

  disconnect(forGood: boolean): void {
    this.streaming = false;
    if (!forGood) return;
    this.clock.running = false;
    this.inputs.letGo();
  }

  #updateClock(): void {
    if (!this.#welcome) return;
    const { tickRate, lockstep, playback } = this.#welcome;
    const stands = playback && (!!this.#playback.paused || this.#tick >= playback.lastTick);
    this.clock.setTickRate(tickRate * (playback ? (this.#playback.speed ?? 1) : 1));
    this.clock.running = !lockstep && !stands;
  }
}
