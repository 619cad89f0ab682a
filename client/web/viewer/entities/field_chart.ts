// One number of the selected entity over time: a whole recording, or the last ticks of a live room.
import { componentLabel, valueJson, type Client, type Json, type Mirror } from "tickwire";
import { fromUtf8, toUtf8 } from "../../src/codec/bytes.js";
import { showBand, type Band } from "../figures/band_chart.js";
import { byId, showText } from "../page/dom.js";
import { countText, sentence } from "../page/wording.js";
import type { Playhead } from "../replay/playhead.js";
import type { Inquiries } from "../server/inquiries.js";
import type { FieldPlace } from "./entity_lines.js";
import type { Selection } from "./selection.js";

const mostSamples = 1200;

export class FieldChart {
  readonly #plot = byId("field-plot", SVGElement);
  #place: FieldPlace | undefined;
  #samples: { tick: number; value: number }[] = [];
  #askedOn: number | undefined;

  constructor(
    private readonly client: Client,
    private readonly inquiries: Inquiries,
    selection: Selection,
    private readonly playhead: Playhead,
  ) {
    const close = this.show.bind(this, undefined);
    let subject = selection.id;
    selection.addEventListener("change", () => {
      if (selection.id !== subject) close();
      subject = selection.id;
    });
    client.onStatus(({ state }) => {
      if (state === "connecting") this.#samples = [];
    });
    byId("close-chart", HTMLElement).addEventListener("click", close);
    client.onTick(this.#sample.bind(this));
    this.#plot.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      const ticks = client.room?.recordedTicks;
      if (!ticks) return;
      playhead.seek(
        Math.round(ticks.first + ((clientX - left) / width) * (ticks.last - ticks.first)),
      );
    });
  }

  show(place: FieldPlace | undefined): void {
    this.#place = place;
    this.#samples = [];
    this.#askedOn = undefined;
    byId("field-chart", HTMLElement).hidden = !place;
    if (place) showText("field-name", [place.component, ...place.path].join("."));
    this.#sample();
    this.refresh();
  }

  refresh(): void {
    const ticks = this.client.room?.recordedTicks;
    const cursor = byId("field-cursor", HTMLElement);
    cursor.hidden = !ticks;
    if (!this.#place) return;
    if (ticks) {
      const share = ((this.playhead.tick ?? 0) - ticks.first) / (ticks.last - ticks.first || 1);
      cursor.style.left = `${100 * share}%`;
      if (this.#askedOn !== this.inquiries.connection) this.#ask(this.#place, ticks);
    } else {
      const values = this.#samples.map(({ value }) => value);
      const [first, last] = [this.#samples[0]?.tick ?? 0, this.#samples.at(-1)?.tick ?? 0];
      this.#draw({ lows: values, highs: values }, spanText(first, last));
    }
  }

  #sample(): void {
    const { mirror, room } = this.client;
    if (!this.#place || room?.recordedTicks) return;
    this.#samples.push({ tick: mirror.tick ?? 0, value: numberAt(mirror, this.#place) });
    if (this.#samples.length > mostSamples) this.#samples.shift();
  }

  #ask(place: FieldPlace, { first, last }: { first: number; last: number }): void {
    if (this.client.status.state !== "connected") return;
    this.#askedOn = this.inquiries.connection;
    this.#draw({ lows: [], highs: [] }, "Reading the recording…");
    const pointer = place.path.map(
      (step) => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`,
    );
    const value = {
      entity: BigInt(place.entity),
      component: toUtf8(place.component),
      target: BigInt(place.target),
      field: toUtf8(pointer.join("")),
    };
    this.inquiries.ask({ $case: "chart", value }, (answer) => {
      if (place !== this.#place) return;
      if (answer.$case === "curve") this.#draw(answer.value, spanText(first, last));
      if (answer.$case === "failure") showText("field-span", sentence(fromUtf8(answer.value)));
    });
  }

  #draw(band: Band, note: string): void {
    const range = showBand(this.#plot, band);
    const [least, most] = range?.map((number) => String(Number(number.toPrecision(6)))) ?? [];
    showText("field-least", least ?? "");
    showText("field-most", most ?? "");
    showText("field-span", note);
  }
}

function spanText(first: number, last: number): string {
  return `ticks ${countText(first)} to ${countText(last)}`;
}

/** NaN if there is none in this tick. */
function numberAt(mirror: Mirror, { entity, component, target, path }: FieldPlace): number {
  const holder = mirror.find(entity);
  const candidates =
    target === 0
      ? holder?.components()
      : holder?.relations().flatMap((each) => (each.target.id === target && each.component) || []);
  const found = candidates?.find((each) => componentLabel(each) === component);
  let json = found && valueJson(found.type, found.value);
  for (const step of path) json = (json as Record<string, Json> | null | undefined)?.[step];
  return typeof json === "number" || typeof json === "string" ? Number(json) : NaN;
}
