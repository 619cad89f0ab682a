// Joins the room, sends the player's commands, and draws a frame whenever the browser wants one.
import { Client, pageAddress, View, webTransport } from "../tickwire.js";
import { Controls } from "./controls.js";
import { movement } from "./game.js";
import { element, Hud } from "./hud.js";
import { Scene } from "./scene.js";

const rejoinAfterMs = 2000;

const canvas = element("field", HTMLCanvasElement);
const form = element("join", HTMLFormElement);
const tokenField = element("token", HTMLInputElement);
const scene = new Scene(canvas);
/** @type {(() => void) | undefined} */
let play;

/** @param {string} name */
function join(name) {
  // With its secret, a page that is reloaded gets its archer back.
  const secret = sessionStorage.getItem("secret") ?? undefined;
  const token = tokenField.value || (sessionStorage.getItem("token") ?? "");
  const room = new URLSearchParams(location.search).get("room") ?? "";
  /** @type {import("./game.js").Client} */
  const client = new Client(pageAddress(room, ".."), {
    name,
    secret,
    token,
    transport: webTransport(),
  });
  const view = new View(client, movement);
  // For the browser's console.
  Object.assign(globalThis, { client, view });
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
    const body = view.me?.get("Body");
    if (body && client.status.state === "connected") {
      void client.send("Shoot", { angle: scene.angleTo(body, pointer) });
    }
  };
  const controls = new Controls(canvas, shoot);
  const hud = new Hud(client);
  scene.follow(view, controls);
  form.hidden = true;

  const walk = () => {
    client.setInput("Move", controls.direction());
  };
  // A page in the background gets no frames, so it stops its archer as it goes there.
  addEventListener("blur", walk);
  play = () => {
    walk();
    view.update();
    hud.refresh();
  };
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  join(element("name", HTMLInputElement).value.trim() || "archer");
});
const earlierName = sessionStorage.getItem("name");
if (earlierName !== null) join(earlierName);

function frame() {
  requestAnimationFrame(frame);
  play?.();
  scene.draw();
}
requestAnimationFrame(frame);
