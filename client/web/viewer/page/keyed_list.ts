// Keeps one element for each item of a list that changes while a person points at it.
import { setText } from "./dom.js";

export interface Rows<Item> {
  key(item: Item): string;
  create(item: Item): HTMLElement;
  update?(row: HTMLElement, item: Item): void;
}

/**
 * A row stays the same element for as long as its key is there. The row that has the focus is never
 * moved, and if its item goes it is only marked as stale until the focus has left.
 */
export function showRows<Item>(list: Element, items: readonly Item[], rows: Rows<Item>): void {
  const wanted = new Map(items.map((item) => [rows.key(item), item]));
  const known = new Map<string, HTMLElement>();
  for (const row of [...list.children] as HTMLElement[]) {
    const key = row.dataset["key"] ?? "";
    row.classList.toggle("stale", !wanted.has(key));
    if (wanted.has(key)) known.set(key, row);
    else if (!row.contains(document.activeElement)) row.remove();
  }
  let next = list.firstElementChild;
  for (const [key, item] of wanted) {
    const row = known.get(key) ?? rows.create(item);
    if (!known.has(key)) row.dataset["key"] = key;
    rows.update?.(row, item);
    if (next?.classList.contains("stale")) next = next.nextElementSibling;
    if (row === next || row.contains(document.activeElement)) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
}

/** Sets the texts of a row's first children, in order. */
export function setCells(row: Element, texts: readonly (string | undefined)[]): void {
  texts.forEach((text, i) => {
    if (text !== undefined) setText(row.children[i]!, text);
  });
}
