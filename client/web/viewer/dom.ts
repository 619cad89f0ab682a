// Text reaches the page only through textContent, so a game's strings can never become markup.

/** An element of index.html. */
export function byId<T extends Element>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** Leaves equal text alone, so that what a person has selected stays selected. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function showText(id: string, text: string): void {
  setText(byId(id, Element), text);
}

export function swatch(colour = ""): HTMLElement {
  const dot = create("i");
  dot.className = "swatch";
  dot.style.background = colour;
  return dot;
}

export interface LegendEntry {
  readonly colour: string;
  readonly label: string;
  readonly figure: string;
}

export function showLegend(id: string, entries: readonly LegendEntry[]): void {
  byId(id, HTMLElement).replaceChildren(
    ...entries.map(({ colour, label, figure }) =>
      create("li", swatch(colour), create("span", label), create("small", figure)),
    ),
  );
}
