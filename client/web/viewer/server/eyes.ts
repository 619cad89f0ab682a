// The "See as" menu: the whole room, or what one player is sent.
import type { Client } from "tickwire";
import { byId, setText } from "../page/dom.js";
import { showRows } from "../page/keyed_list.js";
import { playerText, type CensusTaker } from "./census_taker.js";

/** Fires "change". */
export class Eyes extends EventTarget {
  readonly #menu = byId("eyes", HTMLSelectElement);
  #shown: unknown[] = [];

  /** `player` is 0 for the whole room. */
  constructor(
    private readonly client: Client,
    private readonly census: CensusTaker,
    public player: number,
  ) {
    super();
    this.#menu.addEventListener("change", () => {
      this.#choose(Number(this.#menu.value));
    });
    byId("see-all", HTMLElement).addEventListener("click", this.#choose.bind(this, 0));
  }

  refresh(): void {
    const { latest } = this.census;
    if (this.#shown[0] === latest && this.#shown[1] === this.player) return;
    this.#shown = [latest, this.player];
    const only = latest?.onlyPlayer;
    const players = only ? [] : (latest?.players ?? []);
    const whole = only ? `${playerText(latest, only)}, as recorded` : "Everything";
    const away = new Set(players.filter((each) => each.away).map(({ number }) => number));
    const numbers = [...new Set([0, ...players.map(({ number }) => number), this.player])];
    showRows(this.#menu, numbers, {
      key: (number) => String(number),
      create: (number) => new Option("", String(number)),
      update: (option, number) => {
        const text = number === 0 ? whole : playerText(latest, number);
        setText(option, away.has(number) ? `${text}, away` : text);
      },
    });
    if (this.#menu.value !== String(this.player)) this.#menu.value = String(this.player);
    this.#menu.parentElement!.hidden = numbers.length === 1 && !only;
    document.body.classList.toggle("as-player", this.player !== 0 || Boolean(only));
  }

  #choose(player: number): void {
    this.player = player;
    this.client.seeAs(player);
    this.dispatchEvent(new Event("change"));
    this.refresh();
  }
}
