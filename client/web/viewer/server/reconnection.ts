// What mends a connection that has ended.
import type { Client, Status } from "tickwire";

const reopenAfterMs = 2000;

/** What the page must be given before another try can work. */
export function lacking(status: Status): "token" | "room" | "player" | undefined {
  const cause = status.state === "closed" ? status.cause : undefined;
  if (cause?.startsWith("token_")) return "token";
  return cause === "room" || cause === "player" ? cause : undefined;
}

/** Whatever else has ended it, a server may be started at this address again. */
export function keepConnected(client: Client): void {
  client.onStatus((status) => {
    if (status.state !== "closed" || lacking(status)) return;
    if (status.code === "finished" || status.code === "left") return;
    setTimeout(() => {
      if (client.status === status) client.reopen();
    }, reopenAfterMs);
  });
}
