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
    const { first, last } = this.client.room!.recordedTicks!;
    this.expected = undefined;
    this.#wanted = Math.min(Math.max(tick, first), last);
    if (this.#asked === undefined) this.client.seek((this.#asked = this.#wanted));
  }

  /** Pauses at that tick, or says why it could not. */
  goTo(tick: number): void {
    this.client.setPlayback({ paused: true });
    this.seek(tick);
    this.expected = tick;
  }

  step(ticks: 1 | -1): void {
    this.client.setPlayback({ paused: true });
    this.seek((this.tick ?? 0) + ticks);
  }

  #arrive(tick: number): void {
    const { expected } = this;
    const next = this.#wanted === this.#asked ? undefined : this.#wanted;
    this.remark = "";
    this.#ended = false;
    this.expected = this.#asked = this.#wanted = undefined;
    if (!this.client.room?.recordedTicks) return;
    if (next !== undefined) {
      this.seek(next);
      this.expected = expected;
    } else if (expected !== undefined && expected !== tick) {
      this.remark = `This view has no tick ${countText(expected)}, so this is tick ${countText(tick)}.`;
    }
  }
}
