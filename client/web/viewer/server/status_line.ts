// Says how the connection and the room stand: in the header, and in the bar above the world.
import type { Client, Status } from "tickwire";
import { fromUtf8 } from "../../src/codec/bytes.js";
import { byId, showText } from "../page/dom.js";
import { clipped, countText, sentence } from "../page/wording.js";
import type { Playhead } from "../replay/playhead.js";
import type { CensusTaker } from "./census_taker.js";
import { lacking } from "./reconnection.js";
import type { RoomList } from "./room_list.js";
import type { ServerStats } from "./server_stats.js";

interface Report {
  readonly mood: "waiting" | "good" | "bad" | "over";
  readonly label: string;
  readonly detail: string;
  /** The id of the button that leads on from here. */
  readonly remedy?: string | undefined;
}

interface Sources {
  readonly census: CensusTaker;
  readonly stats: ServerStats;
  readonly playhead: Playhead;
  readonly rooms: RoomList;
}

const remedies = ["see-all", "again", "dismiss"];
const retrying = "Trying again…";
/** A room in lockstep waits for a moment in every tick. */
const heldAfterMs = 1000;

export class StatusLine {
  /** The last trouble, which stays up through the attempts to connect again. */
  #trouble: Report | undefined;
  #movedAt = -Infinity;

  /** `remarks` show until they are dismissed. */
  constructor(
    private readonly client: Client,
    private readonly sources: Sources,
    private remarks: readonly string[],
  ) {
    client.onStatus((status) => {
      this.#trouble = this.#troubleAfter(status);
      this.refresh();
    });
    client.onTick(({ snapshot }) => {
      if (!snapshot) this.#movedAt = performance.now();
    });
    byId("again", HTMLElement).addEventListener("click", client.reopen.bind(client));
    byId("dismiss", HTMLElement).addEventListener("click", () => (this.remarks = []));
  }

  refresh(): void {
    const { room, mirror } = this.client;
    const { mood, label, detail, remedy } = this.#report();
    document.body.dataset["mood"] = mood;
    showText("status", label);
    showText("notice", detail);
    byId("bar", HTMLElement).hidden = detail === "";
    for (const id of remedies) byId(id, HTMLElement).hidden = id !== remedy;
    if (!room || mirror.tick === undefined) return;
    document.title = `${room.schema.game} · ${room.name} · Tickwire`;
    showText("game", room.schema.game);
    showText("room", [room.name, room.schema.build].filter(Boolean).join(" · "));
    showText("tick", countText(mirror.tick));
    showText("count", countText(mirror.size));
  }

  #troubleAfter(status: Status): Report | undefined {
    // Only a lost or busy server is tried again unasked.
    const lasting = this.#trouble?.detail.endsWith(retrying) ? this.#trouble : undefined;
    if (!("code" in status)) return status.state === "connecting" ? lasting : undefined;
    const { code, reason } = status;
    if (code === "finished") {
      const detail = reason ? `The game is over: ${clipped(reason)}` : "The game is over.";
      return { mood: "over", label: "Finished", detail, remedy: "again" };
    }
    const lack = lacking(status);
    if (lack) {
      const remedy = lack === "player" ? "see-all" : undefined;
      return {
        mood: "bad",
        label: remedy ? "No player" : "Refused",
        detail: sentence(reason),
        remedy,
      };
    }
    if (code === "unreachable" && lasting?.label === "Disconnected") return lasting;
    const label = code === "refused" || code === "busy" ? "Refused" : "Disconnected";
    return { mood: "bad", label, detail: `${sentence(reason)} ${retrying}` };
  }

  #report(): Report {
    if (this.sources.rooms.roomless) return { mood: "over", label: "No room", detail: "" };
    const report = this.#trouble ?? this.#health();
    if (this.#trouble || this.remarks.length === 0) return report;
    return { ...report, detail: [...this.remarks, report.detail].join(" "), remedy: "dismiss" };
  }

  #health(): Report {
    const { status, room, playback } = this.client;
    const { census, stats, playhead } = this.sources;
    if (status.state !== "connected") return { mood: "waiting", label: "Connecting", detail: "" };
    if (room?.recordedTicks) {
      return {
        mood: "good",
        label: playback.paused ? "Paused" : "Replay",
        detail: playhead.remark,
      };
    }
    const still = performance.now() - this.#movedAt > heldAfterMs;
    const hold = census.latest ? fromUtf8(census.latest.hold) : "";
    if (still && stats.stalled) {
      return { mood: "bad", label: "Stalled", detail: "The room has not come back from its tick." };
    }
    if (still && hold) return { mood: "waiting", label: "Held", detail: sentence(hold) };
    return { mood: "good", label: "Live", detail: "" };
  }
}
