import { byId, createSvg } from "../page/dom.js";

export interface Series {
  readonly colour: string;
  /** Oldest first. All series of a chart are equally long. */
  readonly values: readonly number[];
}

/** Stacks the series in an SVG of 100 by 100, the newest value at the right. Returns the peak. */
export function showAreas(id: string, series: readonly Series[]): number {
  let floor: readonly number[] = series[0]?.values.map(() => 0) ?? [];
  const bands = series.map(({ colour, values }) => {
    const below = floor;
    floor = values.map((value, i) => value + below[i]!);
    return { colour, below, above: floor };
  });
  const peak = Math.max(0, ...floor);
  const points = (values: readonly number[]) =>
    values.map((value, i) => {
      const x = (100 * i) / (values.length - 1);
      return `${x.toFixed(2)} ${(100 - (92 * value) / (peak || 1)).toFixed(2)}`;
    });

  const paths = (floor.length > 1 ? bands.reverse() : []).flatMap(({ colour, below, above }) => [
    path([...points(above), ...points(below).reverse()], colour, "none"),
    path(points(above), "none", colour),
  ]);
  byId(id, SVGElement).replaceChildren(...paths);
  return peak;
}

function path(points: string[], fill: string, stroke: string): SVGElement {
  return createSvg("path", { d: `M${points.join("L")}`, fill, stroke });
}
