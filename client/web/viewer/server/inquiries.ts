// What the viewer asks of the server besides its ticks. inspection.proto has the messages.
import type { Client } from "tickwire";
import { fromUtf8 } from "../../src/codec/bytes.js";
import { Finding, Inquiry } from "../../src/generated/tickwire/v1/inspection.js";

type Question = NonNullable<Inquiry["kind"]>;
type Answer = NonNullable<Finding["kind"]>;
/** `damaged`: the server had to pass over some ticks of its recording. */
type Listener = (answer: Answer, damaged: boolean) => void;

export class Inquiries {
  /** Counts the connections. What was asked on an earlier one must be asked again. */
  connection = 0;
  /** Of all findings so far. */
  bytes = 0;
  /** Hears why a recording has come to its end. */
  onEnd: ((reason: string) => void) | undefined;
  readonly #open = new Map<Question["$case"], { serial: number; then: Listener }>();
  #serial = 0;

  constructor(private readonly client: Client) {
    client.onStatus(({ state }) => {
      if (state === "connected") this.connection++;
    });
    client.findings.add((bytes) => {
      this.bytes += bytes.length;
      const { serial, kind, damaged } = Finding.decode(bytes);
      if (kind?.$case === "end") this.onEnd?.(fromUtf8(kind.value));
      const asked = [...this.#open.values()].find((each) => each.serial === serial);
      if (kind) asked?.then(kind, damaged);
    });
  }

  /** `then` is not called if another question of this kind follows first, or the connection ends. */
  ask(kind: Question, then: Listener): void {
    const serial = ++this.#serial;
    this.#open.set(kind.$case, { serial, then });
    this.client.inquire(Inquiry.encode({ serial, kind }).finish());
  }
}
