// Shows the selected entity. Lines are changed in place, so links can be clicked while values run.
import type { Mirror } from "tickwire";
import { byId, create, setText, showText } from "./dom.js";
import { entityLines, type Line } from "./entity_lines.js";
import type { Selection } from "./selection.js";
import { idText, nameOf } from "./wording.js";

const mostLines = 500;

export class Inspector {
  readonly #fields = byId("fields", HTMLElement);

  constructor(
    private readonly mirror: Mirror,
    private readonly selection: Selection,
  ) {
    this.#fields.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) selection.choose(Number(target.value));
    });
  }

  refresh(): void {
    const { id, entity } = this.selection;
    const lines: Line[] = [];
    for (const line of entity ? entityLines(entity) : []) {
      if (lines.length === mostLines) {
        lines.push({ depth: 0, label: "The rest is not shown." });
        break;
      }
      lines.push(line);
    }
    if (id === undefined) {
      showText("subject", "");
      showText("subject-note", "Choose an entity in the world or the list.");
    } else {
      showText("subject", entity ? nameOf(entity) : idText(id));
      showText("subject-note", entity ? `id ${id}` : "is not in this tick");
    }
    while (this.#fields.children.length > lines.length) this.#fields.lastChild!.remove();
    for (const [i, line] of lines.entries()) {
      this.#show(line, this.#fields.children[i] ?? this.#fields.appendChild(newRow()));
    }
  }

  #show({ depth, label, text = "", link }: Line, row: Element): void {
    const [name, value, button] = [...row.children] as [
      HTMLElement,
      HTMLElement,
      HTMLButtonElement,
    ];
    const target = link === undefined ? undefined : this.mirror.find(link);
    row.className = depth === 0 ? "heading" : "";
    name.style.paddingLeft = `${Math.min(Math.max(depth - 1, 0), 8) * 12}px`;
    setText(name, label);
    setText(value, link === undefined ? text : `${idText(link)} (gone)`);
    setText(button, target ? nameOf(target) : "");
    button.value = String(link);
    button.hidden = !target;
    value.hidden = !button.hidden;
  }
}

function newRow(): HTMLElement {
  return create("div", create("span"), create("code"), create("button"));
}
