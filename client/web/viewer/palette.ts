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

/** Gives each label a colour for good. When they run out, the rest are neutral. */
export class Palette {
  readonly #given = new Map<string, string>();

  colourOf(label: string): string {
    const known = byName.get(label) ?? this.#given.get(label);
    if (known !== undefined) return known;
    const next = label === "" ? undefined : colours[this.#given.size];
    if (next !== undefined) this.#given.set(label, next);
    return next ?? neutral;
  }
}
