import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createSocket, type RemoteInfo } from "node:dgram";
import { once } from "node:events";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import { Receiver } from "tickwire-internals/repair/receiver.js";
import { Sender } from "tickwire-internals/repair/sender.js";
import type { Point } from "../../../examples/arena/web/game.js";
import { open } from "./support/browser.js";
import { cleanUp } from "./support/clean_up.js";
import { serve } from "./support/programs.js";

const arena = "tickwire-server run arena --quic --max-lag 0";

function dice(seed: number): () => number {
  return () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
}

function collect(): [Receiver, () => Buffer] {
  const pieces: Uint8Array[] = [];
  return [new Receiver((piece) => pieces.push(piece)), () => Buffer.concat(pieces)];
}

// The example of docs/reference/protocol.md. The C++ tests have it too.
test("two parities give back two pieces", () => {
  const [receiver, stream] = collect();
  receiver.openLane()(Buffer.from("0003016364", "hex"));
  receiver.receiveParity(Uint8Array.from(Buffer.from("0000010700607113f6", "hex")));
  assert.equal(stream().length, 0);
  receiver.receiveParity(Uint8Array.from(Buffer.from("0001010700b9bb21c7", "hex")));
  assert.equal(stream().toString(), "abcdefg");
  assert.throws(() => {
    receiver.receiveParity(Uint8Array.of(0, 200, 1, 1, 0, 0));
  }, /malformed/);
});

test("a stream is whole whatever is lost, and parity is usually first", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const random = dice(seed * 7919);
    const [receiver, stream] = collect();
    let late: (() => void)[] = [];
    const sender = new Sender({
      toLane(_, bytes) {
        const [lane, cut] = [receiver.openLane(), Math.floor(random() * bytes.length)];
        lane(bytes.subarray(0, cut));
        const rest = () => {
          lane(bytes.subarray(cut));
        };
        if (random() < 0.15) late.push(rest);
        else rest();
      },
      sendParity(datagram) {
        if (random() > 0.15) receiver.receiveParity(datagram);
      },
    });
    const written: Uint8Array[] = [];
    let timely = 0;
    for (let i = 1; i <= 400; i++) {
      const length = i % 100 === 0 ? 20_000 : 1 + Math.floor(random() * 40);
      written.push(Uint8Array.from({ length }, () => random() * 256));
      sender.write(written.at(-1)!, true);
      if (stream().length === Buffer.concat(written).length) timely++;
      if (i % 20 !== 0) continue;
      for (const arrive of late) arrive();
      late = [];
    }
    assert.ok(stream().equals(Buffer.concat(written)), `seed ${seed}`);
    assert.ok(timely > 340, `seed ${seed}: ${timely}`);
  }
});

