// Joins the room, sends the player's commands, and draws a frame whenever the browser wants one.
import { Client, pageAddress, View, webTransport } from "../tickwire.js";
import { Controls } from "./controls.js";
import { movement } from "./game.js";
import { element, Hud, reasonText } from "./hud.js";
import { Lobby, queryFor } from "./lobby.js";
import { Scene } from "./scene.js";
import { keepSeat, noteDefaultRoom, seatIn } from "./seats.js";

const rejoinAfterMs = 2000;

const room = new URLSearchParams(location.search).get("room") ?? "";
const canvas = element("field", HTMLCanvasElement);
const scene = new Scene(canvas);
const lobby = new Lobby(room, enter);
/** @type {{client: import("./game.js").Client, play: () => void} | undefined} */
let game;

/** @type {(chosen: string, name: string, typedToken: string) => void} */
function enter(chosen, name, typedToken) {
  const earlier = seatIn(chosen);
  const token = typedToken || (sessionStorage.getItem("token") ?? "");
  const isBack = earlier?.name === name;
  if (isBack && chosen === room && game?.client.status.state === "connected") {
    lobby.hide();
    return;
  }
  if (!isBack && chosen === room) game?.client.close();
  const seat = isBack ? { ...earlier, token: typedToken || earlier.token } : { name, token };
  keepSeat(chosen, seat);
  // A page has one client in its life.
  if (game || chosen !== room) location.assign(`./${queryFor(chosen)}`);
  else join(seat);
}

/**
 * @param {import("./game.js").Client} client
 * @param {import("./seats.js").Seat} seat
 */
function followStatus(client, seat) {
  let hasPlayed = false;
  client.onStatus((status) => {
    if (status.state === "connected") {
      hasPlayed = true;
      sessionStorage.setItem("token", seat.token);
      keepSeat(room, undefined);
      if (room === "") noteDefaultRoom(client.room?.name ?? "");
      keepSeat(room, { ...seat, secret: client.secret });
      lobby.hide();
    } else if (status.state === "closed") {
      keepSeat(room, undefined);
      const comesBack = ["stopped", "failed", "expired"].includes(status.code);
      if (!comesBack)
        lobby.show(reasonText(status), { needsToken: status.cause?.startsWith("token_") ?? false });
      else setTimeout(client.reopen.bind(client), status.code === "expired" ? 0 : rejoinAfterMs);
    } else if (status.state === "reconnecting" && !hasPlayed) {
      // The server may be full, and another room have a place.
      lobby.show(`${reasonText(status)} Trying again…`);
    }
  });
}

/** @param {import("./seats.js").Seat} seat */
function join(seat) {
  /** @type {import("./game.js").Client} */
  const client = new Client(pageAddress(room, ".."), { ...seat, transport: webTransport() });
  const view = new View(client, movement);
  // For the browser's console.
  Object.assign(globalThis, { client, view });
  followStatus(client, seat);

  /** @param {import("./game.js").Point} pointer */
  const shoot = (pointer) => {
    const body = view.me?.get("Body");
    if (body && client.status.state === "connected" && !lobby.shown) {
      void client.send("Shoot", { angle: scene.angleTo(body, pointer) });
    }
  };
  const controls = new Controls(canvas, shoot);
  const hud = new Hud(client);
  element("menu", HTMLElement).addEventListener("click", () => {
    if (!lobby.shown) lobby.show(hud.trouble, { overGame: true });
  });
  scene.follow(view, controls);
  lobby.hide();

  const walk = () => {
    client.setInput("Move", controls.direction());
  };
  // A page in the background gets no frames, so it stops its archer as it goes there.
  addEventListener("blur", walk);
  const play = () => {
    walk();
    view.update();
    hud.refresh();
  };
  game = { client, play };
}

// The browser may keep a page for its Back button, but the connection has gone.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
const seat = seatIn(room);
if (seat) join(seat);
else lobby.show();

function frame() {
  requestAnimationFrame(frame);
  game?.play();
  scene.draw();
}
requestAnimationFrame(frame);
