// Tells the server how far a connection has got, so that it can thin the ticks for a slow link.
import type { Report } from "../generated/tickwire/v1/session.js";

const microseconds = (ms: number) => Math.min(Math.max(Math.round(ms * 1000), 0), 2 ** 32 - 1);

export class Reporter {
  #ticks = 0n;
  #arrivedAt: number;
  #roundTrip: number | undefined;
  #hasNews = true;
  #notBefore = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Its first report is of the welcome. */
  constructor(
    private readonly intervalMs: number,
    welcomedAt: number,
    private readonly send: (report: Pick<Report, "ticks" | "held" | "roundTrip">) => void,
  ) {
    this.#arrivedAt = welcomedAt;
    this.flush();
  }

  noteTick(arrivedAt: number): void {
    this.#ticks++;
    this.#arrivedAt = arrivedAt;
    this.#hasNews = true;
  }

  notePong(roundTripMs: number): void {
    this.#roundTrip = microseconds(roundTripMs);
    this.#hasNews = true;
  }

  /** Call it when all that has arrived is handled. It reports now, or else as soon as it may. */
  flush(): void {
    if (!this.#hasNews) return;
    const now = performance.now();
    if (now < this.#notBefore) {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.flush();
      }, this.#notBefore - now);
      return;
    }
    this.#hasNews = false;
    this.#notBefore = now + this.intervalMs;
    this.send({
      ticks: this.#ticks,
      held: microseconds(now - this.#arrivedAt),
      roundTrip: this.#roundTrip,
    });
    this.#roundTrip = undefined;
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
