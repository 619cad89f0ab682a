// The strip above the timeline's slider, with a mark wherever the event list has an entry.
import type { Client } from "tickwire";
import { byId, createSvg } from "../page/dom.js";
import type { Playhead } from "./playhead.js";

export interface Mark {
  readonly tick: number;
  /** Its class in the style sheet. */
  readonly kind: string;
}

export class Marks {
  readonly #strip = byId("marks", SVGElement);
  #marks: readonly Mark[] | undefined;

  constructor(
    private readonly client: Client,
    playhead: Playhead,
  ) {
    this.#strip.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#strip.getBoundingClientRect();
      const distance = ({ tick }: Mark) => Math.abs(left + this.#share(tick) * width - clientX);
      const [nearest] = [...(this.#marks ?? [])].sort((a, b) => distance(a) - distance(b));
      if (nearest) playhead.goTo(nearest.tick);
    });
  }

  show(marks: readonly Mark[]): void {
    if (marks === this.#marks) return;
    this.#marks = marks;
    // Events are by far the commonest, so the others are drawn over them.
    const inOrder = [...marks].sort(
      (a, b) => Number(a.kind !== "event") - Number(b.kind !== "event"),
    );
    this.#strip.replaceChildren(
      ...inOrder.map(({ tick, kind }) => {
        const x = `${100 * this.#share(tick)}%`;
        const y1 = kind === "event" ? "45%" : "0";
        return createSvg("line", { x1: x, x2: x, y1, y2: "100%", class: kind });
      }),
    );
  }

  #share(tick: number): number {
    const { first = 0, last = 0 } = this.client.room?.recordedTicks ?? {};
    return (tick - first) / (last - first || 1);
  }
}
