// Rooms, a player's eyes, the clients, and finding a moment in a replay, at each size of screen.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import { stateJson } from "tickwire";
import {
  choose,
  eventually,
  open,
  press,
  sees,
  showPanel,
  shows,
  sizes,
  stateOf,
} from "./support/browser.js";
import { assertSameEntities, connect, until, untilClosed } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

interface Line {
  tick: number;
  events?: { Hit?: { target: number }; Kill?: { archer: string; victim: string } }[];
}

const matchTicks = 1500;

/** Ann is there throughout, and has a command rejected in tick 301. Bob is there for ticks 601 to 900. */
async function recordMatch(t: TestContext) {
  const file = scratchFile(t, "match.tickwire");
  const flags = `--set opponents=7 --lockstep --fast --wait-for 1 --ticks ${matchTicks}`;
  const server = await serve(t, `tickwire-server run arena ${flags} --record`, file);
  const ann = connect(t, server.tcp, { name: "ann" });
  ann.onTick(({ tick }) => {
    if (tick === 300) void ann.send("Shoot", { angle: NaN });
  });
  await until(ann, () => ann.mirror.tick === 600);
  const bob = connect(t, server.tcp, { name: "bob" });
  await until(bob, () => bob.mirror.tick !== undefined);
  const bobCame = bob.mirror.tick!;
  await until(bob, () => bob.mirror.tick! >= bobCame + 100);
  bob.close();
  await Promise.all([untilClosed(ann), server.exited]);
  const lines = run("tickwire-client replay --json", file).trim().split("\n");
  const events = lines.flatMap((line) => {
    const { tick, events = [] } = JSON.parse(line) as Line;
    return events.map((event) => ({ tick, ...event }));
  });
  return { file, events, bobCame, http: (await serve(t, "tickwire-server replay", file)).http };
}

const isAt = (page: Page, tick: number) => shows(page, "#tick", tick.toLocaleString("en"));

async function goTo(page: Page, tick: number | string): Promise<void> {
  await page.getByLabel("Go to tick").fill(String(tick));
  await page.keyboard.press("Enter");
}

async function listsTicks(page: Page, ticks: number[], rows = "#log li"): Promise<void> {
  const listed = async () =>
    (await page.locator(`${rows} small`).allTextContents()).map((text) =>
      Number(text.replace(",", "")),
    );
  await eventually(
    page,
    async () => (await listed()).join() === ticks.join(),
    `not ${ticks.join()}`,
  );
}

