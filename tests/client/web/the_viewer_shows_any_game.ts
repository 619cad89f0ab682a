import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import {
  choose,
  eventually,
  middleOf,
  open,
  phone,
  press,
  shows,
  stateOf,
} from "./support/browser.js";
import { assertSameEntities, connect } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

/** The first colour of the palette. */
const teal: [number, number, number] = [0x5e, 0xea, 0xd4];

function serveScene(t: TestContext, command: string, entities: object[]) {
  const scene = scratchFile(t, "scene.json");
  writeFileSync(scene, JSON.stringify({ entities }));
  return serve(t, `${command} --wait-for 2 --scene`, scene);
}

test("it watches archery to its end", async (t) => {
  const file = scratchFile(t, "archery.tickwire");
  const flags = "--wait-for 1 --ticks 300 --tick-rate 200";
  const server = await serve(t, `tickwire-server run archery ${flags} --record`, file);
  const page = await open(t, server.http);
  await shows(page, "#tick", "300");
  await shows(page, "#game", "archery");
  await server.exited;
  await shows(page, "#status", "Finished");
  assertSameEntities(await stateOf(page), run("tickwire-client state", file), "the end");
});

test("it asks for a token, and puts it in no URL", async (t) => {
  const key = scratchFile(t, "auth.key");
  writeFileSync(key, "k".repeat(32));
  const token = (role: string) =>
    run(`tickwire-server token --name ann --role ${role} --auth-key`, key);
  const server = await serve(
    t,
    "tickwire-server run orbits --auth-key",
    key,
    "--room",
    "final round",
  );
  const page = await open(t, `${server.http}/?room=final%20round`);
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  page.on("websocket", (socket) => asked.push(socket.url()));
  const offer = async (text: string) => {
    await page.getByLabel("Token").fill(text.trim());
    await page.getByRole("button", { name: "Watch" }).click();
  };

  await shows(page, "#notice", "This server needs a token, and the client gave none.");
  await offer(token("player"));
  await page.getByText("The token's role is player").waitFor();
  const stats = page.waitForResponse((response) => response.url().includes("/stats"));
  await offer(token("spectator"));
  await shows(page, "#status", "Live");
  await shows(page, "#room", "final round");
  assert.equal(((await (await stats).json()) as { name: string }).name, "final round");
  assert.ok(asked.some((url) => url.startsWith("ws:")));
  assert.deepEqual(
    [...asked, page.url()].filter((url) => url.includes("eyJ")),
    [],
  );
});

test("the canvas pans, zooms, colours and selects", async (t) => {
  const at = (x: number) => ({ Collider: { x, y: x, radius: 0 } });
  const server = await serveScene(t, "tickwire-server run archery", [
    { uid: "near", tags: ["marked"], components: at(0) },
    { uid: "far", components: at(100) },
  ]);
  const page = await open(t, server.http);
  await shows(page, "#status", "Held");
  await page.getByLabel("Colour by").selectOption("Components");
  await shows(page, "#legend li", "Collider2");
  const both = await eventually(page, () => middleOf(page, teal));
  await page.getByLabel("Colour by").selectOption("Tags");
  await shows(page, "#legend li", "marked1");
  const movedFrom = ({ x }: { x: number }) =>
    eventually(page, async () => {
      const now = await middleOf(page, teal);
      return now && Math.abs(now.x - x) > 10 && now;
    });
  const near = await movedFrom(both);

  await page.mouse.move(both.x, both.y);
  await page.mouse.down();
  await page.mouse.move(both.x + 150, both.y + 100);
  await page.mouse.up();
  const panned = await movedFrom(near);
  assert.ok(Math.hypot(panned.x - near.x - 150, panned.y - near.y - 100) < 2);

  await page.mouse.wheel(0, 300);
  const zoomed = await movedFrom(panned);
  assert.ok(zoomed.x > panned.x && zoomed.x < both.x + 150, "it closes in on the pointer");
  await page.mouse.click(zoomed.x, zoomed.y);
  await shows(page, "#subject", "near");
});

test("values are live, relations are links, and the graphs fill", async (t) => {
  const page = await open(t, (await serve(t, "tickwire-server run orbits")).http);
  await choose(page, "haven");
  const first = await page.locator("#fields").innerText();
  await eventually(page, async () => (await page.locator("#fields").innerText()) !== first);

  const link = page.locator("#fields .link").first();
  const name = await link.innerText();
  await link.click();
  await shows(page, "#subject", name);
  await shows(page, "#fields span", "Related from");

  await shows(page, "#byte-legend li", /^Position[1-9].*B\/s$/);
  await shows(page, "#tick-legend li", /^p99\d.* ms$/);
  for (const chart of ["#tick-chart", "#byte-chart"]) {
    await page.locator(`${chart} path`).first().waitFor({ state: "attached" });
  }
});

