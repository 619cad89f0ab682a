// Each page says what is wrong, where it can be read, and offers a way on.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import {
  choose,
  isReadable,
  open,
  press,
  sees,
  showPanel,
  shows,
  sizes,
} from "./support/browser.js";
import { connect, until } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

const arena = "tickwire-server run arena --set opponents=0";

function keyAndTokens(t: TestContext) {
  const [key, other] = ["k", "o"].map((letter) => {
    const file = scratchFile(t, "auth.key");
    writeFileSync(file, letter.repeat(32));
    return file;
  }) as [string, string];
  const token = (role: string, file = key) =>
    run(`tickwire-server token --name ann --role ${role} --auth-key`, file).trim();
  return {
    key,
    player: token("player"),
    spectator: token("spectator"),
    forged: token("player", other),
  };
}

async function play(page: Page, name = "ann"): Promise<void> {
  await page.getByLabel("Your name").fill(name);
  await press(page, "Play");
}

async function isPlayingIn(page: Page, room: string): Promise<number> {
  await sees(page, "#menu", `Room: ${room}`);
  await page.locator("#join").waitFor({ state: "hidden" });
  await page.waitForFunction(() => client.status.state === "connected" && client.me);
  return page.evaluate(() => client.room!.player);
}

test("a message that is covered, cut or off the screen does not count as readable", async (t) => {
  const page = await open(t, `${(await serve(t, arena)).http}/play/`);
  const rules = page.locator("#rules");
  assert.ok(await isReadable(rules));
  for (const style of [
    "position: relative; top: 60px; z-index: -1",
    "overflow: hidden; white-space: nowrap",
    "position: relative; left: 900px",
  ]) {
    await rules.evaluate((element, text) => (element.style.cssText = text), style);
    assert.ok(!(await isReadable(rules)), style);
  }
});

for (const [size, screen] of sizes) {
  test(`the viewer says why each token fails, and what is wrong now, ${size}`, async (t) => {
    const { key, ...tokens } = keyAndTokens(t);
    const server = await serve(t, "tickwire-server run orbits --auth-key", key);
    const page = await open(t, `${server.http}/?tick=soon&entity=x`, screen);
    const offer = async (token: string) => {
      await sees(page, "#token");
      await page.getByLabel("Token").fill(token);
      await press(page, "Watch");
    };
    await offer(tokens.player);
    await sees(page, "#notice", /^The token's role is player.*get a spectator's token\.$/);
    await offer(tokens.forged);
    await sees(page, "#notice", /signature/);
    await server.stop();
    await offer(tokens.spectator);
    await sees(page, "#notice", /^Cannot connect to .* Trying again…$/);

    await serve(t, "tickwire-server run orbits --auth-key", key, ...server.samePorts);
    await sees(
      page,
      "#notice",
      /^The address has tick=soon, which is not a whole number\. .*entity=x/,
    );
    await press(page, "Dismiss");
    await page.locator("#bar").waitFor({ state: "hidden" });
    await page.waitForURL(`${server.http}/`);
    await page.reload();
    await shows(page, "#status", "Live");
    await showPanel(page, "Graphs");
    await sees(page, "#tick-legend li", /^p99/);
    await sees(page, "#byte-legend li", /^Position/);
    for (const [part, least] of [
      ["#world", 250],
      ["#tick-chart", 30],
      ["#byte-chart", 30],
    ] as const) {
      assert.ok((await page.locator(part).boundingBox())!.height > least, part);
    }
  });

  test(`the viewer goes on after a game's end, in an empty world and a wrong room, ${size}`, async (t) => {
    const server = await serve(t, "tickwire-server run orbits --wait-for 1 --ticks 5");
    const page = await open(t, `${server.http}/?room=typo`, screen);
    await sees(page, "#rooms-reason", 'There is no room "typo" (known: default).');
    await page.getByRole("link", { name: "default" }).click();
    await sees(page, "#notice", "The game is over: the room has reached its last tick, 5");
    await choose(page, "haven");
    await server.exited;

    await serve(t, arena, ...server.samePorts);
    await press(page, "Connect again");
    await sees(page, "#unplaced", "There are no entities to show.");
    await sees(page, "#subject-note", "Choose an entity in the world or the list.");
    assert.doesNotMatch(
      (await page.locator(".legend").allTextContents()).join(),
      /planet|Position/,
    );
  });

  test(`the play page says why a token fails, ${size}`, async (t) => {
    const { key, ...tokens } = keyAndTokens(t);
    const server = await serve(t, `${arena} --rooms 2 --auth-key`, key);
    const page = await open(t, `${server.http}/play/`, screen);
    await sees(page, "#room");
    await play(page);
    await sees(page, "#reason", "This server needs a token, and the client gave none.");
    for (const [token, reason] of [
      [tokens.forged, /signature/],
      [tokens.spectator, /get a player's token/],
    ] as const) {
      await page.getByLabel("Token").fill(token);
      await press(page, "Play");
      await sees(page, "#reason", reason);
      await sees(page, "#play");
    }
    await page.getByLabel("Token").fill(tokens.player);
    await press(page, "Play");
    await isPlayingIn(page, "default");
  });

  test(`the play page gets past a wrong room, a full server and a second tab, ${size}`, async (t) => {
    const server = await serve(t, `${arena} --max-clients 2`);
    const page = await open(t, `${server.http}/play/?room=typo`, screen);
    await play(page);
    await sees(page, "#reason", 'There is no room "typo" (known: default).');
    const others = [connect(t, server.tcp), connect(t, server.tcp)];
    for (const other of others) await until(other, () => other.status.state === "connected");
    await press(page, "default (0 playing)");
    await press(page, "Play");
    await sees(page, "#reason", "The server is full: it takes 2 clients. Trying again…");
    for (const other of others) other.close();
    const first = await isPlayingIn(page, "default");

    // A duplicated tab has the same secret.
    connect(t, server.tcp, { name: "ann", secret: await page.evaluate(() => client.secret) });
    await sees(page, "#reason", "The player resumed on another connection.");
    await Promise.all([page.waitForEvent("load"), press(page, "Play")]);
    assert.notEqual(await isPlayingIn(page, "default"), first);
    await server.stop();
    await sees(page, "#notice", "The server was stopped. Trying again…");
    await page.locator("#menu").click();
    await sees(page, "#reason", "The server was stopped. Trying again…");
    await sees(page, "#back");
    await press(page, "Back to the game");
    await sees(page, "#notice");
  });

  test(`the play page chooses rooms, and keeps an archer in each, ${size}`, async (t) => {
    const server = await serve(t, `${arena} --rooms 3 --wait-for 2`);
    const page = await open(t, `${server.http}/play/`, screen);
    await play(page);
    await sees(page, "#notice", "Waiting for the room to start…");
    await sees(page, "#menu", "Room: default");
    for (const room of ["default", "a%20%26%20b"]) connect(t, `${server.tcp}/${room}`);
    const first = await isPlayingIn(page, "default");
    await page.locator("#menu").click();
    await page.getByLabel("Room", { exact: true }).fill("a & b");
    await press(page, "Play");
    await isPlayingIn(page, "a & b");
    await sees(page, '#viewer[href="../?room=a%20%26%20b"]');

    await page.locator("#menu").click();
    await page.getByRole("button", { name: /^default/ }).click();
    await sees(page, '#watch[href="../?room=default"]');
    await press(page, "Play");
    assert.equal(await isPlayingIn(page, "default"), first);
  });
}
