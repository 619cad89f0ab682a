// The form for a name, a room and a token. It also says why the player is not in a game.
import { element, showText } from "./hud.js";
import { noteDefaultRoom } from "./seats.js";

/**
 * @typedef {{rooms: {name: string, players: number}[]}} Rooms
 * @typedef {{most_rooms: number, default_room: string}} Info
 */

const mostOffered = 8;

/** The query that leads to a room, on this page or in the viewer. @param {string} room */
export const queryFor = (room) => room && `?room=${encodeURIComponent(room)}`;

export class Lobby {
  #form = element("join", HTMLFormElement);
  #name = element("name", HTMLInputElement);
  #room = element("room", HTMLInputElement);
  #token = element("token", HTMLInputElement);
  #back = element("back", HTMLButtonElement);

  /**
   * @param {string} room The one in the address.
   * @param {(room: string, name: string, token: string) => void} play
   */
  constructor(room, play) {
    this.#name.value = sessionStorage.getItem("name") ?? "";
    this.#chooseRoom(room);
    this.#room.hidden = room === "";
    element("viewer", HTMLAnchorElement).href = `../${queryFor(room)}`;
    this.#room.addEventListener("input", () => {
      this.#chooseRoom(this.#room.value);
    });
    this.#back.addEventListener("click", this.hide.bind(this));
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !this.#back.hidden) this.hide();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const name = this.#name.value.trim() || "archer";
      sessionStorage.setItem("name", name);
      play(this.#room.value.trim(), name, this.#token.value);
    });
  }

  get shown() {
    return !this.#form.hidden;
  }

  /** `reason` is the server's. */
  show(reason = "", { needsToken = false, overGame = false } = {}) {
    this.#back.hidden = !overGame;
    if (!this.shown || element("reason", HTMLElement).textContent === "") void this.#offerRooms();
    showText("reason", reason);
    this.#form.hidden = false;
    if (!needsToken) return;
    this.#token.hidden = false;
    this.#token.focus();
  }

  hide() {
    this.#form.hidden = true;
  }

  /** @param {string} room */
  #chooseRoom(room) {
    if (this.#room.value !== room) this.#room.value = room;
    element("watch", HTMLAnchorElement).href = `../${queryFor(room.trim())}`;
  }

  async #offerRooms() {
    /** @type {(path: string) => Promise<unknown>} */
    const read = (path) =>
      fetch(path)
        .then((response) => response.json())
        .catch(() => undefined);
    const [list, info] = /** @type {[Rooms?, Info?]} */ (
      await Promise.all([read("../rooms"), read("../info")])
    );
    if (!list || !info) return;
    noteDefaultRoom(info.default_room);
    // A server of one room offers that only to a player who has asked for another.
    this.#room.hidden &&= info.most_rooms === 0;
    this.#room.placeholder = `Room: ${info.default_room}`;
    const offered = this.#room.hidden ? [] : list.rooms.sort((a, b) => b.players - a.players);
    element("open-rooms", HTMLElement).replaceChildren(
      ...offered.slice(0, mostOffered).map(({ name, players }) => {
        const choice = document.createElement("button");
        choice.type = "button";
        choice.textContent = `${name} (${players} playing)`;
        choice.addEventListener("click", this.#chooseRoom.bind(this, name));
        return choice;
      }),
    );
  }
}
