// Says how the connection stands.
import type { Client } from "tickwire";
import { byId, setText, showText } from "./dom.js";
import { lacksToken } from "./token_form.js";
import { clipped, countText } from "./wording.js";

type Mood = "waiting" | "good" | "bad" | "over";

export class StatusLine {
  /** The last trouble, which stays up through the attempts to connect again. */
  #trouble: [Mood, string, string] | undefined;

  constructor(private readonly client: Client) {
    client.onStatus((status) => {
      if (status.state === "connected") {
        this.#trouble = undefined;
      } else if ("code" in status && !(status.code === "unreachable" && this.#trouble)) {
        const reason = clipped(status.reason);
        if (status.code === "finished") this.#trouble = ["over", "Finished", reason];
        else if (lacksToken(status)) this.#trouble = ["bad", "Refused", sentence(reason)];
        else this.#trouble = ["bad", "Disconnected", `${sentence(reason)} Trying again…`];
      }
      this.refresh();
    });
  }

  refresh(): void {
    const { room, mirror } = this.client;
    const [mood, label, detail] = this.#trouble ?? this.#health();
    const notice = byId("notice", HTMLElement);
    document.body.dataset["mood"] = mood;
    showText("status", label);
    setText(notice, detail);
    notice.hidden = detail === "";
    if (!room || mirror.tick === undefined) return;
    document.title = `${room.schema.game} · Tickwire`;
    showText("game", room.schema.game);
    showText("room", [room.name, room.schema.build].filter(Boolean).join(" · "));
    showText("tick", countText(mirror.tick));
    showText("count", countText(mirror.size));
  }

  #health(): [Mood, string, string] {
    const { status, room } = this.client;
    if (status.state !== "connected") return ["waiting", "Connecting", ""];
    return ["good", room?.recordedTicks ? "Replay" : "Live", ""];
  }
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}
