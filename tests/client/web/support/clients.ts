// Clients in Node, over TCP.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Client, type AnyTypes, type ClientOptions, type Json } from "tickwire";
import { tcpTransport } from "tickwire/node";
import { cleanUp } from "./clean_up.js";

export function connect<Types = AnyTypes>(
  t: TestContext,
  address: string,
  options?: ClientOptions,
) {
  const client = new Client<Types>(address, { transport: tcpTransport, ...options });
  cleanUp(t, client.close.bind(client));
  return client;
}

/** Waits until a tick or a change of status makes `holds` true. It fails if the client closes. */
export function until<Types>(client: Client<Types>, holds: () => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    const check = () => {
      if (holds()) resolve();
      else if (client.status.state === "closed") reject(new Error(client.status.reason));
      else return;
      for (const stop of hooks) stop();
    };
    const hooks = [client.onTick(check), client.onStatus(check)];
    check();
  });
}

export async function untilClosed<Types>(client: Client<Types>) {
  await until(client, () => client.status.state === "closed");
  assert.ok("code" in client.status);
  return client.status;
}

type EntityJson = Record<string, Json> & { id: number; tags?: Json[]; relations?: Json[] };

/**
 * Compares the entities of two states, whose tags and relations may be in any order. `floats` names
 * the fields that have 32 bits, for which two printers may choose different digits.
 */
export function assertSameEntities(
  actual: string,
  expected: string,
  where: string,
  floats: string[] = [],
): void {
  const narrowed = (value: unknown): unknown =>
    typeof value === "number"
      ? Math.fround(value)
      : Array.isArray(value)
        ? value.map(narrowed)
        : value;
  const revive = (name: string, value: unknown) =>
    floats.includes(name) ? narrowed(value) : value;
  const [ours, theirs] = [actual, expected].map((text) => {
    const state = JSON.parse(text, revive) as { entities?: EntityJson[]; created?: EntityJson[] };
    const entities = state.entities ?? state.created ?? [];
    for (const list of entities.flatMap(({ tags = [], relations = [] }) => [tags, relations])) {
      list.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
    }
    return entities;
  }) as [EntityJson[], EntityJson[]];
  const ids = (entities: EntityJson[]) => ({ where, ids: entities.map(({ id }) => id) });
  assert.deepEqual(ids(ours), ids(theirs));
  ours.forEach((entity, i) => {
    assert.deepEqual({ where, ...entity }, { where, ...theirs[i] });
  });
}
