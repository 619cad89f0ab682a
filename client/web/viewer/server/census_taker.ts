// Keeps asking who is in the room.
import type { Client } from "tickwire";
import { fromUtf8 } from "../../src/codec/bytes.js";
import type { Census } from "../../src/generated/tickwire/v1/inspection.js";
import { clipped } from "../page/wording.js";
import type { Inquiries } from "./inquiries.js";

/** On a slow link the answer may take many seconds. A busy server may also give none. */
const patienceMs = 10_000;

export class CensusTaker {
  /** Of this room, if any has come. */
  latest: Census | undefined;
  #askedAt = -Infinity;

  constructor(
    private readonly client: Client,
    private readonly inquiries: Inquiries,
    private readonly taken: (census: Census, before: Census | undefined) => void,
  ) {
    client.onRollback(() => (this.latest = undefined));
    client.onStatus(() => {
      this.#askedAt = -Infinity;
      this.refresh();
    });
  }

  refresh(): void {
    if (this.client.status.state !== "connected") return;
    if (performance.now() - this.#askedAt < patienceMs) return;
    this.#askedAt = performance.now();
    this.inquiries.ask({ $case: "census", value: {} }, (answer) => {
      this.#askedAt = -Infinity;
      if (answer.$case !== "census") return;
      this.taken(answer.value, this.latest);
      this.latest = answer.value;
    });
  }
}

/** With the number, since two players can have one name. */
export function playerText(census: Census | undefined, player: number): string {
  const name = census?.players.find(({ number }) => number === player)?.name;
  return name?.length ? `${clipped(fromUtf8(name))} (${player})` : `Player ${player}`;
}
