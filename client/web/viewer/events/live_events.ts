// The latest events of a live room, and what befell its stream.
import type { Client, GameEvent } from "tickwire";
import { valueLines } from "../entities/value_lines.js";
import { countText, givenName } from "../page/wording.js";
import { eventPieces, type Filter, type Link, type Moment } from "./moment.js";

const mostKept = 1000;
const mostShown = 200;

/** An event is put into words only once it is shown. */
interface Entry {
  readonly key: string;
  readonly event?: GameEvent;
  moment?: Moment;
}

export class LiveEvents {
  #entries: Entry[] = [];
  #count = 0;
  /** Those of the last entities to go, since an event often tells why they did. */
  readonly #lastNames = new Map<number, string>();

  constructor(private readonly client: Client) {
    client.onTick(({ events, skipped }) => {
      if (client.room?.recordedTicks) return;
      if (skipped > 0 && this.#entries.length > 0) {
        this.#note("Skipped", `${countText(skipped)} ticks and their events`);
      }
      for (const event of events.slice(-mostKept)) this.#add({ key: String(this.#count), event });
    });
    client.mirror.onRemove((entity, cause) => {
      const name = cause === "reset" ? undefined : givenName(entity);
      if (name !== undefined) this.#lastNames.set(entity.id, name);
      if (this.#lastNames.size > mostKept)
        this.#lastNames.delete(this.#lastNames.keys().next().value!);
    });
    client.onDesync(this.#note.bind(this, "Out of sync"));
    client.onRollback(() => {
      this.clear();
      this.#lastNames.clear();
      this.#note("Restarted", "the room began anew or went back to a save");
    });
  }

  clear(): void {
    this.#entries = [];
  }

  /** Newest first. */
  matching({ kind, type, entity }: Filter): Moment[] {
    const wanted = ({ event }: Entry) =>
      event
        ? (type ?? event.type.name) === event.type.name && (!entity || mentions(event, entity))
        : !kind && !entity;
    const entries = this.#entries.slice(-mostKept).filter(wanted).slice(-mostShown).reverse();
    return entries.map((entry) => (entry.moment ??= this.#describe(entry.key, entry.event!)));
  }

  #describe(key: string, { tick, type, value }: GameEvent): Moment {
    const pieces = eventPieces(type, value, (id) => {
      const entity = this.client.mirror.find(id);
      return entity ? givenName(entity) : this.#lastNames.get(id);
    });
    return { key, tick, kind: "event", title: type.name, pieces };
  }

  #note(title: string, text: string): void {
    const [key, tick] = [String(this.#count), this.client.mirror.tick ?? 0];
    this.#add({ key, moment: { key, tick, kind: "note", title, pieces: [text] } });
  }

  #add(entry: Entry): void {
    this.#count++;
    if (this.#entries.push(entry) > 2 * mostKept) this.#entries.splice(0, mostKept);
  }
}

function mentions({ type, value }: GameEvent, { id, name }: Link): boolean {
  const quoted = name === undefined ? null : JSON.stringify(name);
  return [...valueLines(type, value, "")].some(({ link, text }) => link === id || text === quoted);
}
