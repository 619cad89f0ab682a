// The viewer: a spectator that shows any game from its schema alone.
import { Client, pageAddress, webTransport } from "tickwire";
import { EntityList } from "./entities/entity_list.js";
import { FieldChart } from "./entities/field_chart.js";
import { Inspector } from "./entities/inspector.js";
import { Selection } from "./entities/selection.js";
import { EventPanel } from "./events/event_panel.js";
import { showClients } from "./figures/client_table.js";
import { StreamMeter } from "./figures/stream_meter.js";
import { showSystemTimes, showTickTimes } from "./figures/tick_times.js";
import { readAddress, writeAddress } from "./page/address.js";
import { explainCutTexts } from "./page/dom.js";
import { Tabs } from "./page/tabs.js";
import { Playhead } from "./replay/playhead.js";
import { Timeline } from "./replay/timeline.js";
import { CensusTaker } from "./server/census_taker.js";
import { Eyes } from "./server/eyes.js";
import { Inquiries } from "./server/inquiries.js";
import { keepConnected } from "./server/reconnection.js";
import { RoomList } from "./server/room_list.js";
import { ServerStats } from "./server/server_stats.js";
import { StatusLine } from "./server/status_line.js";
import { askForTokens, storedToken } from "./server/token_form.js";
import { WorldView } from "./world/world_view.js";

const { place, faults } = readAddress();
const client = new Client(pageAddress(place.room, "."), {
  transport: webTransport(),
  token: storedToken(),
  inspects: place,
});
// For the browser's console.
Object.assign(globalThis, { client });

keepConnected(client);
askForTokens(client);
explainCutTexts();
const inquiries = new Inquiries(client);
const census = new CensusTaker(client, inquiries, showClients);
const stats = new ServerStats(client, place.room, (latest) => {
  showTickTimes(latest);
  showSystemTimes(latest);
});
const rooms = new RoomList(client, place.room);
const eyes = new Eyes(client, census, place.player);
const playhead = new Playhead(client, inquiries, place.tick);
const selection = new Selection(client, place.entity);
const world = new WorldView(client, selection);
const meter = new StreamMeter(client, inquiries);
const chart = new FieldChart(client, inquiries, selection, playhead);
const tabs = new Tabs();
if (place.entity !== undefined) tabs.show("inspector");
const panels = [
  world,
  new StatusLine(client, { census, stats, playhead, rooms }, faults),
  new EntityList(client.mirror, selection, (entity) => world.colourOf(entity)),
  new Inspector(client, selection, chart),
  chart,
  new EventPanel(client, inquiries, selection, playhead, eyes),
  new Timeline(client, playhead),
  eyes,
  tabs,
];

function refreshPanels(): void {
  for (const panel of panels) panel.refresh();
}

function refreshFigures(now: number): void {
  for (const source of [census, stats, rooms]) source.refresh();
  meter.sample(now);
}

function refreshAddress(): void {
  // Until then it holds the place that was asked for.
  if (client.mirror.tick === undefined) return;
  const tick = client.room?.recordedTicks && playhead.tick;
  writeAddress({ room: place.room, tick, entity: selection.id, player: eyes.player });
}

const chores = [
  { everyMs: 100, dueAt: 0, run: refreshPanels },
  // Browsers limit how often a page may change its address.
  { everyMs: 400, dueAt: 0, run: refreshAddress },
  { everyMs: 1000, dueAt: 0, run: refreshFigures },
];
selection.addEventListener("change", () => {
  if (selection.id !== undefined) tabs.show("inspector");
  refreshPanels();
});

// All drawing hangs on animation frames, so a tab in the background only keeps its mirror.
function frame(now: number): void {
  requestAnimationFrame(frame);
  world.draw(now);
  for (const chore of chores.filter(({ dueAt }) => now >= dueAt)) {
    chore.dueAt = now + chore.everyMs;
    chore.run(now);
  }
}
requestAnimationFrame(frame);
