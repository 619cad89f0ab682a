// The latest events, newest first, and what befell the stream.
import { jsonText, valueJson, type Client, type GameEvent } from "tickwire";
import { byId, create } from "./dom.js";
import { clipped, countText } from "./wording.js";

const mostEntries = 200;

interface Entry {
  readonly tick: number;
  readonly what: GameEvent | { readonly title: string; readonly text: string };
}

export class EventLog {
  readonly #list = byId("log", HTMLElement);
  /** Bounded, because a tab in the background gets ticks but no frames. */
  #unshown: Entry[] = [];

  constructor(client: Client) {
    const note = (title: string, text: string) => {
      this.#add([{ tick: client.mirror.tick ?? 0, what: { title, text } }]);
    };
    client.onTick(({ events, skipped }) => {
      if (skipped > 0 && !client.room?.recordedTicks) {
        note("Skipped", `${countText(skipped)} ticks and their events`);
      }
      if (events.length > 0) this.#add(events.map((what) => ({ tick: what.tick, what })));
    });
    client.onDesync((reason) => {
      note("Out of sync", reason);
    });
    client.onRollback(() => {
      note("Restarted", "the room began anew or went back to a save");
    });
  }

  refresh(): void {
    this.#list.prepend(...this.#unshown.reverse().map(entryElement));
    this.#unshown = [];
    while (this.#list.children.length > mostEntries) this.#list.lastChild!.remove();
  }

  #add(entries: Entry[]): void {
    this.#unshown = this.#unshown.concat(entries).slice(-mostEntries);
  }
}

function entryElement({ tick, what }: Entry): HTMLElement {
  const { title, text } = "type" in what ? { title: what.type.name, text: eventText(what) } : what;
  return create(
    "li",
    create("small", countText(tick)),
    create("b", title),
    create("span", clipped(text)),
  );
}

function eventText({ type, value }: GameEvent): string {
  const json = valueJson(type, value);
  if (type.message.form !== "struct") return jsonText(json);
  return Object.entries(json as Record<string, typeof json>)
    .map(([name, field]) => `${name}: ${jsonText(field)}`)
    .join(", ");
}
