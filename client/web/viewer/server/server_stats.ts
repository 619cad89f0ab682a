// How the room is doing, from /stats.
import type { Client } from "tickwire";
import { JsonSource } from "./json_source.js";

/** docs/guides/monitoring.md has the keys. */
export interface Stats {
  readonly state: string;
  readonly tick_rate: number | null;
  readonly tick_ms: number[];
  readonly system_ms: Record<string, number>;
}

export class ServerStats {
  readonly #source: JsonSource<Stats>;

  /** A failure leaves the last figures up: the status already tells of a lost server. */
  constructor(
    private readonly client: Client,
    room: string,
    show: (stats: Stats) => void,
  ) {
    this.#source = new JsonSource<Stats>([`stats?room=${encodeURIComponent(room)}`], (stats) => {
      if (stats) show(stats);
    });
    client.onStatus(this.refresh.bind(this));
  }

  get stalled(): boolean {
    return this.#source.latest?.state === "stalled";
  }

  refresh(): void {
    if (this.client.status.state === "connected") this.#source.refresh();
  }
}
