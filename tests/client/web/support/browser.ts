// Pages in headless Chromium. A page fails its test if it logs an error or asks another host.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { after, type TestContext } from "node:test";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";
import type { Client, View } from "tickwire";

declare global {
  /** Both pages put their client here. */
  const client: Client;
  /** Arena's page puts its view here. */
  const view: View;
}

const executablePath =
  process.env["CHROMIUM"] ??
  (process.env["PATH"] ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    )
    .find((path) => existsSync(path));
assert.ok(executablePath, "Chromium is not on the PATH; install it, or set CHROMIUM to its path");

const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export async function open(
  t: TestContext,
  url: string,
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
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
    // The browser itself reports each try at a server that is down.
    const serverIsDown = /net::ERR_|WebSocket connection to/.test(message.text());
    if (message.type() === "error" && !serverIsDown) faults.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until an element's whole text is this, or matches this. */
export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  const hasText = typeof text === "string" ? new RegExp(`^${text.replace(/\W/g, "\\$&")}$`) : text;
  await page.locator(selector, { hasText }).first().waitFor();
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
export async function eventually<T>(page: Page, look: () => Promise<T | null | false>): Promise<T> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    const found = await look();
    if (found) return found;
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  throw new Error(`never came true: ${look.toString()}`);
}
