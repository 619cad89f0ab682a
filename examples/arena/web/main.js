// Joins the room, sends the player's commands, and draws a frame whenever the browser wants one.
import { Client, pageAddress } from "/tickwire.js";
import { Controls } from "./controls.js";
import { movesPerSecond, predictedBody } from "./game.js";
import { element, Hud } from "./hud.js";
import { Scene } from "./scene.js";

/** After a stall, the server takes no more moves than this at once. */
const mostMovesAtOnce = 10;
const rejoinAfterMs = 2000;

const canvas = element("field", HTMLCanvasElement);
const form = element("join", HTMLFormElement);
const tokenField = element("token", HTMLInputElement);
const scene = new Scene(canvas);
/** @type {((seconds: number) => void) | undefined} */
let play;

/** @param {string} name */
function join(name) {
  // With its secret, a page that is reloaded gets its archer back.
  const secret = sessionStorage.getItem("secret") ?? undefined;
  const token = tokenField.value || (sessionStorage.getItem("token") ?? "");
  const room = new URLSearchParams(location.search).get("room") ?? "";
  /** @type {import("./game.js").Client} */
  const client = new Client(pageAddress(room), { name, secret, token });
  // For the browser's console.
  Object.assign(globalThis, { client });
  client.onStatus((status) => {
    if (status.state === "connected") {
      sessionStorage.setItem("name", name);
      sessionStorage.setItem("token", token);
      sessionStorage.setItem("secret", client.secret ?? "");
    } else if (status.state === "closed") {
      sessionStorage.clear();
      if (status.cause?.startsWith("token_")) form.hidden = tokenField.hidden = false;
      if (["stopped", "failed", "expired"].includes(status.code)) {
        setTimeout(client.reopen.bind(client), status.code === "expired" ? 0 : rejoinAfterMs);
      }
    }
  });

  /** @param {import("./game.js").Point} pointer */
  const shoot = (pointer) => {
    const body = predictedBody(client);
    if (body && client.status.state === "connected") {
      void client.send("Shoot", { angle: scene.angleTo(body, pointer) });
    }
  };
  const controls = new Controls(canvas, shoot);
  const hud = new Hud(client);
  scene.follow(client, controls);
  form.hidden = true;

  let movesDue = 0;
  play = (seconds) => {
    const move = controls.direction();
    const walking = move && client.status.state === "connected" && client.me?.has("Body");
    // Standing keeps one move in hand, so that a key takes effect in its very first frame.
    movesDue = Math.min(movesDue + seconds * movesPerSecond, walking ? mostMovesAtOnce : 1);
    for (; walking && movesDue >= 1; movesDue--) void client.send("Move", move);
    hud.refresh();
  };
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  join(element("name", HTMLInputElement).value.trim() || "archer");
});
const earlierName = sessionStorage.getItem("name");
if (earlierName !== null) join(earlierName);

let lastFrame = performance.now();
/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const seconds = Math.max(0, now - lastFrame) / 1000;
  lastFrame = now;
  play?.(seconds);
  scene.draw(seconds);
}
requestAnimationFrame(frame);
