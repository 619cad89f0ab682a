// The controls of a served recording.
import type { Client } from "tickwire";
import { byId, setText, showText } from "./dom.js";

export class Timeline {
  readonly #slider = byId("seek", HTMLInputElement);
  readonly #pause = byId("pause", HTMLButtonElement);
  readonly #speed = byId("speed", HTMLSelectElement);
  /** One seek is under way at a time, so dragging does not queue up snapshots. */
  #asked: number | undefined;
  #wanted: number | undefined;
  #dragging = false;

  constructor(private readonly client: Client) {
    this.#speed.addEventListener("change", () => {
      client.setPlayback({ speed: Number(this.#speed.value) });
    });
    this.#pause.addEventListener("click", () => {
      const { first, last } = client.room!.recordedTicks!;
      const atEnd = client.mirror.tick === last;
      if (atEnd) this.#seek(first);
      client.setPlayback({ paused: !atEnd && !client.playback.paused });
      this.refresh();
    });
    byId("back", HTMLElement).addEventListener("click", this.#step.bind(this, -1));
    byId("step", HTMLElement).addEventListener("click", this.#step.bind(this, 1));
    this.#slider.addEventListener("input", () => {
      this.#seek(Number(this.#slider.value));
    });
    this.#slider.addEventListener("pointerdown", () => (this.#dragging = true));
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => (this.#dragging = false));
    }
    client.onStatus((status) => {
      if (!("code" in status) || !client.room?.recordedTicks) return;
      if (status.code === "finished") client.setPlayback({ paused: true });
      // A seek that was under way has gone with the connection.
      this.#asked = undefined;
      if (this.#wanted !== undefined) this.#seek(this.#wanted);
    });
    client.onTick(({ snapshot }) => {
      if (!snapshot) return;
      const next = this.#wanted === this.#asked ? undefined : this.#wanted;
      this.#asked = this.#wanted = undefined;
      if (next !== undefined) this.#seek(next);
    });
  }

  refresh(): void {
    const { room, mirror, playback } = this.client;
    byId("timeline", HTMLElement).hidden = !room?.recordedTicks;
    if (!room?.recordedTicks) return;
    const { first, last } = room.recordedTicks;
    if (document.activeElement !== this.#speed) this.#speed.value = String(playback.speed);
    if (this.#speed.selectedIndex < 0)
      this.#speed.add(new Option(`${playback.speed}×`, String(playback.speed)));
    const tick = this.#wanted ?? mirror.tick ?? first;
    const clock = (at: number) => clockText((at - first) / room.tickRate);
    this.#slider.min = String(first);
    this.#slider.max = String(last);
    if (!this.#dragging) this.#slider.value = String(tick);
    setText(this.#pause, playback.paused || tick === last ? "Play" : "Pause");
    showText("time", `${clock(tick)} / ${clock(last)}`);
  }

  #step(ticks: number): void {
    this.client.setPlayback({ paused: true });
    this.#seek((this.#wanted ?? this.client.mirror.tick ?? 0) + ticks);
  }

  #seek(tick: number): void {
    const { first, last } = this.client.room!.recordedTicks!;
    this.#wanted = Math.min(Math.max(tick, first), last);
    if (this.#asked === undefined) this.client.seek((this.#asked = this.#wanted));
    // The server closes a connection that has played to the end.
    const { status } = this.client;
    if (status.state === "closed" && status.code === "finished") this.client.reopen();
  }
}

function clockText(seconds: number): string {
  const tenths = Math.floor(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
