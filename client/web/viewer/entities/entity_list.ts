// The searchable list. Only the rows in sight are in the page.
import type { Entity, Mirror } from "tickwire";
import { byId, create, setText, showText, swatch } from "../page/dom.js";
import type { Selection } from "./selection.js";
import { countText, givenName, idText, nameOf } from "../page/wording.js";
import { componentNames, lineage, tagNames } from "./inheritance.js";

/** As in entities.css. */
const rowHeight = 30;
/** A search is run again for as long as it takes no more than this share of the time. */
const searchShare = 0.05;

export class EntityList {
  readonly #search = byId("search", HTMLInputElement);
  readonly #scroller = byId("list", HTMLElement);
  readonly #rows = byId("rows", HTMLElement);
  #matches: Entity[] = [];
  #stale = true;
  #searchAgainAt = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly selection: Selection,
    private readonly colourOf: (entity: Entity) => string,
  ) {
    mirror.onCreate(() => (this.#stale = true));
    mirror.onRemove(() => (this.#stale = true));
    this.#search.addEventListener("input", () => {
      this.#stale = true;
      this.#searchAgainAt = this.#scroller.scrollTop = 0;
      this.refresh();
    });
    this.#scroller.addEventListener("scroll", () => {
      this.#showRows();
    });
    this.#search.addEventListener("keydown", (event) => {
      const [first] = this.#matches;
      if (event.key === "Enter" && first) selection.choose(first.id);
      if (event.key === "ArrowDown") this.#focus(0, event);
    });
    this.#rows.addEventListener("keydown", (event) => {
      const { value } = event.target as HTMLButtonElement;
      const at = this.#matches.findIndex(({ id }) => String(id) === value);
      if (event.key === "ArrowDown") this.#focus(at + 1, event);
      if (event.key === "ArrowUp") this.#focus(at - 1, event);
    });
  }

  refresh(): void {
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const start = performance.now();
    if ((this.#stale || words.length > 0) && start >= this.#searchAgainAt) {
      this.#matches = [this.mirror.global, ...this.mirror]
        .filter((entity) => words.length === 0 || matches(entity, words))
        .sort((a, b) => (a.id >>> 0) - (b.id >>> 0));
      this.#stale = false;
      this.#searchAgainAt = start + (performance.now() - start) / searchShare;
    }
    showText("matches", words.length > 0 ? `${countText(this.#matches.length)} found` : "");
    this.#showRows();
  }

  /** Above the first row is the search field. */
  #focus(position: number, event: Event): void {
    event.preventDefault();
    if (position <= 0) this.#scroller.scrollTop = 0;
    if (position < 0) this.#search.focus();
    this.#showRows();
    const id = String(this.#matches[position]?.id);
    [...this.#rows.querySelectorAll("button")].find(({ value }) => value === id)?.focus();
  }

  #showRows(): void {
    const { scrollTop, clientHeight } = this.#scroller;
    // One more at each end, so that the Tab key scrolls.
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - 1);
    const shown = this.#matches.slice(first, first + Math.ceil(clientHeight / rowHeight) + 3);
    this.#rows.style.height = `${this.#matches.length * rowHeight}px`;

    const ids = new Set(shown.map(({ id }) => String(id)));
    for (const row of [...this.#rows.children] as HTMLButtonElement[]) {
      if (!ids.has(row.value)) row.remove();
    }
    // A row stays the same element while it is in sight, so a click or the focus is never lost.
    shown.forEach((entity, i) => {
      let row = this.#rows.children[i] as HTMLButtonElement | undefined;
      if (row?.value !== String(entity.id)) {
        row = this.#rows.insertBefore(this.#newRow(entity.id), row ?? null);
      }
      const [dot, name, summary] = [...row.children] as [HTMLElement, Element, Element];
      row.style.top = `${(first + i) * rowHeight}px`;
      row.setAttribute("aria-current", String(entity.id === this.selection.id));
      dot.style.background = this.colourOf(entity);
      setText(name, nameOf(entity));
      setText(summary, [...tagNames(entity), ...componentNames(entity)].join(", "));
    });
  }

  #newRow(id: number): HTMLButtonElement {
    const row = create("button", swatch(), create("span"), create("small"));
    row.value = String(id);
    row.addEventListener("click", () => {
      this.selection.choose(id);
    });
    return row;
  }
}

function matches(entity: Entity, words: readonly string[]): boolean {
  const names = [
    idText(entity.id),
    ...lineage(entity).map(givenName),
    ...tagNames(entity),
    ...componentNames(entity),
  ];
  const text = names.join(" ").toLowerCase();
  return words.every((word) => text.includes(word) || word === String(entity.id));
}
