// Draws the field, the fog, the archers and their arrows. The pen's unit is one tile.
import { fieldHeight, fieldWidth, fullHealth, sight } from "./game.js";
import { paintGround } from "./ground.js";

/**
 * @typedef {import("./game.js").Point} Point
 * @typedef {import("./game.js").Entity} Entity
 * @typedef {Point & {facing: number, hitAt: number}} Figure How an entity is drawn.
 */

const colours = { red: "#fb7185", blue: "#60a5fa" };
/** Where the field does not fit at this size, the view follows the player. */
const smallestTile = 24;
/** Pixels kept clear above the field for the score, and as many below it for the gear. */
const hudHeight = 75;
const flashMs = 300;
/** Fog is blurry, so it is painted with few pixels a tile. */
const fogDetail = 4;

export class Scene {
  #canvas;
  #pen;
  #ground = paintGround(1);
  #fog = new OffscreenCanvas(fieldWidth * fogDetail, fieldHeight * fogDetail);
  /** The page's pixels for one tile, and where the field's corner is. */
  #view = { tile: 1, x: 0, y: 0 };
  /** @type {Point} */
  #focus = { x: fieldWidth / 2, y: fieldHeight / 2 };
  /** @type {WeakMap<Entity, Figure>} */
  #figures = new WeakMap();
  /** @type {{view: import("./game.js").View, controls: {pointer: Point}} | undefined} */
  #player;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  /**
   * @param {import("./game.js").View} view
   * @param {{pointer: Point}} controls
   */
  follow(view, controls) {
    this.#player = { view, controls };
    view.onEvent("Hit", ({ target }) => {
      const entity = view.find(target);
      const figure = entity && this.#figures.get(entity);
      if (figure) figure.hitAt = performance.now();
    });
  }

  /**
   * @param {Point} body In tiles.
   * @param {Point} pointer In the page's pixels.
   */
  angleTo(body, pointer) {
    const { tile, x, y } = this.#view;
    return Math.atan2((pointer.y - y) / tile - body.y, (pointer.x - x) / tile - body.x);
  }

