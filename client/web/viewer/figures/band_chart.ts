import { createSvg } from "../page/dom.js";

/** The least and the most of a number in each of some equal stretches of time. NaN leaves a gap. */
export interface Band {
  readonly lows: readonly number[];
  readonly highs: readonly number[];
}

/** Fills an SVG of 100 by 100. Returns the least and the most of all, if there is any number. */
export function showBand(svg: SVGElement, { lows, highs }: Band): [number, number] | undefined {
  const least = Math.min(...lows.filter(Number.isFinite));
  const most = Math.max(...highs.filter(Number.isFinite));
  const y = (value: number) => (most > least ? 96 - (92 * (value - least)) / (most - least) : 50);
  const edge = (values: readonly number[], i: number) =>
    [i, i + 1].map((x) => `${((100 * x) / lows.length).toFixed(2)} ${y(values[i]!).toFixed(2)}`);

  const runs: number[][] = [];
  lows.forEach((low, i) => {
    if (!Number.isFinite(low)) return;
    if (runs.at(-1)?.at(-1) === i - 1) runs.at(-1)!.push(i);
    else runs.push([i]);
  });
  const outlines = runs.map((run) => {
    const [top, bottom] = [highs, lows].map((values) => run.flatMap((i) => edge(values, i)));
    return `M${[...top!, ...bottom!.reverse()].join("L")}Z`;
  });
  svg.replaceChildren(...outlines.map((d) => createSvg("path", { d })));
  return runs.length > 0 ? [least, most] : undefined;
}
