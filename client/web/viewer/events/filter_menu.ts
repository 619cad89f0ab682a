// The controls that narrow the event list.
import type { Client, Schema } from "tickwire";
import type { Selection } from "../entities/selection.js";
import { byId, showText } from "../page/dom.js";
import type { Filter } from "./moment.js";

type Choice = Omit<Filter, "entity"> & { readonly label: string };

export class FilterMenu {
  readonly #menu = byId("event-type", HTMLSelectElement);
  readonly #only = byId("event-only", HTMLInputElement);
  #choices: Choice[] = [];
  #madeFor: unknown[] = [];

  constructor(
    private readonly client: Client,
    private readonly selection: Selection,
  ) {}

  /** Brings the controls up to date, and gives what they ask for. */
  read(): Filter {
    const { room } = this.client;
    const recorded = room?.recordedTicks !== undefined;
    if (this.#madeFor[0] !== room?.schema || this.#madeFor[1] !== recorded) {
      this.#madeFor = [room?.schema, recorded];
      this.#choices = choicesFor(room?.schema, recorded);
      this.#menu.replaceChildren(...this.#choices.map(({ label }) => new Option(label)));
    }
    const { id, name, label } = this.selection;
    this.#only.disabled = id === undefined;
    if (id === undefined) this.#only.checked = false;
    showText("event-only-label", `Only ${label || "the selection"}`);
    const { kind, type } = this.#choices[this.#menu.selectedIndex] ?? {};
    return {
      kind,
      type,
      entity: id !== undefined && this.#only.checked ? { id, name } : undefined,
    };
  }
}

function choicesFor(schema: Schema | undefined, recorded: boolean): Choice[] {
  const events = schema?.types.filter(({ kind }) => kind === "event") ?? [];
  const inputs: Choice[] = [
    { label: "Joins and leaves", kind: "presence", type: undefined },
    { label: "Rejected commands", kind: "rejection", type: undefined },
  ];
  return [
    { label: "All types", kind: undefined, type: undefined },
    ...events.map(({ name }): Choice => ({ label: name, kind: "event", type: name })),
    ...(recorded ? inputs : []),
  ];
}
