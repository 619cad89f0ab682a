import { TickwireError } from "../error.js";

/** What a transport tells its client, never from within a call by the client. */
export interface LinkEvents {
  /** `transport` becomes the client's. */
  opened(transport?: string): void;
  /** Bytes of the stream, cut anywhere. The client keeps them, so they must not be reused. */
  received(bytes: Uint8Array): void;
  closed(reason: string): void;
}

export interface Link {
  send(bytes: Uint8Array): void;
  /** Ends the connection after what was sent. Later events are ignored. */
  close(): void;
}

/** Opens one connection. It throws if it cannot take the address. */
export type Transport = (address: URL, events: LinkEvents) => Link;

/** The class of the package `ws` passes its third argument on to Node, and others ignore it. */
interface SocketClass {
  new (address: string, protocols: string[], options: object): WebSocket;
  readonly OPEN: number;
}

/** Connects to `ws://` and `wss://` addresses. Node before 22 must be given a WebSocket class. */
export function webSocketTransport(socketClass?: unknown): Transport {
  return (address, events) => {
    const Socket = (socketClass ?? globalThis.WebSocket) as SocketClass | undefined;
    if (!Socket || !/^wss?:$/.test(address.protocol)) {
      throw new TickwireError(
        `cannot connect to ${address.href}: ${Socket ? "it is not a ws:// or wss:// address" : "there is no WebSocket here"}` +
          ' (for tcp:// in Node, use the transport of "tickwire/node")',
      );
    }
    // Without that option, Node 18 tries only a name's first address.
    const socket = new Socket(address.href, [], { autoSelectFamily: true });
    let opened = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      opened = true;
      events.opened("websocket");
    };
    socket.onmessage = ({ data }: MessageEvent<unknown>) => {
      if (data instanceof ArrayBuffer) events.received(new Uint8Array(data));
    };
    // A close always follows, and browsers keep the cause to themselves.
    socket.onerror = () => undefined;
    socket.onclose = () => {
      events.closed(opened ? "the connection was lost" : `cannot connect to ${address.host}`);
    };
    return {
      send: (bytes) => {
        if (socket.readyState === Socket.OPEN) socket.send(bytes);
      },
      close: () => {
        socket.close();
      },
    };
  };
}

/**
 * The WebSocket address of the server that a page came from. `root` leads from the page to the
 * server's viewer. With `".."`, a page in `/play/` also works under a proxy's path.
 */
export function pageAddress(room = "", root = "/"): string {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const path = new URL(root, `${location.protocol}//${location.host}${location.pathname}`).pathname;
  return `${scheme}://${location.host}${path.replace(/\/?$/, "/")}${encodeURIComponent(room)}`;
}
