// Where a served recording stands, and every way to move it.
import type { Client } from "tickwire";
import { clipped, countText } from "../page/wording.js";
import type { Inquiries } from "../server/inquiries.js";

export class Playhead {
  /** Why it is not where it was sent, or why it has stopped. The next seek clears it. */
  remark = "";
  /** One seek is under way at a time, so dragging does not queue up snapshots. */
  #asked: number | undefined;
  #wanted: number | undefined;
  /** A step forward, which is made longer while it falls into a gap between ticks. */
  #step: { from: number; ticks: number } | undefined;
  #ended = false;

  /** `expected` is the tick that a person has asked for by its number. */
  constructor(
    private readonly client: Client,
    inquiries: Inquiries,
    private expected: number | undefined,
  ) {
    inquiries.onEnd = (reason) => {
      client.setPlayback({ paused: true });
      this.#ended = true;
      this.remark = reason ? `End of the replay: ${clipped(reason)}` : "End of the replay.";
    };
    client.onRollback(() => (this.expected = this.#wanted = this.#asked = undefined));
    client.onStatus(({ state }) => {
      if (state === "connected" || !client.room?.recordedTicks) return;
      // A seek that was under way has gone with the connection.
      this.#asked = undefined;
      if (this.#wanted !== undefined) this.seek(this.#wanted);
      this.expected ??= this.tick;
    });
    client.onTick(({ tick, snapshot }) => {
      if (snapshot) this.#arrive(tick);
    });
  }

  /** Where it is, or is about to be. */
  get tick(): number | undefined {
    return this.#wanted ?? this.client.mirror.tick;
  }

  get playing(): boolean {
    return !this.client.playback.paused;
  }

  /** At the end, playing starts again from the beginning. */
  toggle(): void {
    const { first, last } = this.client.room!.recordedTicks!;
    this.remark = "";
    if (!this.playing && (this.#ended || this.tick === last)) this.seek(first);
    this.client.setPlayback({ paused: this.playing });
  }

  seek(tick: number): void {
    this.expected = this.#step = undefined;
    this.#head(tick);
  }

  /** Pauses at that tick, or says why it could not. */
  goTo(tick: number): void {
    this.client.setPlayback({ paused: true });
    this.seek(tick);
    this.expected = tick;
  }

  step(ticks: 1 | -1): void {
    const from = this.tick ?? 0;
    this.client.setPlayback({ paused: true });
    this.seek(from + ticks);
    if (ticks > 0) this.#step = { from, ticks };
  }

  #head(tick: number): void {
    const { first, last } = this.client.room!.recordedTicks!;
    this.#wanted = Math.min(Math.max(tick, first), last);
    if (this.#asked === undefined) this.client.seek((this.#asked = this.#wanted));
  }

  #arrive(tick: number): void {
    this.remark = "";
    this.#ended = false;
    const step = this.#step;
    const last = this.client.room?.recordedTicks?.last;
    let next = this.#wanted === this.#asked ? undefined : this.#wanted;
    if (next === undefined && step && tick <= step.from && step.from + step.ticks < (last ?? 0)) {
      next = step.from + (step.ticks *= 2);
    }
    this.#asked = this.#wanted = undefined;
    if (next !== undefined && last !== undefined) {
      this.#head(next);
      return;
    }
    if (last !== undefined && this.expected !== undefined && this.expected !== tick) {
      this.remark = `This view has no tick ${countText(this.expected)}, so this is tick ${countText(tick)}.`;
    }
    this.expected = this.#step = undefined;
  }
}
