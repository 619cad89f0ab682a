// Asks for a token when the server wants one. It is kept for this tab alone, and never in a URL.
import type { Client } from "tickwire";
import { byId } from "../page/dom.js";
import { lacking } from "./reconnection.js";

const storageKey = "viewer token";

export function storedToken(): string | undefined {
  return sessionStorage.getItem(storageKey) ?? undefined;
}

export function askForTokens(client: Client): void {
  const form = byId("token-form", HTMLFormElement);
  const field = byId("token", HTMLInputElement);
  client.onStatus((status) => {
    form.hidden = lacking(status) !== "token";
    // Once the bar that holds it is there.
    if (!form.hidden) requestAnimationFrame(field.focus.bind(field, {}));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    sessionStorage.setItem(storageKey, field.value);
    client.setToken(field.value);
    form.reset();
    client.reopen();
  });
}
