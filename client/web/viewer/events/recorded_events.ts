// Has the server search a whole recording, and keeps one page of what it finds.
import type { Client, Schema } from "tickwire";
import { fromUtf8 } from "../../src/codec/bytes.js";
import { readValue } from "../../src/codec/value_reader.js";
import type * as wire from "../../src/generated/tickwire/v1/inspection.js";
import { clipped, sentence } from "../page/wording.js";
import type { Mark } from "../replay/marks.js";
import type { Inquiries } from "../server/inquiries.js";
import { eventPieces, type Filter, type Kind, type Moment } from "./moment.js";

export interface Page {
  readonly moments: readonly Moment[];
  /** How many matches come before and after it. */
  readonly earlier: number;
  readonly later: number;
  /** Of all matches. */
  readonly marks: readonly Mark[];
  /** Why it has no moments, if that is not for lack of matches. */
  readonly note?: string;
  /** It lacks what happened in damaged ticks. */
  readonly damaged?: boolean;
}

/** In the order of Moment.Kind. */
const kinds: readonly Kind[] = ["event", "presence", "rejection"];
const titles = { presence: "Player", rejection: "Rejected" };
/** While it plays, the server rests so many times as long as the last search took. */
const restPerSearch = 4;
const noPage: Page = { moments: [], earlier: 0, later: 0, marks: [], note: "Searching…" };

export class RecordedEvents {
  #page = noPage;
  #filter: Filter | undefined;
  #question = "";
  #askedAtTick: number | undefined;
  /** When the page may next follow the playhead. One that was turned by hand waits for a seek. */
  #followsAt = 0;

  constructor(
    private readonly client: Client,
    private readonly inquiries: Inquiries,
  ) {
    client.onTick(({ snapshot }) => {
      if (snapshot) this.#followsAt = 0;
    });
  }

  /** Searches anew if the filter has changed, or if the playhead has left the page. */
  matching(filter: Filter): Page {
    const { status, mirror } = this.client;
    if (status.state !== "connected") return this.#page;
    const tick = mirror.tick ?? 0;
    const question = [
      this.inquiries.connection,
      filter.kind,
      filter.type,
      filter.entity?.id,
    ].join();
    const { moments, earlier, later } = this.#page;
    const outside =
      (earlier > 0 && tick < moments[0]!.tick) || (later > 0 && tick > moments.at(-1)!.tick);
    const follows = outside && tick !== this.#askedAtTick && performance.now() >= this.#followsAt;
    if (question !== this.#question) this.#page = noPage;
    if (question !== this.#question || follows) {
      [this.#question, this.#filter] = [question, filter];
      this.#ask({ $case: "tick", value: BigInt(tick) });
    }
    return this.#page;
  }

  /** Moves by half a page. */
  turn(way: "earlier" | "later"): void {
    const { earlier, moments } = this.#page;
    this.#ask({
      $case: "position",
      value: BigInt(earlier + (way === "later" ? moments.length : 0)),
    });
  }

  #ask(middle: wire.Inquiry_Search["middle"]): void {
    const { schema } = this.client.room!;
    const { kind, type, entity } = this.#filter!;
    const value = {
      kind: kind && (kinds.indexOf(kind) as wire.Moment_Kind),
      eventType: schema.types.find((each) => each.kind === "event" && each.name === type)?.number,
      entity: BigInt(entity?.id ?? 0),
      middle,
    };
    this.#askedAtTick = this.client.mirror.tick;
    this.#followsAt = Infinity;
    const askedAt = performance.now();
    this.inquiries.ask({ $case: "search", value }, (answer, damaged) => {
      const now = performance.now();
      if (middle?.$case === "tick") this.#followsAt = now + restPerSearch * (now - askedAt);
      if (answer.$case === "matches") {
        this.#page = { ...pageOf(answer.value, schema, this.#question), damaged };
      }
      if (answer.$case === "failure")
        this.#page = { ...noPage, note: sentence(fromUtf8(answer.value)) };
    });
  }
}

function pageOf({ page, marks, ...counts }: wire.Matches, schema: Schema, question: string): Page {
  const earlier = Number(counts.earlier);
  return {
    moments: page.map((moment, i) => momentOf(moment, schema, `${question} ${earlier + i}`)),
    earlier,
    later: Number(counts.total) - earlier - page.length,
    marks: marks.map(({ tick, kind }) => ({ tick: Number(tick), kind: kinds[kind]! })),
  };
}

function momentOf({ event, names, ...moment }: wire.Moment, schema: Schema, key: string): Moment {
  const [tick, kind, text] = [Number(moment.tick), kinds[moment.kind]!, fromUtf8(moment.text)];
  const nameOf = (id: number) => {
    const name = names.get(BigInt(id));
    return name && clipped(fromUtf8(name));
  };
  if (kind === "event") {
    const type = schema.types[event!.type]!;
    const pieces = text ? [text] : eventPieces(type, readValue(type, event!.value), nameOf);
    return { key, tick, kind, title: type.name, pieces };
  }
  const id = Number(moment.entity);
  const link = id === 0 ? [] : [" · ", { id, name: nameOf(id) }];
  return { key, tick, kind, title: titles[kind], pieces: [text, ...link] };
}
