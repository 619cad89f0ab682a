// The page's address holds what is being looked at, so that it can be reloaded or sent on.
import { clipped, idFromText, idText } from "./wording.js";

export interface Place {
  /** Empty for the default room. */
  readonly room: string;
  /** Of a recording. */
  readonly tick: number | undefined;
  readonly entity: number | undefined;
  /** Whose view it is, or 0. */
  readonly player: number;
}

/** `faults` tells of each part that made no sense, and was left out. */
export function readAddress(): { place: Place; faults: string[] } {
  const query = new URLSearchParams(location.search);
  const faults: string[] = [];
  const read = (name: string, parse: (text: string) => number | undefined, wanted: string) => {
    const text = query.get(name)?.trim();
    const value = text ? parse(text) : undefined;
    if (text && value === undefined) {
      faults.push(`The address has ${name}=${clipped(text)}, which is not ${wanted}.`);
    }
    return value;
  };
  const place = {
    room: query.get("room") ?? "",
    tick: read("tick", wholeNumber, "a whole number"),
    entity: read("entity", idFromText, "an id such as 7 or 7.1"),
    player: read("as", (text) => wholeNumber(text, 2 ** 32 - 1), "a player's number") ?? 0,
  };
  return { place, faults };
}

export function writeAddress({ room, tick, entity, player }: Place): void {
  const query = queryOf({
    room,
    tick: tick === undefined ? "" : String(tick),
    entity: entity === undefined ? "" : idText(entity).replace("#", ""),
    as: player === 0 ? "" : String(player),
  });
  if (query !== location.search) history.replaceState(null, "", location.pathname + query);
}

/** A relative link to the viewer or to the game's own page. */
export function linkTo(page: "./" | "play/", room: string): string {
  return page + queryOf({ room });
}

/** Takes digits in groups of three too, as the page shows them. */
export function wholeNumber(text: string, most = Number.MAX_SAFE_INTEGER): number | undefined {
  if (!/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(text.trim())) return undefined;
  const number = Number(text.replace(/\D/g, ""));
  return number <= most ? number : undefined;
}

function queryOf(parts: Record<string, string>): string {
  const query = new URLSearchParams(Object.entries(parts).filter(([, text]) => text)).toString();
  return query && `?${query}`;
}
