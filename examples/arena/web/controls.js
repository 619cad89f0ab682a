// Keyboard, mouse and touch: which way to walk, and where to shoot.

/** @typedef {import("./game.js").Point} Point */

/** By position on the keyboard, so other layouts get the same four keys. */
const directions = new Map([
  ["KeyW", { x: 0, y: -1 }],
  ["KeyA", { x: -1, y: 0 }],
  ["KeyS", { x: 0, y: 1 }],
  ["KeyD", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowDown", { x: 0, y: 1 }],
  ["ArrowRight", { x: 1, y: 0 }],
]);
/** A finger that moves further than this many pixels walks, until it comes back. Any other shoots. */
const dragFrom = 12;

export class Controls {
  /** Where the player last aimed, in the page's pixels. */
  pointer = { x: innerWidth / 2, y: innerHeight / 2 };
  /** @type {Set<string>} */
  #held = new Set();
  /** A key that goes down and up between two frames still counts for one. @type {Set<string>} */
  #pressed = new Set();
  /** @type {Map<number, {start: Point, drag?: Point}>} */
  #fingers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pointer: Point) => void} shoot
   */
  constructor(canvas, shoot) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && event.target.matches("form:not([hidden]) *")) return;
      if (event.code === "Space") shoot(this.pointer);
      this.#held.add(event.code);
      this.#pressed.add(event.code);
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    addEventListener("blur", () => {
      this.#held.clear();
    });

    canvas.addEventListener("pointerdown", ({ pointerType, pointerId, button, x, y }) => {
      if (pointerType === "touch") this.#fingers.set(pointerId, { start: { x, y } });
      else if (button === 0) shoot((this.pointer = { x, y }));
    });
    canvas.addEventListener("pointermove", ({ pointerId, x, y }) => {
      const finger = this.#fingers.get(pointerId);
      if (!finger) {
        this.pointer = { x, y };
        return;
      }
      const drag = { x: x - finger.start.x, y: y - finger.start.y };
      const length = Math.hypot(drag.x, drag.y);
      if (length > dragFrom) finger.drag = { x: drag.x / length, y: drag.y / length };
      else if (finger.drag) finger.drag = { x: 0, y: 0 };
    });
    canvas.addEventListener("pointerup", ({ pointerId, x, y }) => {
      const finger = this.#fingers.get(pointerId);
      this.#fingers.delete(pointerId);
      if (finger && !finger.drag) shoot((this.pointer = { x, y }));
    });
    canvas.addEventListener("pointercancel", ({ pointerId }) => this.#fingers.delete(pointerId));
  }

  /** Call it once a frame. @returns {Point} */
  direction() {
    const sum = { x: 0, y: 0 };
    for (const code of new Set([...this.#held, ...this.#pressed])) {
      sum.x += directions.get(code)?.x ?? 0;
      sum.y += directions.get(code)?.y ?? 0;
    }
    this.#pressed.clear();
    if (sum.x !== 0 || sum.y !== 0) return { x: Math.sign(sum.x), y: Math.sign(sum.y) };
    return [...this.#fingers.values()].find(({ drag }) => drag)?.drag ?? sum;
  }
}
