import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { View } from "tickwire";
import {
  field,
  fieldWidth,
  movement,
  tileAt,
  type Point,
  type Types,
} from "../../../examples/arena/web/game.js";
import { eventually, middleOf, open, phone, sees, shows, sizes } from "./support/browser.js";
import { connect, until } from "./support/clients.js";
import { serve, sourceFolder } from "./support/programs.js";

// A page on a busy machine would be thinned, and could miss an arrow that flies for a few ticks.
const arena = "tickwire-server run arena --set opponents=0 --max-lag 0";

async function play(t: TestContext, http: string, name: string, options?: BrowserContextOptions) {
  const page = await open(t, `${http}/play/`, options);
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => client.me?.has("Body"));
  return page;
}

/** Where the server has the archer, once only inputs that stand still are on their way. */
async function restingPlace(page: Page): Promise<Point> {
  await page.waitForFunction(() => {
    const moves = client.pending.map(({ value }) => value as Point);
    return moves.length > 0 && moves.every(({ x, y }) => x === 0 && y === 0);
  });
  return page.evaluate(() => client.me!.get("Body") as Point);
}

test("a key moves the player, a click shoots, and a second page sees both", async (t) => {
  const server = await serve(t, arena);
  const name = "<b>ann</b>";
  const page = await play(t, server.http, name);
  await shows(page, "#archers li", /<b>ann<\/b>$/);
  const viewer = await open(t, server.http);
  await viewer.locator("#play").waitFor();
  await viewer.locator("#rows button", { hasText: name }).click();

  const start = await restingPlace(page);
  const red = () => middleOf(page, [0xfb, 0x71, 0x85]);
  const drawn = await eventually(page, red);
  await page.keyboard.down("d");
  await page.waitForFunction((x) => (client.me!.get("Body") as Point).x > x + 0.5, start.x);
  await page.keyboard.up("d");
  const end = await restingPlace(page);
  assert.equal(end.y, start.y);
  await eventually(page, async () => ((await red())?.x ?? 0) > drawn.x + 10);
  await shows(viewer, "#fields div", `x${end.x}`);

  const watching = await viewer.evaluateHandle(() => {
    const angles: number[] = [];
    client.mirror.onCreate((arrow) => angles.push((arrow.get("Arrow") as Types["Arrow"]).angle));
    return angles;
  });
  await page.waitForFunction((x) => (view.me!.get("Body") as Point).x === x, end.x);
  const archer = (await red())!;
  await page.mouse.click(archer.x, archer.y - 100);
  const angle = await eventually(viewer, () => watching.evaluate((angles) => angles[0] ?? null));
  assert.ok(Math.abs(angle + Math.PI / 2) < 0.1, `the arrow flies up, not at ${angle}`);
});

test("a reloaded page keeps its archer, and one whose server was stopped joins the next", async (t) => {
  let server = await serve(t, arena);
  const page = await play(t, server.http, "ann");
  const id = await page.evaluate(() => client.me!.id);
  await page.reload();
  await page.waitForFunction((same) => client.me?.id === same, id);

  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    await server.stop(signal);
    await page.locator("#notice").waitFor();
    server = await serve(t, arena, ...server.samePorts);
    await page.waitForFunction(() => client.status.state === "connected" && client.me);
  }
});

test("on a phone, a tap shoots", async (t) => {
  const page = await play(t, (await serve(t, arena)).http, "ann", phone);
  const shot = page.waitForFunction(() => (client.me!.get("Quiver") as Types["Quiver"]).arrows < 5);
  await page.touchscreen.tap(300, 400);
  await shot;
});

test("a right click does not shoot, and a finger that comes back stops", async (t) => {
  const page = await play(t, (await serve(t, arena)).http, "ann", phone);
  const shots = await page.evaluateHandle(() => {
    const sent: unknown[] = [];
    const send = client.send.bind(client);
    client.send = (type, value) => (sent.push(value), send(type, value));
    return sent;
  });
  await page.mouse.click(200, 300, { button: "right" });
  const devtools = await page.context().newCDPSession(page);
  const finger = (type: "touchStart" | "touchMove" | "touchEnd", ...xs: number[]) =>
    devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x) => ({ x, y: 400 })),
    });
  await finger("touchStart", 200);
  await finger("touchMove", 260);
  await page.waitForFunction(() => client.pending.some(({ value }) => (value as Point).x > 0));
  await finger("touchMove", 203);
  await restingPlace(page);
  await finger("touchEnd");
  await page.mouse.click(200, 300);
  assert.equal(await shots.evaluate((sent) => sent.length), 1);
});

for (const [size, screen] of sizes) {
  test(`nothing covers the archer at the field's edge, ${size}`, async (t) => {
    const page = await play(t, (await serve(t, arena)).http, "ann", screen);
    await page.keyboard.down("s");
    await page.waitForFunction((y) => (view.me!.get("Body") as Point).y > y, field.length - 1.2);
    const gear = (await page.locator("#gear").boundingBox())!;
    const archer = await eventually(page, () => middleOf(page, [0xfb, 0x71, 0x85]));
    assert.ok(archer.y + 10 < gear.y, `the archer is at ${archer.y}, and the gear at ${gear.y}`);
  });
}

test("in a crowd on a phone, the news, the result and the player's own line can be read", async (t) => {
  const flags = "--set opponents=14 round_seconds=40 --tick-rate 20 --fast --lockstep --wait-for 1";
  const server = await serve(t, `tickwire-server run arena ${flags}`);
  const page = await play(t, server.http, "ann", phone);
  await sees(page, "#news li", /^computer \d+ felled computer \d+$/);
  await shows(page, "#archers .me", /ann$/);
  await page.waitForFunction(() => {
    const result = /goes to blue, (\d+) to (\d+)/.exec(
      document.querySelector("#notice")!.textContent,
    );
    if (result && Number(result[1]) < Number(result[2])) throw new Error(result[0]);
    return result;
  });
});

test("the page's field is the server's", () => {
  const header = readFileSync(join(sourceFolder, "examples/arena/field.hpp"), "utf8");
  assert.deepEqual(
    field,
    [...header.matchAll(/R"\((.*)\)"/g)].map(([, row]) => row),
  );
  assert.equal(fieldWidth, field[0]?.length);
});

test("the page predicts exactly where the server puts an archer, along walls too", async (t) => {
  // Without a client it would race ahead, and the round could end in the middle of the walk.
  const server = await serve(t, `${arena} --lockstep --fast --wait-for 1`);
  const player = connect<Types>(t, server.tcp, { name: "ann" });
  await until(player, () => player.me?.has("Body"));
  const view = new View(player, movement);
  const places: Point[] = [];
  let wallsTouched = 0;
  player.onTick(() => {
    const body = player.me!.get("Body")!;
    const angle = Math.floor(places.push(body) / 70) * 2.4;
    const move = { x: Math.cos(angle), y: Math.sin(angle) };
    if (tileAt(body.x + move.x / 8, body.y + move.y / 8) === "#") wallsTouched++;
    player.setInput("Move", move);
    view.update();
  });
  await until(player, () => places.length === 1000);
  assert.equal(player.figures.rollbacks, 0);
  assert.ok(new Set(places.map(({ x, y }) => `${x} ${y}`)).size > 500);
  assert.ok(wallsTouched > 10);
});
