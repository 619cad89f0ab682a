import { messageOf, TickwireError } from "../error.js";
import { type Link, type Transport, webSocketTransport } from "./transport.js";
import { WebTransportLink } from "./web_transport_link.js";

/** For the handshake, besides twice the time that the offer took, which is a few round trips. */
const shortestPatienceMs = 700;
const longestPatienceMs = 3000;

/**
 * Takes the `ws://` or `wss://` address of a server, and uses WebTransport if the browser has that,
 * the server offers it and UDP gets through. Otherwise it uses `fallback`.
 */
export function webTransport(fallback: Transport = webSocketTransport()): Transport {
  return (address, events) => {
    if (!("WebTransport" in globalThis) || !/^wss?:$/.test(address.protocol)) {
      return fallback(address, events);
    }
    let link: Link | undefined;
    let closed = false;
    openSession(address)
      .then((session) => {
        try {
          if (!closed) link = new WebTransportLink(session, events);
        } finally {
          if (!link) session.close();
        }
      })
      .then(
        () => {
          if (link) events.opened("webtransport");
        },
        () => {
          if (!closed) link = fallback(address, events);
        },
      )
      .catch((error: unknown) => {
        events.closed(messageOf(error));
      });
    return {
      send: (bytes) => link?.send(bytes),
      close: () => {
        closed = true;
        link?.close();
      },
    };
  };
}

async function openSession(address: URL): Promise<WebTransport> {
  const askedAt = performance.now();
  const response = await fetch(new URL("webtransport", address.href.replace("ws", "http")), {
    signal: AbortSignal.timeout(longestPatienceMs),
  });
  const { port, sha256 = "" } = (await response.json()) as { port?: number; sha256?: string };
  if (port === undefined) throw new TickwireError("the server offers no WebTransport");
  const patienceMs = shortestPatienceMs + 2 * (performance.now() - askedAt);

  const value = Uint8Array.from(sha256.match(/../g) ?? [], (digits) => parseInt(digits, 16));
  const session = new WebTransport(`https://${address.hostname}:${port}/`, {
    serverCertificateHashes: [{ algorithm: "sha-256", value }],
  });
  // `ready` fails with it.
  session.closed.catch(() => undefined);
  const timer = setTimeout(
    () => {
      session.close();
    },
    Math.min(patienceMs, longestPatienceMs),
  );
  await session.ready.finally(() => {
    clearTimeout(timer);
  });
  return session;
}