test("a world without positions is listed and inspected, and its text stays text", async (t) => {
  const markup = '<img src="//elsewhere.invalid/" onerror="alert(1)"><b>';
  const components = {
    [`string:${markup}`]: markup,
    Numbers: { u64: "18446744073709551615", f32: "NaN" },
  };
  const server = await serveScene(t, "medley-server", [
    { uid: markup, tags: [markup], components, relations: [{ tag: markup, target: markup }] },
    { uid: "other" },
  ]);
  const page = await open(t, server.http, phone);
  await page.locator("#unplaced").waitFor();
  await choose(page, "<img");
  assert.equal(await page.locator("#rows button").count(), 1);
  await shows(page, "#subject", markup);
  for (const text of [JSON.stringify(markup), "18446744073709551615", "NaN"]) {
    await shows(page, "#fields code", text);
  }
  assert.equal(await page.locator("section img, section b:not([id]), main img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("what is inherited is found, coloured and inspected, by keyboard too", async (t) => {
  const page = await open(t, (await serve(t, "tickwire-server run orbits")).http);
  await shows(page, "#legend li", /ship\d+$/);
  const search = page.getByLabel("Search entities");
  await search.fill("Engine Position ship");
  await shows(page, "#rows button", /^#\d+.*ship.*Engine/);
  await search.press("Enter");
  await shows(page, "#fields span", /^Engine, from (scout|freighter)$/);

  await search.fill("planet");
  await shows(page, "#matches", "3 found");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"])
    await page.keyboard.press(key);
  await shows(page, "#subject", "haven");
});

test("a link keeps the focus while others come and go, and the dead keep their values", async (t) => {
  const server = await serve(t, "tickwire-server run arena --set opponents=0");
  const ann = connect(t, server.tcp, { name: "ann" });
  const page = await open(t, server.http);
  await choose(page, "ann");
  ann.onTick(() => void ann.send("Shoot", { angle: 0 }));
  const focusedLink = await page.waitForFunction(() => {
    const link = document.querySelector<HTMLElement>("#fields .link");
    link?.focus();
    return link && { link, text: link.textContent };
  });
  await page.locator("#fields .stale").waitFor();
  await page.locator("#fields div:not(.stale) .link").first().waitFor();
  assert.ok(
    await focusedLink.evaluate(
      (was) => was?.link === document.activeElement && was.link.textContent === was.text,
    ),
  );

  ann.close();
  await shows(page, "#subject-note", /^is gone; last seen at tick/);
  await shows(page, "#subject", "ann");
  await shows(page, "#fields div", "health3");
});

test("each of many kinds has a colour, the commonest the clearest, and a cut name has a tooltip", async (t) => {
  const long = "a name that is far too long for any row of the list to show it all";
  const entities = Array.from({ length: 12 }, (_, kind) =>
    Array.from({ length: kind + 1 }, (_, y) => ({
      tags: [`kind ${kind + 1}`],
      components: { Collider: { x: kind, y, radius: 0 } },
    })),
  ).flat();
  const server = await serveScene(t, "tickwire-server run archery", [{ uid: long }, ...entities]);
  const page = await open(t, server.http);
  await shows(page, "#legend li", "4 more10");
  const colours = (selector: string) =>
    page.locator(selector).evaluateAll((dots) => dots.map((dot) => dot.style.background));
  assert.deepEqual(await colours('#legend li:has-text("kind 12") i'), [`rgb(${teal.join(", ")})`]);
  const rare = await colours('#rows button:has-text("kind") i');
  assert.ok(new Set(rare).size >= 5 && !rare.includes("rgb(100, 116, 139)"));

  const name = page.locator("#rows span", { hasText: long });
  await name.hover();
  assert.equal(await name.getAttribute("title"), long);
});

test("a lost server shows, and the page finds the next one, even of another game", async (t) => {
  let server = await serve(t, "tickwire-server run orbits");
  const page = await open(t, server.http);
  await shows(page, "#status", "Live");
  for (const [signal, game] of [
    ["SIGKILL", "archery"],
    ["SIGTERM", "arena"],
  ] as const) {
    await server.stop(signal);
    await shows(page, "#status", "Disconnected");
    server = await serve(t, `tickwire-server run ${game} --wait-for 2`, ...server.samePorts);
    await shows(page, "#game", game);
    await shows(page, "#status", "Held");
    assertSameEntities(await stateOf(page), run("tickwire-client state", server.tcp), game);
  }
});

test("a page that gets no frames keeps its mirror and does not grow", async (t) => {
  const server = await serve(
    t,
    "tickwire-server run arena --fast --lockstep --wait-for 1 --set round_seconds=5",
  );
  const page = await open(t, server.http);
  // This is what a browser does to a tab in the background.
  await page.evaluate(() => (globalThis.requestAnimationFrame = () => 0));
  const devtools = await page.context().newCDPSession(page);
  const heapAfter = async (ticks: number) => {
    await page.evaluate(
      (left) =>
        new Promise<void>((resolve) =>
          client.onTick(() => {
            if (--left === 0) resolve();
          }),
        ),
      ticks,
    );
    // Ticks that come between a collection and its reading leave garbage, so the least counts.
    let least = Infinity;
    for (let reading = 0; reading < 4; reading++) {
      await devtools.send("HeapProfiler.collectGarbage");
      least = Math.min(least, (await devtools.send("Runtime.getHeapUsage")).usedSize);
    }
    return least;
  };
  const dead = await page.evaluateHandle(() => {
    const born = new WeakSet<object>();
    const first: WeakRef<object>[] = [];
    client.mirror.onCreate((entity) => born.add(entity));
    client.mirror.onRemove((entity) => {
      if (born.has(entity) && first.length < 100) first.push(new WeakRef(entity));
    });
    return first;
  });
  const early = await heapAfter(2000);
  const growth = (await heapAfter(4000)) - early;
  t.diagnostic(`the heap grew by ${growth} bytes`);
  assert.ok(growth < 300_000, `the heap grew by ${growth} bytes`);
  const kept = await dead.evaluate((first) => first.map((entity) => entity.deref() !== undefined));
  assert.deepEqual(new Set(kept), new Set([false]), "entities that came and went are let go");
});

test("with 10,000 moving entities it draws, searches and inspects", async (t) => {
  const page = await open(
    t,
    (await serve(t, "tickwire-server run swarm --set entities=10000 motion=all")).http,
  );
  await shows(page, "#count", /^10,00\d$/);
  await eventually(page, async () => ((await middleOf(page, teal))?.pixels ?? 0) > 5000);
  assert.ok((await page.locator("*").count()) < 600, "only the rows in sight are in the page");
  // Reported, not asserted: it depends on the machine.
  const pace = await page.evaluate(async () => {
    const [start, firstTick] = [performance.now(), client.mirror.tick!];
    for (let frames = 0; frames < 120; frames++) await new Promise(requestAnimationFrame);
    const seconds = (performance.now() - start) / 1000;
    return [120 / seconds, (client.mirror.tick! - firstTick) / seconds].map(Math.round);
  });
  t.diagnostic(`${pace[0]!} frames and ${pace[1]!} ticks a second`);

  // The swarm replaces some entities on every tick, so the chosen one may not last.
  const places = new Set<string>();
  await eventually(page, async () => {
    await choose(page, "#9876");
    await shows(page, "#subject", /^#9876/);
    return places.add(await page.locator("#fields").innerText()).size > 2;
  });
});

test("a replay pauses, seeks, steps, speeds up, and can be rewound from its end", async (t) => {
  const file = scratchFile(t, "orbits.tickwire");
  run("tickwire-server run orbits --listen off --http off --fast --ticks 3000 --record", file);
  const page = await open(t, (await serve(t, "tickwire-server replay", file)).http);
  const isAt = async (tick: number) => {
    await shows(page, "#tick", tick.toLocaleString("en"));
    assertSameEntities(
      await stateOf(page),
      run(`tickwire-client state --tick ${tick}`, file),
      `tick ${tick}`,
    );
  };

  await press(page, "Pause");
  for (const tick of [2900, 700]) {
    await page.locator("#seek").fill(String(tick));
    await isAt(tick);
  }
  await press(page, "One tick forward");
  await isAt(701);
  await press(page, "One tick back");
  await press(page, "One tick back");
  await isAt(699);

  await page.getByLabel("Speed").selectOption("16");
  await press(page, "Play");
  await isAt(3000);
  await shows(page, "#notice", /^End of the replay: .*last tick, 3000$/);
  await page.locator("#seek").fill("1234");
  await isAt(1234);
  assert.deepEqual(await page.evaluate(() => client.playback), { paused: true, speed: 16 });
});
