// The score, the news and the player's gear. Names reach the page only as text.
import { fullHealth, fullQuiver } from "./game.js";

const mostNews = 4;
const mostArchers = 5;
const newsLastsMs = 6000;
const resultLastsMs = 4000;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(id: string, text: string | number) => void} */
export function showText(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== String(text)) target.textContent = String(text);
}

/** @type {(id: string, tag: string, items: {text?: string, className?: string}[]) => void} */
function showItems(id, tag, items) {
  const list = element(id, HTMLElement);
  while (list.children.length > items.length) list.lastChild?.remove();
  items.forEach(({ text = "", className = "" }, i) => {
    const item = list.children[i] ?? list.appendChild(document.createElement(tag));
    if (item.textContent !== text) item.textContent = text;
    if (item.className !== className) item.className = className;
  });
}

/** @type {(id: string, count: number, most: number) => void} */
function showPips(id, count, most) {
  const pips = Array.from({ length: most }, (_, i) => ({ className: i < count ? "full" : "" }));
  showItems(id, "i", pips);
  element(id, HTMLElement).ariaLabel = `${id}: ${count} of ${most}`;
}

/** The server's reason, as a sentence. @param {{reason: string}} status */
export function reasonText({ reason }) {
  const text = reason || "the game is over";
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/[.!?]?$/, (end) => end || ".");
}

export class Hud {
  #client;
  /** @type {{text: string, until: number}[]} */
  #news = [];
  #result = { text: "", until: 0 };
  /** Why the connection ended. It stays up through the tries that find no server. */
  trouble = "";

  /** @param {import("./game.js").Client} client */
  constructor(client) {
    this.#client = client;
    client.onStatus((status) => {
      if (status.state === "connected") this.trouble = "";
      if (!("code" in status) || (status.code === "unreachable" && this.trouble)) return;
      this.trouble = `${reasonText(status)} Trying again…`;
    });
    client.onEvent("Kill", ({ archer, victim }) => {
      const item = { text: `${archer} felled ${victim}`, until: performance.now() + newsLastsMs };
      this.#news = [item, ...this.#news].slice(0, mostNews);
    });
    client.onEvent("RoundOver", ({ round, red, blue }) => {
      const outcome = red === blue ? "is a draw" : `goes to ${red > blue ? "red" : "blue"}`;
      const text = `Round ${round} ${outcome}, ${Math.max(red, blue)} to ${Math.min(red, blue)}`;
      this.#result = { text, until: performance.now() + resultLastsMs };
    });
  }

  refresh() {
    const { mirror, me, room } = this.#client;
    const match = mirror.global.get("Match");
    showText("notice", this.#notice());
    showText("menu", room ? `Room: ${room.name}` : "Rooms");
    element("links", HTMLElement).hidden = false;
    element("hud", HTMLElement).hidden = !match;
    if (!match || !room) return;

    const ticksLeft = Math.max(0, Number(match.ends_at) - (mirror.tick ?? 0));
    const seconds = Math.ceil(ticksLeft / room.tickRate);
    showText("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    showText("round", `Round ${match.round}`);
    showText("red", match.red);
    showText("blue", match.blue);
    showPips("health", me?.get("Archer")?.health ?? 0, fullHealth);
    showPips("quiver", me?.get("Quiver")?.arrows ?? 0, fullQuiver);

    const side = me?.get("Archer")?.side;
    const team = [...mirror.each("Archer")]
      .filter(([, archer]) => archer.side === side)
      .sort(([, a], [, b]) => b.kills - a.kills)
      .filter(([entity], rank) => rank < mostArchers || entity === me)
      .map(([entity, { name, kills }]) => ({
        text: `${kills}   ${name}`,
        className: `${side ?? ""} ${entity === me ? "me" : ""}`,
      }));
    const news = this.#news.filter(({ until }) => until > performance.now());
    showItems("archers", "li", team);
    showItems("news", "li", news);
  }

  #notice() {
    const { status, me, room } = this.#client;
    // A player's first tick is the room's next one.
    const waiting = room ? "Waiting for the room to start…" : "Connecting…";
    if (status.state !== "connected") return this.trouble || waiting;
    if (this.#result.until > performance.now()) return this.#result.text;
    return me && !me.has("Body") ? "You fell. Back in a moment…" : "";
  }
}
