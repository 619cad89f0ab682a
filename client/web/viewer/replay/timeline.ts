// The controls of a served recording.
import type { Client } from "tickwire";
import { wholeNumber } from "../page/address.js";
import { byId, setText, showText } from "../page/dom.js";
import { clipped } from "../page/wording.js";
import type { Playhead } from "./playhead.js";

export class Timeline {
  readonly #slider = byId("seek", HTMLInputElement);
  readonly #field = byId("go-to", HTMLInputElement);
  readonly #pause = byId("pause", HTMLButtonElement);
  readonly #speed = byId("speed", HTMLSelectElement);
  #dragging = false;
  #typing = false;

  constructor(
    private readonly client: Client,
    private readonly playhead: Playhead,
  ) {
    this.#speed.addEventListener("change", () => {
      client.setPlayback({ speed: Number(this.#speed.value) });
    });
    this.#pause.addEventListener("click", () => {
      playhead.toggle();
      this.refresh();
    });
    byId("back", HTMLElement).addEventListener("click", playhead.step.bind(playhead, -1));
    byId("step", HTMLElement).addEventListener("click", playhead.step.bind(playhead, 1));
    this.#slider.addEventListener("input", () => {
      playhead.seek(Number(this.#slider.value));
    });
    this.#slider.addEventListener("pointerdown", () => (this.#dragging = true));
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => (this.#dragging = false));
    }
    this.#field.addEventListener("focus", () => {
      this.#typing = true;
      this.#field.select();
    });
    this.#field.addEventListener("input", () => (this.#typing = true));
    this.#field.addEventListener("blur", () => (this.#typing = false));
    // A phone's keypad has no Enter, so leaving the field counts too.
    this.#field.addEventListener("change", this.#goToTyped.bind(this));
  }

  refresh(): void {
    const { room, playback } = this.client;
    byId("timeline", HTMLElement).hidden = !room?.recordedTicks;
    if (!room?.recordedTicks) return;
    const { first, last } = room.recordedTicks;
    if (document.activeElement !== this.#speed) this.#speed.value = String(playback.speed);
    if (this.#speed.selectedIndex < 0)
      this.#speed.add(new Option(`${playback.speed}×`, String(playback.speed)));
    const tick = this.playhead.tick ?? first;
    const clock = (at: number) => clockText((at - first) / room.tickRate);
    this.#slider.min = String(first);
    this.#slider.max = String(last);
    if (!this.#dragging) this.#slider.value = String(tick);
    if (!this.#typing && this.#field.value !== String(tick)) this.#field.value = String(tick);
    setText(this.#pause, this.playhead.playing ? "Pause" : "Play");
    showText("time", `${clock(tick)} / ${clock(last)}`);
  }

  #goToTyped(): void {
    const tick = wholeNumber(this.#field.value);
    this.#typing = false;
    if (tick !== undefined) {
      this.playhead.goTo(tick);
    } else if (this.#field.value.trim() !== "") {
      this.playhead.remark = `"${clipped(this.#field.value)}" is not a tick. Type a whole number.`;
    }
  }
}

function clockText(seconds: number): string {
  const tenths = Math.floor(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
