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

export function createSvg(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function button(text: string, pressed: () => void, className = ""): HTMLButtonElement {
  const element = Object.assign(create("button", text), { className });
  element.addEventListener("click", pressed);
  return element;
}

/** Gives any text that is cut short a tooltip, as the pointer reaches it. */
export function explainCutTexts(): void {
  document.addEventListener("pointerover", ({ target }) => {
    let element = target instanceof HTMLElement ? target : null;
    while (element && getComputedStyle(element).textOverflow !== "ellipsis") {
      element = element.parentElement;
    }
    if (element) element.title = element.scrollWidth > element.clientWidth ? element.innerText : "";
  });
}

export function swatch(colour = ""): HTMLElement {
  const dot = create("i");
  dot.className = "swatch";
  dot.style.background = colour;
  return dot;
}