for (const [size, screen] of sizes) {
  test(`rooms are listed and chosen, and looking opens none, ${size}`, async (t) => {
    const saves = scratchFile(t, "{room}.save");
    const server = await serve(t, "tickwire-server run arena --rooms 3 --save", saves);
    const page = await open(t, server.http, screen);
    await sees(page, "#rooms-note", "No room is open. One opens when a player joins it.");
    const join = (room: string, name: string) => connect(t, `${server.tcp}/${room}`, { name });
    const players = [join("room1", "ann"), join("room1", "bob"), join("eu%2F2", "cy")];
    await sees(page, "#room-rows tr", /^room1running22\d+\d\.\d%Play$/);

    await page.goto(`${server.http}/?room=rom1`);
    await sees(page, "#rooms-reason", 'There is no room "rom1".');
    await page.getByRole("link", { name: "eu/2" }).click();
    await sees(page, "#room", "eu/2");
    await shows(page, "#status", "Live");
    await sees(page, '#play[href="play/?room=eu%2F2"]');
    await press(page, "Rooms");
    await sees(page, "#rooms-note", "2 of at most 3 open.");

    // It waits for the room that its address names.
    await page.goto(`${server.http}/?room=late`);
    await shows(page, "#status", "No room");
    players.push(join("late", "dee"));
    await shows(page, "#room", "late");
    await server.stop();
    const files = readdirSync(dirname(saves)).filter((name) => name.endsWith(".save"));
    assert.equal(files.length, players.length - 1, files.join());
  });

  test(`it sees as a live player, and lists clients and systems, ${size}`, async (t) => {
    const server = await serve(t, "tickwire-server run arena --lockstep --wait-for 3");
    const ann = connect(t, server.tcp, { name: "ann" });
    const page = await open(t, server.http, screen);
    await sees(page, "#notice", "The room is waiting for clients: it has 2 of 3.");
    await shows(page, "#status", "Held");
    const states = new Map<number, string>();
    ann.onTick(({ tick }) => states.set(tick, stateJson(ann.mirror)));
    const bob = connect(t, server.tcp, { name: "<b>bob" });
    await shows(page, "#status", "Live");

    await showPanel(page, "Clients");
    await sees(page, "#client-rows tr", /^ann \(\d\)tcp\d+ ms\d+ ms1[\d.]+ k?B\/s[\d.]+ k?B$/);
    await shows(page, "#client-rows tr", /^This pagewebsocket/);
    await showPanel(page, "Systems");
    await sees(page, "#systems-note", /^[\d.]+ ms a tick in all$/);
    await shows(page, "#system-rows li", /^lift_fog[\d.]+ ms$/);

    const hasBobsQuiver = () =>
      page.evaluate((id) => client.mirror.find(id)?.has("Quiver"), bob.me!.id);
    assert.ok(await hasBobsQuiver());
    await choose(page, "bob");
    await shows(page, "#fields span", "Quiver");
    await page.getByLabel("See as").selectOption({ label: `ann (${ann.room!.player})` });
    await page.waitForFunction((id) => client.me?.id === id, ann.me!.id);
    assert.ok(!(await hasBobsQuiver()));
    await sees(page, "#subject-note", "is not in this view, at this tick");
    assert.equal(await page.locator("#fields").innerText(), "");
    await page.waitForURL(`**/?entity=${bob.me!.id}&as=${ann.room!.player}`);
    await page.reload();
    await page.waitForFunction(() => client.me);
    const seen = await stateOf(page);
    const { tick } = JSON.parse(seen) as Line;
    await until(ann, () => states.has(tick));
    assertSameEntities(seen, states.get(tick)!, "as ann");
    await choose(page, "ann");
    await press(page, "Chart Archer.health");
    await sees(page, "#field-most", /^[0-3]$/);

    ann.close();
    await sees(page, "#notice", /^Player \d has left the room\.$/);
    await press(page, "See everything");
    await eventually(page, async () => (await hasBobsQuiver()) ?? false);
  });

  test(`a hit is found in a replay, and its address can be sent on, ${size}`, async (t) => {
    const { file, events, http } = await recordMatch(t);
    const hits = events.filter(({ Hit }) => Hit);
    const hit = hits.at(-1)!;
    const { target } = hit.Hit!;
    const name = `computer ${target}`;
    const page = await open(t, `${http}/?tick=0`, screen);
    await shows(page, "#status", "Paused");
    await showPanel(page, "Events");
    await page.getByLabel("Type of event").selectOption("Hit");
    await listsTicks(
      page,
      hits.map(({ tick }) => tick),
    );

    // An id is a name and a link, and its row leads to its tick.
    await page.locator("#log li").last().getByRole("button", { name }).click();
    await isAt(page, hit.tick);
    await sees(page, "#subject", name);
    await press(page, "Chart Archer.health");
    await sees(page, "#field-span", `ticks 0 to ${matchTicks.toLocaleString("en")}`);
    await shows(page, "#field-most", "3");
    await shows(page, "#field-least", /^[0-2]$/);

    await showPanel(page, "Events");
    await page.getByLabel("Type of event").selectOption("All types");
    await page.getByLabel(`Only ${name}`).check();
    const own = events.filter(
      ({ Hit, Kill }) => Hit?.target === target || Object.values(Kill ?? {}).includes(name),
    );
    await listsTicks(
      page,
      own.map(({ tick }) => tick),
    );
    await page.locator("#log li b").first().click();
    await isAt(page, own[0]!.tick);
    await sees(page, "#log .now");

    await page.waitForURL(`**/?tick=${own[0]!.tick}&entity=${target}`);
    const colleague = await open(t, page.url(), screen);
    await isAt(colleague, own[0]!.tick);
    await sees(colleague, "#subject", name);
    const truth = run(`tickwire-client state --tick ${own[0]!.tick}`, file);
    assertSameEntities(await stateOf(colleague), truth, "the address");
  });

  test(`a replay has marks, a field for the tick and a player's eyes, ${size}`, async (t) => {
    const { file, events, bobCame, http } = await recordMatch(t);
    const page = await open(t, http, screen);
    const mark = page.locator("#marks .rejection");
    await mark.waitFor({ state: "attached" });
    assert.equal(await page.locator("#marks .presence").count(), 3);
    const { x, y } = await mark.evaluate(
      (line) => line.getBoundingClientRect().toJSON() as DOMRect,
    );
    await showPanel(page, "Events");
    await page.getByLabel("Type of event").selectOption("Rejected commands");
    await page.locator("#marks .event").first().waitFor({ state: "detached" });
    await mark.waitFor({ state: "attached" });
    await page.mouse.click(x + 3, y + 8);
    await isAt(page, 301);
    await sees(page, "#log .now", /Rejectedplayer 1 "ann" sent command \d+; rejected: .*angle/);

    // Stepping over a kill lists it once, and it is ahead again after a step back.
    const kills = events.filter(({ Kill }) => Kill).map(({ tick }) => tick);
    await page.getByLabel("Type of event").selectOption("Kill");
    await goTo(page, kills[0]!);
    for (const [way, tick] of [
      ["back", -1],
      ["forward", 0],
      ["back", -1],
    ] as const) {
      await press(page, `One tick ${way}`);
      await isAt(page, kills[0]! + tick);
      await listsTicks(
        page,
        kills.filter((at) => at > kills[0]! + tick),
        "#log .ahead",
      );
    }
    await listsTicks(page, kills);

    await goTo(page, "soon");
    await sees(page, "#notice", '"soon" is not a tick. Type a whole number.');
    await goTo(page, "99,999");
    await sees(page, "#notice", "This view has no tick 99,999, so this is tick 1,500.");
    await goTo(page, 20);
    await isAt(page, 20);
    await page.getByLabel("See as").selectOption({ label: "bob (2)" });
    await sees(page, "#notice", /^This view has no tick 20, so this is tick/);
    await isAt(page, bobCame);
    const asBob = run(
      `tickwire-client replay --json --from ${bobCame} --to ${bobCame} --as bob`,
      file,
    );
    assertSameEntities(await stateOf(page), asBob, "as bob");
    await page.getByLabel("Speed").selectOption("16");
    await press(page, "Play");
    await sees(page, "#notice", /^End of the replay: this player was sent nothing after tick/);
  });
}

