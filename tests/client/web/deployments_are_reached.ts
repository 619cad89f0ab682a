import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import dns from "node:dns";
import net from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { open, shows } from "./support/browser.js";
import { cleanUp } from "./support/clean_up.js";
import { connect, until } from "./support/clients.js";
import { scratchFile, serve, sourceFolder, type Server } from "./support/programs.js";

/** Runs the manual's configuration, and returns the address of its site. */
async function nginx(t: TestContext, server: Server): Promise<string> {
  const folder = dirname(scratchFile(t, "nginx.conf"));
  const request =
    "req -x509 -noenc -subj /CN=localhost -newkey ec -pkeyopt ec_paramgen_curve:P-256 " +
    "-keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const ports = [`tcp://${server.tcp}`, server.http].map((address) => new URL(address).port);
  const child = spawn("python3", [join(sourceFolder, "tests/support/nginx.py"), folder, ...ports]);
  cleanUp(t, () => child.kill());
  const own: string[] = [];
  for await (const port of createInterface(child.stdout)) {
    if (own.push(port) === 2) return `https://localhost:${port}`;
  }
  throw new Error("nginx did not start");
}

test("both pages work under a proxy's path, and link to each other there", async (t) => {
  const server = await serve(t, "tickwire-server run arena --rooms 2 --path-prefix /game");
  const site = await nginx(t, server);
  const options = { ignoreHTTPSErrors: true };
  const page = await open(t, `${site}/game/play?room=eu/1`, options);
  await page.getByLabel("Your name").fill("ann");
  await page.keyboard.press("Enter");
  await shows(page, "#archers li", /ann$/);
  assert.equal(await page.evaluate(() => client.room?.name), "eu/1");

  const viewer = await open(t, `${site}/game?room=eu/1`, options);
  await viewer.locator("#rows button", { hasText: "ann" }).waitFor();
  // It shows once /info has answered.
  await viewer.locator("#play").waitFor();
  const pathOf = (link: HTMLAnchorElement) => link.pathname + link.search;
  assert.equal(await viewer.locator("#play").evaluate(pathOf), "/game/play/?room=eu%2F1");
  assert.equal(await page.locator("#viewer").evaluate(pathOf), "/game/?room=eu%2F1");
});

test("a name whose first address is closed is reached with Node 18's defaults", async (t) => {
  const server = await serve(t, "tickwire-server run orbits");
  // Node 18 before 18.18 lacks this, and has that default anyway.
  (net as { setDefaultAutoSelectFamily?(on: boolean): void }).setDefaultAutoSelectFamily?.(false);
  type Done = (error: null, ...found: unknown[]) => void;
  t.mock.method(dns, "lookup", (_: string, { all }: dns.LookupOptions, done: Done) => {
    const found = [
      { address: "::1", family: 6 },
      { address: "127.0.0.1", family: 4 },
    ];
    setImmediate(() => {
      if (all) done(null, found);
      else done(null, "::1", 6);
    });
  });
  const client = connect(t, server.tcp.replace("127.0.0.1", "localhost"), { reconnect: false });
  await until(client, () => client.status.state !== "connecting");
  assert.equal(client.status.state, "connected");
});
