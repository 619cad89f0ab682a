// The canvas: when to draw, what a tap selects, and the legend.
import type { Client, Entity, Schema } from "tickwire";
import { Camera } from "./camera.js";
import { Colouring } from "./colouring.js";
import { byId, setText } from "../page/dom.js";
import { showLegend } from "../page/legend.js";
import { steerCamera } from "./gestures.js";
import { paint } from "./painting.js";
import { neutral } from "../page/palette.js";
import type { Selection } from "../entities/selection.js";
import { commonest, Sprites } from "./sprites.js";
import { countText } from "../page/wording.js";

const longestGlideMs = 1000;
/** How long drawing goes on after the last change, for glides and the camera to come to rest. */
const restAfterMs = 2000;
const tapReach = 16;
const longestLegend = 8;

export class WorldView {
  readonly #canvas = byId("world", HTMLCanvasElement);
  readonly #context = this.#canvas.getContext("2d", { alpha: false })!;
  readonly #camera = new Camera();
  readonly #colouring = new Colouring(() => {
    this.#sprites.forgetColours();
    this.#touch();
  });
  readonly #sprites: Sprites;
  #schema: Schema | undefined;
  #arrived: "delta" | "snapshot" | undefined;
  #aimedAt = 0;
  #stride = 1;
  #glideMs = 1;
  #changedAt = 0;
  #lastView = "";

  constructor(
    private readonly client: Client,
    private readonly selection: Selection,
  ) {
    this.#sprites = new Sprites(client.mirror, this.#colouring);
    steerCamera(this.#canvas, this.#camera, (x, y) => {
      selection.choose(this.#nearest(x, y)?.id);
    });
    client.onTick(({ snapshot, stride }) => {
      this.#stride = stride;
      this.#arrived = snapshot ? "snapshot" : (this.#arrived ?? "delta");
    });
    client.onRollback(() => {
      this.#camera.refit();
      this.#schema = undefined;
    });
    selection.addEventListener("change", () => {
      const sprite = selection.entity && this.#sprites.all.get(selection.entity);
      if (sprite) this.#camera.reveal(sprite.x, sprite.y);
      this.#touch();
    });
    new ResizeObserver(() => {
      this.#camera.width = this.#canvas.clientWidth;
      this.#camera.height = this.#canvas.clientHeight;
    }).observe(this.#canvas);
  }

  colourOf(entity: Entity): string {
    return this.#sprites.all.get(entity)?.colour ?? neutral;
  }

  draw(now: number): void {
    const camera = this.#camera;
    if (camera.width === 0 || camera.height === 0) return;
    if (this.#arrived) this.#aim(now);
    camera.follow(this.#sprites.bounds);
    const view = [camera.x, camera.y, camera.scale, camera.width, camera.height, devicePixelRatio];
    if (view.join() !== this.#lastView) this.#touch();
    this.#lastView = view.join();
    if (now - this.#changedAt > restAfterMs) return;

    const canvas = this.#canvas;
    const [width, height] = [camera.width, camera.height].map((size) =>
      Math.round(size * devicePixelRatio),
    ) as [number, number];
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    this.#context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
    // A glide is one frame along when it starts, or a tick on every frame would never move it.
    this.#sprites.glide(Math.min(1, (now - this.#aimedAt + 1000 / 60) / this.#glideMs));
    paint(this.#context, camera, this.#sprites, this.selection.entity, this.client.me);
  }

  refresh(): void {
    const categories = commonest(this.#sprites.all.values());
    const entries = categories
      .slice(0, longestLegend)
      .sort((a, b) => a[0].localeCompare(b[0]))
      .map(([category, count]) => ({
        colour: this.#colouring.colourOf(category),
        label: category || "none",
        figure: countText(count),
      }));
    const others = categories.slice(longestLegend);
    if (others.length > 0) {
      const figure = countText(others.reduce((sum, [, count]) => sum + count, 0));
      entries.push({ colour: "transparent", label: `${countText(others.length)} more`, figure });
    }
    showLegend("legend", entries);

    const unplaced = byId("unplaced", HTMLElement);
    unplaced.hidden = this.#sprites.bounds !== undefined || this.#schema === undefined;
    setText(
      unplaced,
      this.client.mirror.size === 0
        ? "There are no entities to show."
        : "Nothing in this world has a position. Its entities are in the list.",
    );
  }

  #aim(now: number): void {
    const { schema, tickRate } = this.client.room!;
    if (schema !== this.#schema) {
      this.#schema = schema;
      this.#colouring.useSchema(schema);
      this.#sprites.useSchema(schema);
    }
    const { width, height, scale } = this.#camera;
    this.#sprites.aim(this.#arrived === "snapshot" ? 0 : Math.max(width, height) / scale / 4);
    // Half a tick longer than the gap between ticks, so that a late one causes no halt.
    this.#glideMs = Math.min(
      (1000 * (this.#stride + 0.5)) / (tickRate * this.client.playback.speed),
      longestGlideMs,
    );
    this.#aimedAt = now;
    this.#arrived = undefined;
    this.#touch();
  }

  #touch(): void {
    this.#changedAt = performance.now();
  }

  /** Of those under the point, the one whose middle is nearest. */
  #nearest(x: number, y: number): Entity | undefined {
    const camera = this.#camera;
    let best;
    let least = Infinity;
    for (const sprite of this.#sprites.all.values()) {
      const distance = Math.hypot(camera.screenX(sprite.x) - x, camera.screenY(sprite.y) - y);
      if (distance < least && distance < Math.max(sprite.radius * camera.scale, tapReach)) {
        best = sprite.entity;
        least = distance;
      }
    }
    return best;
  }
}
