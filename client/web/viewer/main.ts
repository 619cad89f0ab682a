// The viewer: a spectator that shows any game from its schema alone.
import { Client, pageAddress, webTransport } from "tickwire";
import { byId } from "./dom.js";
import { EntityList } from "./entity_list.js";
import { EventLog } from "./event_log.js";
import { Inspector } from "./inspector.js";
import { Selection } from "./selection.js";
import { ServerStats } from "./server_stats.js";
import { StatusLine } from "./status_line.js";
import { StreamMeter } from "./stream_meter.js";
import { Timeline } from "./timeline.js";
import { askForTokens, lacksToken } from "./token_form.js";
import { WorldView } from "./world_view.js";

const panelsEveryMs = 100;
const graphsEveryMs = 1000;
const reopenAfterMs = 2000;

const room = new URLSearchParams(location.search).get("room") ?? "";
const client = new Client(pageAddress(room, "."), { transport: webTransport() });
// For the browser's console.
Object.assign(globalThis, { client });

// Whatever ended the connection, a server may be started at this address again.
client.onStatus((status) => {
  if (lacksToken(status)) return;
  if (status.state === "closed" && status.code !== "finished" && status.code !== "left") {
    setTimeout(client.reopen.bind(client), reopenAfterMs);
  }
});

askForTokens(client);
const selection = new Selection(client.mirror);
const world = new WorldView(client, selection);
const stats = new ServerStats(room);
const meter = new StreamMeter(client);
const panels = [
  world,
  new StatusLine(client),
  new EntityList(client.mirror, selection, (entity) => world.colourOf(entity)),
  new Inspector(client.mirror, selection),
  new EventLog(client),
  new Timeline(client),
];

const tabs = [...byId("tabs", HTMLElement).querySelectorAll("button")];
function showTab(name: string): void {
  document.body.dataset["tab"] = name;
  for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.value === name));
}
for (const tab of tabs) tab.addEventListener("click", showTab.bind(null, tab.value));
showTab("entities");

let panelsDueAt = 0;
let graphsDueAt = 0;
selection.addEventListener("change", () => {
  if (selection.id !== undefined) showTab("inspector");
  panelsDueAt = 0;
});

// All drawing hangs on animation frames, so a tab in the background only keeps its mirror.
function frame(now: number): void {
  requestAnimationFrame(frame);
  world.draw(now);
  if (now >= panelsDueAt) {
    panelsDueAt = now + panelsEveryMs;
    for (const panel of panels) panel.refresh();
  }
  if (now >= graphsDueAt && client.mirror.tick !== undefined) {
    graphsDueAt = now + graphsEveryMs;
    meter.sample(now);
    if (client.status.state === "connected") stats.refresh();
  }
}
requestAnimationFrame(frame);
