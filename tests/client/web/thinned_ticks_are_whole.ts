// Clients whose link stalls now and then, in rooms with a limit on lag.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stateJson, type Client, type Transport } from "tickwire";
import { interpolate } from "tickwire-internals/interpolation.js";
import { tcpTransport } from "tickwire/node";
import { assertSameEntities, connect, until, untilClosed } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

/** While it is held, the server hears nothing of the client. */
class Uplink {
  #waiting: (() => void)[] | undefined;

  readonly transport: Transport = (address, events) => {
    const link = tcpTransport(address, events);
    return {
      send: (bytes) => {
        const send = link.send.bind(link, bytes);
        if (this.#waiting) this.#waiting.push(send);
        else send();
      },
      close: link.close.bind(link),
    };
  };

  /** Until the client is at a long stride, and then until it gets every tick again. */
  async stall<Types>(client: Client<Types>): Promise<void> {
    let stride = 0;
    const stop = client.onTick((tick) => (stride = tick.stride));
    await until(client, () => stride === 1);
    const waiting: (() => void)[] = (this.#waiting = []);
    await until(client, () => stride >= 8);
    this.#waiting = undefined;
    for (const send of waiting) send();
    await until(client, () => stride === 1);
    stop();
  }
}

for (const encoding of ["packed", "plain"] as const) {
  test(`each thinned tick equals the room's, ${encoding}`, async (t) => {
    const file = scratchFile(t, "stash.tickwire");
    const server = await serve(t, "stash-server --tick-rate 30 --max-lag 0.2 --record", file);
    const uplink = new Uplink();
    const client = connect(t, server.tcp, { encoding, transport: uplink.transport });
    const states = new Map<number, string>();
    let wasThinned = false;
    client.onDesync((reason) => assert.fail(reason));
    client.onTick(({ tick, stride, skipped }) => {
      assert.equal(skipped, 0);
      if (stride > 1 || wasThinned) states.set(tick, stateJson(client.mirror));
      wasThinned = stride > 1;
    });
    await uplink.stall(client);
    await server.stop();
    await untilClosed(client);
    for (const [tick, state] of states) {
      const whole = run(`tickwire-client state --tick ${tick}`, file);
      assertSameEntities(state, whole, `tick ${tick}`, ["real"]);
    }
  });
}

interface Convoy {
  Cart: { x: number; y: number };
  Fuel: { used: number };
  Horn: { tick: bigint };
}

test("events keep their ticks, and changes say how long they took", async (t) => {
  const server = await serve(t, "convoy-server --max-lag 0.2");
  const uplink = new Uplink();
  const client = connect<Convoy>(t, server.tcp, { name: "ann", transport: uplink.transport });
  const horns: [sent: number, told: number][] = [];
  const faults: string[] = [];
  const lengths = new Set<number>();
  client.onDesync((reason) => faults.push(reason));
  client.onEvent("Horn", (horn, tick) => horns.push([Number(horn.tick), tick]));
  client.mirror.onChange("Cart", ({ value, previous, ticks }) => {
    if (!value || !previous) return;
    lengths.add(ticks);
    // A cart that enters a cell brings a value from between two samples, which are 6 ticks apart.
    if (Math.abs(value.x - previous.x - ticks) >= 6) faults.push(`${ticks} ticks to ${value.x}`);
  });
  await uplink.stall(client);

  assert.deepEqual(faults, []);
  assert.ok(lengths.has(6) && Math.max(...lengths) > 6);
  const first = horns[0]![0];
  assert.deepEqual(
    horns,
    horns.map((_, i) => [first + i, first + i]),
  );
  const [cart, fuel] = client.room!.schema.types;
  assert.equal(fuel!.rate, 5);
  const [from, to] = [
    { x: 0, y: 0 },
    { x: 4, y: 0 },
  ];
  assert.equal(interpolate(cart!, from, to, 0.5), from);
  assert.deepEqual(interpolate(cart!, from, to, 0.5, 4), { x: 2, y: 0 });
});