test("a long list of events is paged, and follows the playhead", async (t) => {
  const file = scratchFile(t, "long.tickwire");
  run(
    "tickwire-server run arena --set opponents=30 --listen off --http off --fast --ticks 9000 --record",
    file,
  );
  const page = await open(t, `${(await serve(t, "tickwire-server replay", file)).http}/?tick=0`);
  await shows(page, "#later", /^[\d,]+ later$/);
  await page.locator("#later").click();
  await shows(page, "#earlier", "250 earlier");
  await goTo(page, 1);
  await sees(page, "#log li:first-child");
  await page.locator("#earlier").waitFor({ state: "hidden" });
  await page.getByLabel("Speed").selectOption("16");
  await press(page, "Play");
  await page.locator("#earlier").waitFor();
  await goTo(page, 9000);
  await page.locator("#later").waitFor({ state: "hidden" });
  assert.equal(await page.locator("#log li:not(.ahead)").count(), 500);
});

test("a live room's events are filtered, and their ids are names", async (t) => {
  const page = await open(t, (await serve(t, "tickwire-server run arena --set opponents=12")).http);
  await page.getByLabel("Type of event").selectOption("Hit");
  await shows(page, "#log li", /Hittarget: computer \d+$/);
  const name = await page.locator("#log .link").last().innerText();
  await page
    .locator("#log")
    .getByRole("button", { name, exact: true })
    .last()
    .dispatchEvent("click");
  await page.getByLabel(`Only ${name}`).check();
  await eventually(page, async () => {
    const rows = await page.locator("#log li").allTextContents();
    return rows.length > 0 && rows.every((row) => row.endsWith(`Hittarget: ${name}`));
  });
});

test("a player's own recording says whose view it is, and a pause outlasts a live room", async (t) => {
  const file = scratchFile(t, "carl.tickwire");
  const live = await serve(t, "tickwire-server run arena");
  run(`tickwire-client watch ${live.tcp} --name carl --ticks 60 --record`, file);
  await live.stop();
  const replay = await serve(t, "tickwire-server replay", file, ...live.samePorts);
  const page = await open(t, `${replay.http}/?tick=30`);
  await page
    .locator("#eyes option", { hasText: "carl (1), as recorded" })
    .waitFor({ state: "attached" });
  assert.equal(await page.locator("#eyes option").count(), 1);

  await replay.stop();
  const next = await serve(t, "tickwire-server run orbits", ...live.samePorts);
  await shows(page, "#status", "Live");
  await next.stop();
  await serve(t, "tickwire-server replay", file, ...live.samePorts);
  await shows(page, "#status", "Paused");
  // The players come with the second census at the earliest, by when it would have played on.
  await page.locator("#eyes option", { hasText: "carl" }).waitFor({ state: "attached" });
  assert.ok(await page.evaluate(() => client.mirror.tick === client.room!.recordedTicks!.first));
});
