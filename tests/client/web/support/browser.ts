// Pages in headless Chromium, or in Firefox with TEST_BROWSER=firefox. A page fails its test if it
// logs an error or asks another host.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { after, type TestContext } from "node:test";
import {
  chromium,
  firefox,
  type BrowserContextOptions,
  type Locator,
  type Page,
} from "playwright-core";
import type { Client, View } from "tickwire";
import { cleanUp } from "./clean_up.js";

declare global {
  /** Both pages put their client here. */
  const client: Client;
  /** Arena's page puts its view here. */
  const view: View;
}

function findProgram(variable: string, names: string[]): string {
  const path =
    process.env[variable] ??
    (process.env["PATH"] ?? "")
      .split(delimiter)
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .find((each) => existsSync(each));
  assert.ok(path, `${names[0]!} is not on the PATH; install it, or set ${variable} to its path`);
  return path;
}

export const inFirefox = process.env["TEST_BROWSER"] === "firefox";
// That channel drives an ordinary Firefox, by WebDriver BiDi.
const browser = await (inFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    })
  : chromium.launch({
      executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(() => browser.close());

const touch = inFirefox ? {} : { hasTouch: true, isMobile: true };
export const phone = { viewport: { width: 390, height: 720 }, ...touch };
export const sizes = Object.entries<BrowserContextOptions>({
  desktop: {},
  upright: phone,
  sideways: { viewport: { width: 844, height: 340 }, ...touch },
});

const pictureFolder = process.env["SCREENSHOTS"];
const testNames = new WeakMap<Page, string>();
let screenshots = 0;

function isThePagesOwn(fault: string): boolean {
  // The browser itself reports a server that is down, and a socket that a reload has cut.
  if (/net::ERR_|connection to (the server at )?'?ws:/.test(fault)) return false;
  // For a picture in Firefox, Playwright adds a style that the page's policy refuses.
  return !(inFirefox && pictureFolder && fault.includes("blocked an inline style"));
}

export async function open(
  t: TestContext,
  url: string,
  options?: BrowserContextOptions,
): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  const page = await context.newPage();
  testNames.set(page, t.name);
  const faults: string[] = [];
  const checkHost = (address: string) => {
    if (new URL(address).host !== new URL(url).host) faults.push(`asked for ${address}`);
  };
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => {
    checkHost(request.url());
  });
  page.on("websocket", (socket) => {
    checkHost(socket.url());
  });
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  cleanUp(t, async () => {
    await page.context().close();
    assert.deepEqual(faults.filter(isThePagesOwn), []);
  });
  await page.goto(url);
  return page;
}

function withText(page: Page, selector: string, text: string | RegExp): Locator {
  const hasText = typeof text === "string" ? new RegExp(`^${text.replace(/\W/g, "\\$&")}$`) : text;
  return page.locator(selector, { hasText }).first();
}

/** Waits until an element's whole text is this, or matches this. */
export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await withText(page, selector, text).waitFor();
}

/** Whether both ends and the middle of each line of its text are on the screen, and on top. */
export function isReadable(element: Locator): Promise<boolean> {
  return element.evaluate((target) => {
    // Or whatever lets the pointer through would count as not there.
    const solid = new CSSStyleSheet();
    solid.replaceSync("* { pointer-events: auto !important }");
    document.adoptedStyleSheets = [solid];
    const range = document.createRange();
    range.selectNodeContents(target);
    const boxes = [...(target.textContent ? range : target).getClientRects()];
    const readable = boxes.every(({ left, right, top, height, width }) =>
      [left + 2, (left + right) / 2, right - 2].every(
        (x) => width < 4 || target.contains(document.elementFromPoint(x, top + height / 2)),
      ),
    );
    document.adoptedStyleSheets = [];
    return readable && boxes.length > 0;
  });
}

/**
 * As `shows`, but a person must be able to read all of it without scrolling. With SCREENSHOTS set to
 * a folder, it leaves a picture there.
 */
export async function sees(
  page: Page,
  selector: string,
  text: string | RegExp = /^/,
): Promise<void> {
  const element = withText(page, selector, text);
  await element.waitFor();
  await eventually(page, () => isReadable(element), `${selector} is cut or covered`);
  if (!pictureFolder) return;
  const name = `${testNames.get(page)!} ${String(++screenshots).padStart(3, "0")}`;
  const path = join(pictureFolder, `${name.replace(/\W+/g, "-")}.png`);
  await page.screenshot({ caret: "initial", path });
}

/** Brings up one of the viewer's panels, unless the screen shows it anyway. */
export async function showPanel(page: Page, name: string): Promise<void> {
  const tab = page.locator("#tabs button", { hasText: name });
  if (await tab.isVisible()) await tab.click();
}

export async function choose(page: Page, name: string): Promise<void> {
  await showPanel(page, "Entities");
  await page.getByLabel("Search entities").fill(name);
  await page.locator("#rows button", { hasText: name }).first().click();
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

export function stateOf(page: Page): Promise<string> {
  return page.evaluate(async (library) => {
    const { stateJson } = (await import(library)) as typeof import("tickwire");
    return stateJson(client.mirror);
  }, new URL("/tickwire.js", page.url()).href);
}

/** The middle of the canvas's pixels that have this colour, in the page; null if none has. */
export function middleOf(page: Page, colour: [number, number, number]) {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement, wanted) => {
    const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
    const box = canvas.getBoundingClientRect();
    let [x, y, pixels] = [0, 0, 0];
    for (let i = 0; i < data.length / 4; i++) {
      if (
        data[4 * i] !== wanted[0] ||
        data[4 * i + 1] !== wanted[1] ||
        data[4 * i + 2] !== wanted[2]
      )
        continue;
      x += i % canvas.width;
      y += Math.floor(i / canvas.width);
      pixels++;
    }
    const scale = box.width / canvas.width / pixels;
    return pixels > 0 ? { x: box.x + x * scale, y: box.y + y * scale, pixels } : null;
  }, colour);
}

/** Looks again on every frame of the page, until `look` gives something. */
export async function eventually<T>(
  page: Page,
  look: () => Promise<T | null | false>,
  failure = `never came true: ${look.toString()}`,
): Promise<T> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    const found = await look();
    if (found) return found;
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  throw new Error(failure);
}
