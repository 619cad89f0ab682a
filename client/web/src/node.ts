// What only Node can do: "tickwire/node".
import { connect } from "node:net";
import { TickwireError } from "./error.js";
import type { Transport } from "./session/transport.js";

/** Connects to `tcp://host:port` and `host:port` addresses. */
export const tcpTransport: Transport = (address, events) => {
  if (address.protocol !== "tcp:" || address.port === "") {
    throw new TickwireError(`cannot connect to ${address.href}: it is not tcp://host:port`);
  }
  const host = address.hostname.replace(/^\[|\]$/g, "");
  // Without the last, Node 18 tries only a name's first address.
  const options = { host, port: Number(address.port), noDelay: true, autoSelectFamily: true };
  const socket = connect(options);
  let reason = "the connection was lost";
  socket.on("connect", () => {
    events.opened("tcp");
  });
  socket.on("data", (bytes) => {
    events.received(bytes);
  });
  socket.on("error", (error) => {
    reason = error.message || `cannot connect to ${address.host}`;
  });
  socket.on("close", () => {
    events.closed(reason);
  });
  return {
    send: (bytes) => socket.write(bytes),
    close: () => {
      if (socket.connecting) socket.destroy();
      else socket.destroySoon();
    },
  };
};
