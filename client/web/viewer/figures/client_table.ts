// The room's clients, and how their connections are doing.
import { fromUtf8 } from "../../src/codec/bytes.js";
import type { Census, Census_Client } from "../../src/generated/tickwire/v1/inspection.js";
import { byId, create, showText } from "../page/dom.js";
import { setCells, showRows } from "../page/keyed_list.js";
import { bytesText, countText } from "../page/wording.js";
import { playerText } from "../server/census_taker.js";

/** `before` is the census before this one, from which the rates are taken. */
export function showClients(census: Census, before: Census | undefined): void {
  const { clients, clientCount } = census;
  const earlier = new Map(before?.clients.map((client) => [client.number, client]));
  const partial = clients.length < clientCount;
  showText(
    "clients-note",
    partial ? `The ${clients.length} furthest behind, of ${countText(clientCount)}.` : "",
  );
  // Lags change all the time, so only a list that leaves some out is in their order.
  const rows = partial ? clients : [...clients].sort((a, b) => Number(a.number - b.number));
  showRows(byId("client-rows", HTMLElement), rows, {
    key: ({ number }) => String(number),
    create: () => create("tr", create("th"), ...Array.from({ length: 6 }, () => create("td"))),
    update: (row, client) => {
      const spectator = client.asker ? "This page" : "Spectator";
      setCells(row, [
        client.player === 0 ? spectator : playerText(census, client.player),
        fromUtf8(client.transport),
        `${countText(client.roundTrip)} ms`,
        `${countText(client.lag)} ms`,
        String(client.stride),
        `${bytesText(rateOf(client, earlier.get(client.number)))}/s`,
        bytesText(Number(client.bytes)),
      ]);
      row.classList.toggle("thinned", client.stride > 1);
    },
  });
}

function rateOf({ bytes, age }: Census_Client, before: Census_Client | undefined): number {
  const ms = Number(age - (before?.age ?? 0n));
  return ms > 0 ? (1000 * Number(bytes - (before?.bytes ?? 0n))) / ms : 0;
}
