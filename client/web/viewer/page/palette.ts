// prettier-ignore
const colours = [
  "#5eead4", "#fbbf24", "#a78bfa", "#fb7185", "#60a5fa", "#a3e635", "#fb923c", "#f0abfc",
];
const byName = new Map([
  ["red", "#fb7185"],
  ["green", "#a3e635"],
  ["blue", "#60a5fa"],
  ["yellow", "#fbbf24"],
]);

export const neutral = "#64748b";
export const accent = colours[0]!;

/** Turning by this keeps each new hue far from the last few. */
const goldenAngle = 137.508;
const mostLabels = 4096;

/** Gives each label a colour for good. The first ones get those that are easiest to tell apart. */
export class Palette {
  readonly #given = new Map<string, string>();

  colourOf(label: string): string {
    const known = byName.get(label) ?? this.#given.get(label);
    if (known !== undefined) return known;
    const count = this.#given.size;
    if (label === "" || count === mostLabels) return neutral;
    const hue = Math.round((count * goldenAngle) % 360);
    const next = colours[count] ?? `hsl(${hue} 65% ${count % 2 === 0 ? 50 : 82}%)`;
    this.#given.set(label, next);
    return next;
  }
}