/** Stands before a server's UDP port, and loses some packets each way. The rest take 20 ms. */
async function lossyPort(t: TestContext, serverPort: number, loss: number): Promise<number> {
  const socket = createSocket("udp4");
  const random = dice(7);
  let page: RemoteInfo | undefined;
  let closed = false;
  socket.on("message", (packet, from) => {
    if (from.port !== serverPort) page = from;
    const to = from.port === serverPort ? page!.port : serverPort;
    if (random() < loss) return;
    setTimeout(() => {
      if (!closed) socket.send(packet, to, "127.0.0.1");
    }, 20);
  });
  cleanUp(t, () => {
    closed = true;
    socket.close();
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return socket.address().port;
}

async function playThrough(t: TestContext, http: string, loss: number): Promise<Page> {
  const offer = (await (await fetch(`${http}/webtransport`)).json()) as { port: number };
  const port = await lossyPort(t, offer.port, loss);
  const page = await open(t, `${http}/play/`, { bypassCSP: true });
  await page.route("**/webtransport", (route) => route.fulfill({ json: { ...offer, port } }));
  await join(page);
  return page;
}

async function join(page: Page): Promise<void> {
  await page.getByLabel("Your name").fill("ann");
  await page.keyboard.press("Enter");
}

/** A page on a busy machine can tire of waiting and fall back, so this reloads it a few times. */
async function onWebTransport(page: Page): Promise<void> {
  for (let tries = 1; ; tries++) {
    await page.waitForFunction(() => client.status.state === "connected");
    if ((await page.evaluate(() => client.transport)) === "webtransport") return;
    assert.ok(tries < 10, "it always falls back");
    await page.reload();
  }
}

async function walk(page: Page): Promise<void> {
  const start = await page.waitForFunction(() => (client.me?.get("Body") as Point | undefined)?.x);
  await page.keyboard.down("d");
  await page.waitForFunction((x) => (client.me!.get("Body") as Point).x > x! + 1, start);
  await page.keyboard.up("d");
}

async function metric(http: string, name: string): Promise<number> {
  const text = await (await fetch(`${http}/metrics`)).text();
  return Number(text.split(`\ntickwire_${name} `)[1]!.split("\n")[0]);
}

test("arena and the viewer use WebTransport, and hear why the server stops", async (t) => {
  const server = await serve(t, `${arena} --set opponents=0`);
  const page = await open(t, `${server.http}/play/`);
  await join(page);
  await onWebTransport(page);
  await walk(page);
  assert.deepEqual(await page.evaluate(() => client.send("Shoot", { angle: 0 })), {
    status: "accepted",
  });
  const viewer = await open(t, server.http);
  await onWebTransport(viewer);
  await viewer.locator("#rows button", { hasText: "ann" }).waitFor();

  const ending = await page.evaluateHandle(() => {
    const codes: string[] = [];
    client.onStatus((status) => codes.push("code" in status ? status.code : status.state));
    return codes;
  });
  assert.deepEqual(await server.stop(), [0, null]);
  await page.waitForFunction((codes) => codes.length > 0, ending);
  assert.equal(await ending.evaluate((codes) => codes[0]), "stopped");
});

test("a page under a path's prefix finds WebTransport, and its room", async (t) => {
  const server = await serve(t, `${arena} --set opponents=0 --rooms 1 --path-prefix /game`);
  const page = await open(t, `${server.http}/game/play/?room=final`);
  // A proxy would pass nothing else on.
  await page.route(`${server.http}/webtransport`, (route) => route.abort());
  await join(page);
  await onWebTransport(page);
  assert.equal(await page.evaluate(() => client.room?.name), "final");
});

test("with a tenth of the packets lost, the page gets parity and plays on", async (t) => {
  const server = await serve(t, `${arena} --set opponents=0`);
  const page = await playThrough(t, server.http, 0.1);
  await onWebTransport(page);
  const troubles = await page.evaluateHandle(() => {
    const seen: unknown[] = [];
    client.onStatus((status) => seen.push(status));
    client.onTick(({ snapshot, tick }) => snapshot && seen.push(tick));
    return seen;
  });
  await page.waitForFunction(
    (from) => client.mirror.tick! > from + 120,
    await page.evaluate(() => client.mirror.tick!),
  );
  await walk(page);
  assert.ok((await metric(server.http, "parity_bytes_total")) > 0);
  assert.deepEqual(await troubles.jsonValue(), []);
});

test("where UDP is blocked, the page plays over a WebSocket", async (t) => {
  const page = await playThrough(t, (await serve(t, `${arena} --set opponents=0`)).http, 1);
  await walk(page);
  assert.equal(await page.evaluate(() => client.transport), "websocket");
});

test("another site's page gets no session", async (t) => {
  const [server, other] = [await serve(t, arena), await serve(t, arena)];
  const offer = (await (await fetch(`${server.http}/webtransport`)).json()) as {
    port: number;
    sha256: string;
  };
  const page = await open(t, `${other.http}/play/`, { bypassCSP: true });
  const opens = await page.evaluate(
    ([port, ...hash]) => {
      const session = new WebTransport(`https://127.0.0.1:${port}/`, {
        serverCertificateHashes: [{ algorithm: "sha-256", value: Uint8Array.from(hash) }],
      });
      session.closed.catch(() => undefined);
      return session.ready.then(
        () => true,
        () => false,
      );
    },
    [offer.port, ...Buffer.from(offer.sha256, "hex")],
  );
  assert.equal(opens, false);
  assert.equal(await metric(server.http, 'refusals_total{reason="origin"}'), 1);
});
