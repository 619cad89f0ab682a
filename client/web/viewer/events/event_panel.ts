// The list of events: the latest of a live room, or those of a whole recording.
import type { Client } from "tickwire";
import type { Selection } from "../entities/selection.js";
import { button, byId, create, setText, showText } from "../page/dom.js";
import { showRows } from "../page/keyed_list.js";
import { countText } from "../page/wording.js";
import { Marks } from "../replay/marks.js";
import type { Playhead } from "../replay/playhead.js";
import type { Inquiries } from "../server/inquiries.js";
import { FilterMenu } from "./filter_menu.js";
import { LiveEvents } from "./live_events.js";
import { linkText, type Moment } from "./moment.js";
import { RecordedEvents } from "./recorded_events.js";

export class EventPanel {
  readonly #list = byId("log", HTMLElement);
  readonly #filter: FilterMenu;
  readonly #live: LiveEvents;
  readonly #recorded: RecordedEvents;
  readonly #marks: Marks;
  /** The last row at or before the playhead, when the list was last scrolled to it. */
  #followed: Element | null = null;

  /** `eyes` fires "change" when the page starts to get other events. */
  constructor(
    private readonly client: Client,
    inquiries: Inquiries,
    private readonly selection: Selection,
    private readonly playhead: Playhead,
    eyes: EventTarget,
  ) {
    this.#filter = new FilterMenu(client, selection);
    this.#live = new LiveEvents(client);
    this.#recorded = new RecordedEvents(client, inquiries);
    this.#marks = new Marks(client, playhead);
    eyes.addEventListener("change", this.#live.clear.bind(this.#live));
    for (const way of ["earlier", "later"] as const) {
      byId(way, HTMLElement).addEventListener(
        "click",
        this.#recorded.turn.bind(this.#recorded, way),
      );
    }
  }

  refresh(): void {
    const filter = this.#filter.read();
    const page = this.client.room?.recordedTicks && this.#recorded.matching(filter);
    const moments = page?.moments ?? this.#live.matching(filter);
    const now = this.client.mirror.tick ?? 0;
    showRows(this.#list, moments, {
      key: ({ key }) => key,
      create: (moment) => this.#newRow(moment, page !== undefined),
      update: (row, { tick }) => {
        row.classList.toggle("ahead", page !== undefined && tick > now);
        row.classList.toggle("now", page !== undefined && tick === now);
      },
    });
    for (const way of ["earlier", "later"] as const) {
      const more = byId(way, HTMLElement);
      more.hidden = !page?.[way];
      setText(more, `${countText(page?.[way] ?? 0)} ${way}`);
    }
    const none = (filter.kind ?? filter.entity) ? "None that match." : page ? "None." : "None yet.";
    const total = page && !page.note ? page.earlier + moments.length + page.later : undefined;
    const damage = page?.damaged ? "Some ticks are damaged, and could not be searched." : "";
    showText("log-note", page?.note ?? (damage || (moments.length === 0 ? none : "")));
    showText("log-count", total === undefined ? "" : `${countText(total)} in the recording`);
    if (!page) return;
    this.#marks.show(page.marks);
    this.#follow();
  }

  /** Keeps the playhead in sight, but not while a person is at the list. */
  #follow(): void {
    const scroller = byId("log-scroller", HTMLElement);
    const row =
      [...this.#list.querySelectorAll<HTMLElement>("li:not(.ahead)")].at(-1) ??
      this.#list.querySelector("li");
    if (row === this.#followed || scroller.clientHeight === 0) return;
    this.#followed = row;
    const top = (row?.offsetTop ?? 0) - scroller.scrollTop;
    const inSight = top >= 0 && top + (row?.offsetHeight ?? 0) <= scroller.clientHeight;
    if (inSight || (this.playhead.playing && scroller.matches(":hover"))) return;
    scroller.scrollTop += top - scroller.clientHeight / 3;
  }

  #newRow({ tick, kind, title, pieces }: Moment, recorded: boolean): HTMLElement {
    const head = create(
      recorded ? "button" : "div",
      create("small", countText(tick)),
      create("b", title),
    );
    const words = pieces.map((piece) =>
      typeof piece === "string"
        ? piece
        : button(
            linkText(piece),
            this.selection.choose.bind(this.selection, piece.id, piece.name),
            "link",
          ),
    );
    const row = Object.assign(create("li", head, create("span", ...words)), { className: kind });
    if (!recorded) return row;
    row.classList.add("goes");
    row.addEventListener("click", this.playhead.goTo.bind(this.playhead, tick));
    return row;
  }
}
