import { byId, create, swatch } from "./dom.js";
import { setCells, showRows } from "./keyed_list.js";

export interface LegendEntry {
  readonly colour: string;
  readonly label: string;
  readonly figure: string;
}

export function showLegend(id: string, entries: readonly LegendEntry[]): void {
  showRows(byId(id, HTMLElement), entries, {
    key: ({ colour, label }) => colour + label,
    create: ({ colour, label }) =>
      create("li", swatch(colour), create("span", label), create("small")),
    update: (row, { figure }) => {
      setCells(row, [undefined, undefined, figure]);
    },
  });
}
