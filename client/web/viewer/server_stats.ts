// The graph of tick time, and the link to the game's own page. Both come from /stats.
import { showAreas } from "./area_chart.js";
import { byId, showLegend, showText } from "./dom.js";
import { accent, neutral } from "./palette.js";

interface Stats {
  readonly tick_rate: number | null;
  readonly tick_ms: number[];
  readonly clients: number;
  readonly play: boolean;
}

const timeoutMs = 5000;

export class ServerStats {
  #asking = false;

  constructor(private readonly room: string) {}

  /** A failure leaves the last graph up: the status already tells of a lost server. */
  refresh(): void {
    if (this.#asking) return;
    this.#asking = true;
    fetch(`stats?room=${encodeURIComponent(this.room)}`, {
      signal: AbortSignal.timeout(timeoutMs),
    })
      .then(async (response) => {
        show((await response.json()) as Stats);
      })
      .catch(() => undefined)
      .finally(() => (this.#asking = false));
  }
}

function show({ tick_rate: rate, tick_ms: times, clients, play }: Stats): void {
  byId("play", HTMLElement).hidden = !play;
  const peak = showAreas("tick-chart", [{ colour: accent, values: times }]);
  const sorted = [...times].sort((a, b) => a - b);
  const percentile = (share: number) => msText(sorted[Math.floor(share * sorted.length)] ?? 0);
  showText("tick-time", times.length > 0 ? `peak ${msText(peak)}` : "no ticks are being run");
  const figures = [
    { colour: accent, label: "median", figure: percentile(0.5) },
    { colour: accent, label: "p99", figure: percentile(0.99) },
    ...(rate ? [{ colour: neutral, label: "budget", figure: msText(1000 / rate) }] : []),
  ];
  showLegend("tick-legend", [
    ...(times.length > 0 ? figures : []),
    { colour: neutral, label: "clients", figure: String(clients) },
  ]);
}

function msText(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 2 : 1)} ms`;
}
