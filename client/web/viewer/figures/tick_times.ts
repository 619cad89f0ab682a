// Where the room's time goes: the graph of its ticks, and the list of its systems.
import { byId, create, showText } from "../page/dom.js";
import { setCells, showRows } from "../page/keyed_list.js";
import { showLegend } from "../page/legend.js";
import { accent, neutral } from "../page/palette.js";
import { msText } from "../page/wording.js";
import type { Stats } from "../server/server_stats.js";
import { showAreas } from "./area_chart.js";

export function showTickTimes({ tick_rate: rate, tick_ms: times }: Stats): void {
  const peak = showAreas("tick-chart", [{ colour: accent, values: times }]);
  const sorted = [...times].sort((a, b) => a - b);
  const percentile = (share: number) => msText(sorted[Math.floor(share * sorted.length)] ?? 0);
  showText("tick-time", times.length > 0 ? `peak ${msText(peak)}` : "no ticks are being run");
  const figures = [
    { colour: accent, label: "median", figure: percentile(0.5) },
    { colour: accent, label: "p99", figure: percentile(0.99) },
    ...(rate ? [{ colour: neutral, label: "budget", figure: msText(1000 / rate) }] : []),
  ];
  showLegend("tick-legend", times.length > 0 ? figures : []);
}

/** The slowest come first. */
export function showSystemTimes({ system_ms: times }: Stats): void {
  const systems = Object.entries(times).sort((a, b) => b[1] - a[1]);
  const total = systems.reduce((sum, [, ms]) => sum + ms, 0);
  showText(
    "systems-note",
    systems.length > 0 ? `${msText(total)} a tick in all` : "No system has run on this server.",
  );
  showRows(byId("system-rows", HTMLElement), systems, {
    key: ([name]) => name,
    create: ([name]) => create("li", create("span", name), create("code"), create("i")),
    update: (row, [, ms]) => {
      setCells(row, [undefined, msText(ms)]);
      row.querySelector("i")!.style.width = `${(100 * ms) / (total || 1)}%`;
    },
  });
}