  draw() {
    const figures = this.#moveFigures();
    this.#frame();
    const pen = this.#pen;
    pen.drawImage(this.#ground, 0, 0, fieldWidth, fieldHeight);

    const me = this.#player?.view.me;
    const side = me?.get("Archer")?.side;
    const friends = figures.filter(([entity]) => side && entity.get("Archer")?.side === side);
    this.#drawFog(friends.map(([, figure]) => figure));
    for (const [entity, figure] of figures) {
      const [archer, arrow] = [entity.get("Archer"), entity.get("Arrow")];
      pen.save();
      pen.translate(figure.x, figure.y);
      if (archer) this.#drawArcher(archer, figure, entity === me);
      else if (arrow) this.#drawArrow(arrow);
      pen.restore();
    }
  }

  /** Other archers face the way that they walk, and the player's own faces the pointer. */
  #moveFigures() {
    if (!this.#player) return [];
    const { view, controls } = this.#player;
    return [...view.each("Body")].map(([entity, body]) => {
      const figure = this.#figures.get(entity) ?? { ...body, facing: 0, hitAt: -Infinity };
      const [dx, dy] = [body.x - figure.x, body.y - figure.y];
      this.#figures.set(entity, Object.assign(figure, body));
      if (Math.hypot(dx, dy) > 0.01) figure.facing = Math.atan2(dy, dx);
      if (entity === view.me) figure.facing = this.angleTo((this.#focus = body), controls.pointer);
      return /** @type {const} */ ([entity, figure]);
    });
  }

  /** Sizes and clears the canvas, and places the field on it. */
  #frame() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const ratio = devicePixelRatio;
    const fitting = Math.min(width / fieldWidth, (height - 2 * hudHeight) / fieldHeight);
    const pixels = Math.floor(Math.max(fitting, smallestTile) * ratio);
    const tile = pixels / ratio;
    /** @type {(room: number, size: number, focus: number) => number} */
    const corner = (room, size, focus) =>
      size <= room
        ? (room - size) / 2
        : Math.min(0, Math.max(room - size, room / 2 - focus * tile));
    const x = corner(width, fieldWidth * tile, this.#focus.x);
    const y = hudHeight + corner(height - 2 * hudHeight, fieldHeight * tile, this.#focus.y);
    this.#view = { tile, x, y };

    if (this.#ground.width !== fieldWidth * pixels) this.#ground = paintGround(pixels);
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (this.#canvas.width !== size.width || this.#canvas.height !== size.height) {
      Object.assign(this.#canvas, size);
    }
    this.#pen.resetTransform();
    this.#pen.fillStyle = "#080c12";
    this.#pen.fillRect(0, 0, size.width, size.height);
    this.#pen.setTransform(pixels, 0, 0, pixels, Math.round(x * ratio), Math.round(y * ratio));
  }

  /** The server sends nothing of what is in the fog. This only shows where that is. */
  #drawFog(/** @type {Point[]} */ eyes) {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (this.#fog.getContext("2d"));
    pen.setTransform(fogDetail, 0, 0, fogDetail, 0, 0);
    pen.globalCompositeOperation = "copy";
    pen.fillStyle = "#080c12b0";
    pen.fillRect(0, 0, fieldWidth, fieldHeight);
    pen.globalCompositeOperation = "destination-out";
    for (const { x, y } of eyes) {
      const light = pen.createRadialGradient(x, y, sight - 1.5, x, y, sight + 0.3);
      light.addColorStop(0, "#000");
      light.addColorStop(1, "#0000");
      pen.fillStyle = light;
      pen.fillRect(0, 0, fieldWidth, fieldHeight);
    }
    this.#pen.drawImage(this.#fog, 0, 0, fieldWidth, fieldHeight);
  }

  /**
   * @param {import("./game.js").Types["Archer"]} archer
   * @param {Figure} figure
   * @param {boolean} mine
   */
  #drawArcher({ name, side, health }, { facing, hitAt }, mine) {
    const pen = this.#pen;
    const flash = (performance.now() - hitAt) / flashMs;
    this.#arc(0.4, 0, Math.PI);
    pen.fillStyle = flash < 0.4 ? "#fff" : colours[side];
    pen.fill();
    this.#stroke(mine ? "#fff" : "#0009", 0.07);
    this.#arc(0.58, facing, 0.8);
    this.#stroke("#f3d9a4", 0.09);
    if (flash < 1) {
      this.#arc(0.5 + flash, 0, Math.PI);
      this.#stroke(`rgb(255 255 255 / ${1 - flash})`, 0.08);
    }
    for (let i = 0; i < fullHealth; i++) {
      pen.fillStyle = i < health ? "#4ade80" : "#0008";
      pen.fillRect(-0.43 + 0.3 * i, -0.84, 0.26, 0.12);
    }
    pen.scale(1 / this.#view.tile, 1 / this.#view.tile);
    pen.font = `${mine ? 700 : 500} 12px Inter, system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.fillStyle = "#fff";
    pen.shadowColor = "#000";
    pen.shadowOffsetY = 1;
    pen.fillText(name, 0, -this.#view.tile, 140);
  }

  /** @param {import("./game.js").Types["Arrow"]} arrow */
  #drawArrow({ side, angle }) {
    const pen = this.#pen;
    pen.rotate(angle);
    pen.fillStyle = "#ffffff26";
    pen.fillRect(-1.3, -0.03, 0.7, 0.06);
    pen.fillStyle = "#fef3c7";
    pen.fillRect(-0.7, -0.035, 0.6, 0.07);
    pen.fill(new Path2D("M0.12 0 L-0.16 0.13 L-0.16 -0.13 Z"));
    pen.fillStyle = colours[side];
    pen.fill(new Path2D("M-0.4 0 L-0.78 0.15 L-0.66 0 L-0.78 -0.15 Z"));
  }

  /** @type {(radius: number, middle: number, halfAngle: number) => void} */
  #arc(radius, middle, halfAngle) {
    this.#pen.beginPath();
    this.#pen.arc(0, 0, radius, middle - halfAngle, middle + halfAngle);
  }

  /** @type {(colour: string, width: number) => void} */
  #stroke(colour, width) {
    Object.assign(this.#pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    this.#pen.stroke();
  }
}
