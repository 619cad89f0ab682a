// One connection: frames in both directions, and the heartbeat that finds a dead one.
import { messageOf } from "../error.js";
import { frame, FrameReader } from "./framing.js";
import { ClientMessage, ServerMessage } from "../generated/tickwire/v1/session.js";
import { Reporter } from "./reporter.js";
import type { PredictionReport } from "./tempo.js";
import type { Link, Transport } from "./transport.js";

/** Out of step with the usual tick rates, so that some pings find a thin link idle. */
const pingEveryMs = 1900;

export interface ConnectionEvents {
  opened(): void;
  /** If it throws, the stream counts as damaged. */
  message(message: ServerMessage): void;
  /** For the server's metrics. */
  report(): PredictionReport;
  lost(reason: string): void;
  damaged(reason: string): void;
}

export class Connection {
  receivedBytes = 0;
  roundTripMs: number | undefined = undefined;
  transport: string | undefined = undefined;
  /** Goes with every message, so that the server can forget old rejections. */
  confirmed = 0n;
  readonly #link: Link;
  readonly #frames = new FrameReader();
  readonly #timer: ReturnType<typeof setInterval>;
  #reporter: Reporter | undefined;
  #open = true;
  #reached = false;
  #heard = false;
  #lastPingAt = performance.now();
  /** Counted in beats, not by the clock, so that a page that was asleep does not blame the server. */
  #silentBeats = 0;

  constructor(
    transport: Transport,
    address: URL,
    timeoutMs: number,
    private readonly events: ConnectionEvents,
  ) {
    this.#link = transport(address, {
      opened: (name) => {
        this.transport = name;
        this.#reached = true;
        if (this.#open) events.opened();
      },
      received: (bytes) => {
        if (this.#open) this.#receive(bytes);
      },
      closed: (reason) => {
        if (this.close()) events.lost(reason);
      },
    });
    const beatMs = Math.min(pingEveryMs, timeoutMs / 4);
    this.#timer = setInterval(() => {
      if (++this.#silentBeats * beatMs <= timeoutMs) this.#ping();
      else if (this.close())
        events.lost(`no answer from ${address.host} for ${timeoutMs / 1000} s`);
    }, beatMs);
  }

  /** Does nothing before `opened`, so that the hello is always first. */
  send(kind: ClientMessage["kind"]): void {
    if (!this.#open || !this.#reached) return;
    this.#link.send(frame(ClientMessage.encode({ kind, confirmed: this.confirmed }).finish()));
  }

  /** Returns whether it was still open. No event follows. */
  close(): boolean {
    if (!this.#open) return false;
    this.#open = false;
    clearInterval(this.#timer);
    this.#reporter?.stop();
    this.#link.close();
    return true;
  }

  #ping(): void {
    if (!this.#heard) return;
    this.#lastPingAt = performance.now();
    this.send({ $case: "ping", value: { stamp: BigInt(Math.round(this.#lastPingAt * 1000)) } });
  }

  #measure({ kind }: ServerMessage, arrivedAt: number): void {
    if (kind?.$case === "pong") {
      this.roundTripMs = arrivedAt - Number(kind.value.stamp) / 1000;
      this.#reporter?.notePong(this.roundTripMs);
    } else if (kind?.$case === "compact" || (kind?.$case === "tick" && !kind.value.more)) {
      this.#reporter?.noteTick(arrivedAt);
    } else if (kind?.$case === "welcome" && kind.value.reportInterval > 0) {
      this.#reporter = new Reporter(kind.value.reportInterval, arrivedAt, (value) => {
        this.send({ $case: "report", value: { ...value, ...this.events.report() } });
      });
    }
  }

  #receive(bytes: Uint8Array): void {
    this.receivedBytes += bytes.length;
    this.#silentBeats = 0;
    this.#heard = true;
    const arrivedAt = performance.now();
    try {
      for (const bytesOfMessage of this.#frames.read(bytes)) {
        const message = ServerMessage.decode(bytesOfMessage);
        this.#measure(message, arrivedAt);
        this.events.message(message);
        if (!this.#open) return;
      }
    } catch (error) {
      if (this.close()) this.events.damaged(messageOf(error));
    }
    this.#reporter?.flush();
    // A background tab's timers can run as seldom as once a minute, but its messages keep coming.
    if (performance.now() - this.#lastPingAt > 2 * pingEveryMs) this.#ping();
  }
}
