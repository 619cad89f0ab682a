import type { Bounds } from "./sprites.js";

/** Pixels left free around a fitted world, for the tools and labels, if there are so many to spare. */
const margin = 56;

/** Maps the world to the canvas, in CSS pixels. It keeps all in view until a person moves it. */
export class Camera {
  /** The point in the middle. */
  x = 0;
  y = 0;
  /** Pixels for one unit of the world. */
  scale = 1;
  width = 0;
  height = 0;
  #fitting = true;
  #fitted: Bounds | undefined;

  screenX(x: number): number {
    return (x - this.x) * this.scale + this.width / 2;
  }

  screenY(y: number): number {
    return (y - this.y) * this.scale + this.height / 2;
  }

  pan(dx: number, dy: number): void {
    this.#fitting = false;
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
  }

  /** The world stays where it is under the given point. */
  zoom(factor: number, atX = this.width / 2, atY = this.height / 2): void {
    this.pan(this.width / 2 - atX, this.height / 2 - atY);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-14), 1e7);
    this.pan(atX - this.width / 2, atY - this.height / 2);
  }

  /** Brings a point into view if it is outside. */
  reveal(x: number, y: number): void {
    const [dx, dy] = [this.width / 2 - this.screenX(x), this.height / 2 - this.screenY(y)];
    if (Math.abs(dx) > this.width / 2 || Math.abs(dy) > this.height / 2) this.pan(dx, dy);
  }

  refit(): void {
    this.#fitting = true;
    this.#fitted = undefined;
  }

  /** While fitting, eases out to all that has been seen. It never closes in, which would wobble. */
  follow(bounds: Bounds | undefined): void {
    if (!this.#fitting || !bounds) return;
    const ease = this.#fitted ? 0.2 : 1;
    const seen = this.#fitted ?? bounds;
    const all = (this.#fitted = {
      left: Math.min(seen.left, bounds.left),
      top: Math.min(seen.top, bounds.top),
      right: Math.max(seen.right, bounds.right),
      bottom: Math.max(seen.bottom, bounds.bottom),
    });
    const scale = Math.min(
      Math.max(this.width - 1.5 * margin, 0.75 * this.width) / (all.right - all.left),
      Math.max(this.height - 2 * Math.min(margin, 44 + this.height / 40), this.height / 2) /
        (all.bottom - all.top),
    );
    this.scale *= (Math.min(Number.isFinite(scale) ? scale : 10, 1e7) / this.scale) ** ease;
    this.x += ((all.left + all.right) / 2 - this.x) * ease;
    this.y += ((all.top + all.bottom) / 2 - this.y) * ease;
  }
}
