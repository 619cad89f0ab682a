// The open rooms, from /rooms and /info. They take the page's place if it has no room, or on request.
import type { Client } from "tickwire";
import { linkTo } from "../page/address.js";
import { byId, create, showText } from "../page/dom.js";
import { setCells, showRows } from "../page/keyed_list.js";
import { countText, sentence } from "../page/wording.js";
import { JsonSource } from "./json_source.js";
import { lacking } from "./reconnection.js";

interface Room {
  readonly name: string;
  readonly state: string;
  readonly players: number;
  readonly clients: number;
  readonly entities: number;
  readonly load: number;
}

interface Rooms {
  readonly rooms: Room[];
  /** 0 for a server that has just one. */
  readonly most_rooms: number;
  readonly default_room: string;
  readonly play: boolean;
}

const retryAfterMs = 1500;

export class RoomList {
  readonly #source = new JsonSource<Rooms>(["rooms", "info"], this.#show.bind(this));
  readonly #toggle = byId("show-rooms", HTMLButtonElement);
  /** The server's reason, while the page has no room. */
  #refusal: string | undefined;
  #requested = false;
  #retryAt = 0;

  constructor(
    private readonly client: Client,
    private readonly room: string,
  ) {
    byId("play", HTMLAnchorElement).href = linkTo("play/", room);
    this.#toggle.addEventListener("click", () => {
      this.#requested = !this.#requested;
      this.refresh();
      this.#update();
    });
    client.onStatus((status) => {
      if (status.state === "connecting") return;
      this.#refusal = "reason" in status && lacking(status) === "room" ? status.reason : undefined;
      if (status.state !== "reconnecting" || this.shown) this.#source.refresh();
      this.#update();
    });
  }

  get roomless(): boolean {
    return this.#refusal !== undefined;
  }

  get shown(): boolean {
    return this.roomless || this.#requested;
  }

  refresh(): void {
    if (this.shown) this.#source.refresh();
  }

  #update(): void {
    document.body.classList.toggle("choosing", this.shown);
    this.#toggle.ariaPressed = String(this.shown);
    this.#toggle.disabled = this.roomless;
    // An address that names no room has done nothing wrong.
    showText("rooms-reason", this.room === "" ? "" : sentence(this.#refusal ?? ""));
  }

  #show(answer: Rooms | undefined): void {
    const { rooms = [], most_rooms: most = 0, play = false } = answer ?? {};
    showText("rooms-note", answer ? noteOn(answer) : "The server cannot be reached. Trying again…");
    byId("room-table", HTMLElement).hidden = rooms.length === 0;
    showRows(byId("room-rows", HTMLElement), rooms, {
      key: ({ name }) => `${[most > 0, play].join()} ${name}`,
      // The one room of a replay goes by the name that was recorded, which the list lacks.
      create: ({ name }) => newRow(name, most > 0 ? name : "", play),
      update: (row, { state, players, clients, entities, load }) => {
        const counts = [players, clients, entities].map(countText);
        setCells(row, [undefined, state, ...counts, `${(100 * load).toFixed(1)}%`]);
      },
    });
    if (!answer) return;
    byId("play", HTMLElement).hidden = !play;
    this.#toggle.hidden = most === 0;
    const wanted = this.room || answer.default_room;
    const open = rooms.some(({ name, state }) => name === wanted && state !== "stopping");
    if (open && this.#awaitsRoom()) this.client.reopen();
  }

  /** Not twice in a row at once, or a room that keeps refusing would be asked without pause. */
  #awaitsRoom(): boolean {
    if (lacking(this.client.status) !== "room" || performance.now() < this.#retryAt) return false;
    this.#retryAt = performance.now() + retryAfterMs;
    return true;
  }
}

function noteOn({ rooms, most_rooms: most }: Rooms): string {
  if (most === 0) return "This server has one room.";
  if (rooms.length === 0) return "No room is open. One opens when a player joins it.";
  return `${countText(rooms.length)} of at most ${countText(most)} open.`;
}

function newRow(name: string, room: string, play: boolean): HTMLElement {
  const link = (text: string, href: string) => Object.assign(create("a", text), { href });
  const cells = Array.from({ length: 5 }, () => create("td"));
  return create(
    "tr",
    create("th", link(name, linkTo("./", room))),
    ...cells,
    create("td", play ? link("Play", linkTo("play/", room)) : ""),
  );
}
