import { joinBytes, noBytes } from "../codec/bytes.js";
import { messageOf } from "../error.js";
import { Receiver } from "../repair/receiver.js";
import { Sender } from "../repair/sender.js";
import type { Link, LinkEvents } from "./transport.js";

/** The server sends parity while it sees loss, and the client does for this long after that. */
const lossMemoryMs = 10_000;
/** A write that no other follows within this time gets a second parity. */
const repeatAfterMs = 20;
const partingMs = 1000;
const mostWaitingDatagrams = 128;

type Bytes = ReadableStream<Uint8Array>;
type Writer = WritableStreamDefaultWriter<Uint8Array>;

/** The stream's bytes over a WebTransport session that is ready, with repair. */
export class WebTransportLink implements Link {
  readonly #sender: Sender;
  readonly #lanes = new Map<number, Promise<Writer>>();
  #unsent: Uint8Array[] = [];
  #lossyUntil = 0;
  #repeat: ReturnType<typeof setTimeout> | undefined;
  #open = true;

  constructor(
    private readonly session: WebTransport,
    private readonly events: LinkEvents,
  ) {
    const datagrams = (session.datagrams.writable as WritableStream<Uint8Array>).getWriter();
    session.datagrams.incomingHighWaterMark = mostWaitingDatagrams;
    this.#sender = new Sender({
      toLane: (lane, bytes) => {
        this.#lane(lane)
          .then((writer) => writer.write(bytes))
          .catch(this.#lose);
      },
      sendParity: (datagram) => {
        datagrams.write(datagram).catch(this.#lose);
      },
    });
    const receiver = new Receiver((piece) => {
      if (piece.length === 0) this.#lose();
      else if (this.#open) events.received(piece);
    });
    this.#each(session.incomingUnidirectionalStreams as ReadableStream<Bytes>, (lane) => {
      this.#each(lane, receiver.openLane());
    });
    this.#each(session.datagrams.readable as Bytes, (datagram) => {
      this.#lossyUntil = performance.now() + lossMemoryMs;
      receiver.receiveParity(datagram);
    });
    session.closed.then(this.#lose, this.#lose);
  }

  /** What is sent in one go becomes one piece. */
  send(bytes: Uint8Array): void {
    if (this.#unsent.push(bytes) === 1) queueMicrotask(this.#flush);
  }

  /** To close the session would drop what is unsent, so the server does that when it reads the end. */
  close(): void {
    if (!this.#open) return;
    this.#flush();
    this.#open = false;
    this.#sender.write(noBytes, false);
    setTimeout(() => {
      this.session.close();
    }, partingMs);
  }

  readonly #flush = (): void => {
    if (!this.#open || this.#unsent.length === 0) return;
    this.#sender.write(joinBytes(this.#unsent), performance.now() < this.#lossyUntil);
    this.#unsent = [];
    clearTimeout(this.#repeat);
    this.#repeat = setTimeout(() => {
      this.#sender.repeat();
    }, repeatAfterMs);
  };

  readonly #lose = (): void => {
    this.#end("the connection was lost");
  };

  #end(reason: string): void {
    if (!this.#open) return;
    this.close();
    this.events.closed(reason);
  }

  #lane(number: number): Promise<Writer> {
    const lane =
      this.#lanes.get(number) ??
      this.session
        .createUnidirectionalStream()
        .then((stream: WritableStream<Uint8Array>) => stream.getWriter());
    this.#lanes.set(number, lane);
    return lane;
  }

  #each<T>(stream: ReadableStream<T>, take: (item: T) => void): void {
    const reader = stream.getReader();
    const next = () => {
      reader.read().then(({ done, value }) => {
        if (done) return;
        try {
          take(value);
          next();
        } catch (error) {
          this.#end(`the server's stream is damaged: ${messageOf(error)}`);
        }
      }, this.#lose);
    };
    next();
  }
}
