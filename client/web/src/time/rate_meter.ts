// How many ticks really come in a second: fewer than a room's rate if it is overloaded.

const stretchMs = 250;
const mostStretches = 7;
/** A clock that is steered makes up for an error of this much. */
const tolerance = 0.05;

export class RateMeter {
  /** The stated rate, unless ticks have come clearly slower or faster for about a second. */
  rate: number;
  /** Of each stretch of time, the tick that was held up least. The last stretch is still open. */
  #points: { tick: number; at: number }[] = [];
  #stretchBegan = 0;

  constructor(readonly stated: number) {
    this.rate = stated;
  }

  /** Later ticks have nothing to do with those before. */
  forget(): void {
    this.#points = [];
  }

  note(tick: number, at: number): void {
    const best = this.#points.at(-1);
    if (!best || at - this.#stretchBegan >= stretchMs) {
      if (this.#points.length === mostStretches) {
        this.#measure();
        this.#points.shift();
      }
      this.#points.push({ tick, at });
      this.#stretchBegan = at;
    } else if (tick - best.tick >= ((at - best.at) / 1000) * this.rate) {
      Object.assign(best, { tick, at });
    }
  }

  /** The median of the slopes between points that have a whole stretch between them. */
  #measure(): void {
    const slopes = this.#points.slice(2).map(({ tick, at }, i) => {
      const earlier = this.#points[i]!;
      return ((tick - earlier.tick) * 1000) / (at - earlier.at);
    });
    const median = slopes.sort((a, b) => a - b)[slopes.length >> 1]!;
    const differs = median > 0 && Math.abs(median - this.stated) > tolerance * this.stated;
    this.rate = differs ? median : this.stated;
  }
}
