// What the player is looking at, so that the room can rewind to it.
import type { ViewTime } from "../generated/tickwire/v1/session.js";

const rememberedTicks = 256;
const longestFrameMs = 1000;

export class Gaze {
  #ticks: { tick: number; stride: number }[] = [];
  #drawn: ViewTime | undefined;
  #drawnAt = -Infinity;

  noteTick(tick: number, stride: number, snapshot: boolean): void {
    if (snapshot) [this.#ticks, this.#drawnAt] = [[], -Infinity];
    if (this.#ticks.push({ tick, stride }) > rememberedTicks) this.#ticks.shift();
  }

  /** The game has drawn at this time. */
  look(time: number, now: number): void {
    const next = this.#ticks.find(({ tick }) => tick >= time);
    const shown = next ?? this.#ticks.at(-1);
    if (!shown) return;
    // Nothing glides to the tick of a snapshot.
    const behind = next === this.#ticks[0] ? 0 : shown.tick - time;
    const later = this.#ticks.at(-1)!.tick - shown.tick;
    this.#drawn = { tick: BigInt(shown.tick), stride: shown.stride, behind, later };
    this.#drawnAt = now;
  }

  isDrawing(now: number): boolean {
    return now - this.#drawnAt < longestFrameMs;
  }

  /** What was last drawn. A client that does not draw is taken to look at its mirror. */
  seen(now: number): ViewTime | undefined {
    if (this.isDrawing(now)) return this.#drawn;
    return { tick: BigInt(this.#ticks.at(-1)?.tick ?? 0), stride: 1, behind: 0, later: 0 };
  }
}
