// Shows the selected entity. Once that has gone, its last values stay.
import type { Client, Entity, Mirror } from "tickwire";
import { button, byId, create, showText } from "../page/dom.js";
import { setCells, showRows } from "../page/keyed_list.js";
import { countText, idText, nameOf } from "../page/wording.js";
import { entityLines, type Line } from "./entity_lines.js";
import type { FieldChart } from "./field_chart.js";
import type { Selection } from "./selection.js";

const mostLines = 500;

export class Inspector {
  readonly #fields = byId("fields", HTMLElement);
  readonly #mirror: Mirror;
  #last: { id: number; tick: number; lines: Line[]; note: string } | undefined;

  constructor(
    client: Client,
    private readonly selection: Selection,
    private readonly chart: FieldChart,
  ) {
    const mirror = (this.#mirror = client.mirror);
    // What an earlier connection showed may be a secret to the player whose view this one has.
    client.onStatus(({ state }) => {
      if (state === "connecting") this.#last = undefined;
    });
    client.onTick(({ tick }) => {
      if (this.#last && tick < this.#last.tick) this.#last = undefined;
    });
    mirror.onRemove((entity, cause) => {
      if (entity.id !== selection.id || client.status.state === "connecting") return;
      const tick = mirror.tick ?? 0;
      const fate = cause === "out_of_view" ? "is out of view" : "is gone";
      const note = `${fate}; last seen at tick ${countText(tick)}`;
      this.#last = { id: entity.id, tick, lines: linesOf(entity), note };
    });
    selection.addEventListener("change", () => {
      if (this.#last?.id !== selection.id) this.#last = undefined;
      if (this.#fields.contains(document.activeElement)) this.#fields.focus();
      this.#fields.scrollTop = 0;
    });
  }

  refresh(): void {
    const { id, entity, label } = this.selection;
    showText("subject", label);
    if (id === undefined) {
      showText("subject-note", "Choose an entity in the world or the list.");
    } else if (entity) {
      showText("subject-note", label === idText(id) ? `id ${id}` : idText(id));
    } else {
      showText("subject-note", this.#last?.note ?? "is not in this view, at this tick");
    }
    this.#fields.classList.toggle("past", !entity);
    showRows(this.#fields, entity ? linesOf(entity) : (this.#last?.lines ?? []), {
      key: ({ key }) => key,
      create: this.#newRow.bind(this),
      update: (row, { label, text = "", link }) => {
        setCells(row, [label, link === undefined ? text : this.#linkText(link)]);
      },
    });
  }

  #linkText(id: number): string {
    const target = this.#mirror.find(id);
    return target ? nameOf(target) : `${idText(id)} (not here)`;
  }

  #newRow({ depth, link, place }: Line): HTMLElement {
    const name = create("span");
    name.style.paddingLeft = `${Math.min(Math.max(depth - 1, 0), 8) * 12}px`;
    const follow = this.selection.choose.bind(this.selection, link, undefined);
    const row = create(
      "div",
      name,
      link === undefined ? create("code") : button("", follow, "link"),
    );
    row.className = depth === 0 ? "heading" : "";
    if (place) {
      const plot = button("", this.chart.show.bind(this.chart, place), "plot");
      plot.title = plot.ariaLabel = `Chart ${[place.component, ...place.path].join(".")}`;
      row.append(plot);
    }
    return row;
  }
}

function linesOf(entity: Entity): Line[] {
  const lines: Line[] = [];
  for (const line of entityLines(entity)) {
    if (lines.length === mostLines) {
      return [...lines, { key: "rest", depth: 0, label: "The rest is not shown." }];
    }
    lines.push(line);
  }
  return lines;
}
