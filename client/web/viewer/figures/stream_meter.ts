// Measures the stream as it arrives: the rates in the header, and the graph of bytes by component.
import type { Client } from "tickwire";
import { showAreas } from "./area_chart.js";
import { showText } from "../page/dom.js";
import { showLegend } from "../page/legend.js";
import { neutral, Palette } from "../page/palette.js";
import { bytesText, countText } from "../page/wording.js";
import type { Inquiries } from "../server/inquiries.js";

const mostSamples = 30;
const mostComponents = 5;

/** Totals at a moment, or rates a second between two. */
interface Sample {
  readonly ticks: number;
  readonly bytes: number;
  readonly byComponent: ReadonlyMap<string, number>;
}

export class StreamMeter {
  #palette = new Palette();
  #ticks = 0;
  #last: (Sample & { at: number }) | undefined;
  #rates: Sample[] = [];

  constructor(
    private readonly client: Client,
    private readonly inquiries: Inquiries,
  ) {
    client.onTick(() => this.#ticks++);
    client.onRollback(() => {
      this.#palette = new Palette();
      this.#last = undefined;
      this.#rates = [];
      this.#showGraph([]);
    });
  }

  /** The first snapshot comes before the first sample, so it does not flatten the graph. */
  sample(now: number): void {
    if (this.client.mirror.tick === undefined) return;
    const { bytesByComponent } = this.client.traffic;
    const bytes = this.client.traffic.bytes - this.inquiries.bytes;
    const last = this.#last;
    this.#last = { at: now, ticks: this.#ticks, bytes, byComponent: new Map(bytesByComponent) };
    if (!last) return;

    const rate = (total: number, before = 0) =>
      (Math.max(0, total - before) * 1000) / (now - last.at);
    const latest = {
      ticks: rate(this.#ticks, last.ticks),
      bytes: rate(bytes, last.bytes),
      byComponent: new Map(
        [...bytesByComponent].map(([name, total]) => [
          name,
          rate(total, last.byComponent.get(name)),
        ]),
      ),
    };
    this.#rates = [...this.#rates, latest].slice(-mostSamples);
    showText("rate", countText(latest.ticks));
    showText("bandwidth", `${bytesText(latest.bytes)}/s`);
    this.#showGraph([...bytesByComponent.keys()]);
  }

  #showGraph(names: string[]): void {
    const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
    const components = names
      .map((label) => ({ label, values: this.#rates.map((at) => at.byComponent.get(label) ?? 0) }))
      .filter(({ values }) => sum(values) > 0)
      .sort((a, b) => sum(b.values) - sum(a.values))
      .slice(0, mostComponents)
      .map((series) => ({ ...series, colour: this.#palette.colourOf(series.label) }));
    const rest = this.#rates.map(({ bytes }, i) =>
      Math.max(0, bytes - sum(components.map(({ values }) => values[i]!))),
    );
    const series = [...components, { label: "all else", values: rest, colour: neutral }];
    showText("byte-peak", `peak ${bytesText(showAreas("byte-chart", series))}/s`);
    showLegend(
      "byte-legend",
      series.map((each) => ({ ...each, figure: `${bytesText(each.values.at(-1) ?? 0)}/s` })),
    );
  }
}
