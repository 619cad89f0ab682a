// Asks for a token when the server wants one. It is kept in memory alone, and never in a URL.
import type { Client, Status } from "tickwire";
import { byId } from "./dom.js";

export function lacksToken(status: Status): boolean {
  return status.state === "closed" && (status.cause?.startsWith("token_") ?? false);
}

export function askForTokens(client: Client): void {
  const form = byId("token-form", HTMLFormElement);
  const field = byId("token", HTMLInputElement);
  client.onStatus((status) => {
    form.hidden = !lacksToken(status);
    if (!form.hidden) field.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    client.setToken(field.value);
    form.reset();
    client.reopen();
  });
}
