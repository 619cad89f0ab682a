// A phone shows one panel at a time. A larger screen shows all but two of those in the drawer.
import { byId } from "./dom.js";

export class Tabs {
  readonly #buttons = [...byId("tabs", HTMLElement).querySelectorAll("button")];

  constructor() {
    for (const { value } of this.#buttons) {
      this.#buttonOf(value).addEventListener("click", this.show.bind(this, value));
    }
  }

  show(name: string): void {
    document.body.dataset["tab"] = name;
    if (this.#buttonOf(name).classList.contains("drawer")) document.body.dataset["drawer"] = name;
    this.refresh();
  }

  refresh(): void {
    for (const tab of this.#buttons) {
      tab.ariaPressed = String(byId(tab.value, HTMLElement).offsetParent !== null);
    }
  }

  #buttonOf(name: string): HTMLButtonElement {
    return this.#buttons.find(({ value }) => value === name)!;
  }
}
