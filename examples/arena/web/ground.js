// Paints the field once, for the scene to copy on every frame.
import { fieldHeight, fieldWidth, tileAt } from "./game.js";

/** @param {number} tile The side of a tile, in the canvas's pixels. */
export function paintGround(tile) {
  const canvas = new OffscreenCanvas(fieldWidth * tile, fieldHeight * tile);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(tile, tile);

  /** @type {(colour: string, x: number, y: number, width?: number, height?: number) => void} */
  const box = (colour, x, y, width = 1, height = 1) => {
    pen.fillStyle = colour;
    pen.fillRect(x, y, width, height);
  };
  /** @type {(colour: string, x: number, y: number, radius: number) => void} */
  const disc = (colour, x, y, radius) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  /** @type {(kinds: string, paint: (x: number, y: number) => void) => void} */
  const each = (kinds, paint) => {
    for (let y = 0; y < fieldHeight; y++) {
      for (let x = 0; x < fieldWidth; x++) if (kinds.includes(tileAt(x, y))) paint(x, y);
    }
  };

  each(' "', (x, y) => {
    box((x + y) % 2 === 0 ? "#2f5d43" : "#2c5840", x, y);
    if ((x * 7 + y * 13) % 11 === 0) box("#437a56", x + 0.3 + (y % 3) * 0.15, y + 0.4, 0.06, 0.2);
  });
  each(".", (x, y) => {
    box((x + y) % 2 === 0 ? "#a08a52" : "#9a844d", x, y);
    if (tileAt(x, y + 1) !== ".") box("#6f5e36", x, y + 0.85, 1, 0.15);
    if (tileAt(x, y - 1) !== ".") box("#bca569", x, y, 1, 0.08);
  });
  each('"', (x, y) => {
    disc("#00000030", x + 0.55, y + 0.62, 0.58);
  });
  each('"', (x, y) => {
    disc("#1c4a2e", x + 0.5, y + 0.5, 0.58);
    disc("#276b3e", x + 0.4, y + 0.4, 0.33);
    disc("#338049", x + 0.62 - (x % 2) * 0.28, y + 0.32, 0.15);
  });
  each("#", (x, y) => {
    box("#00000038", x + 0.12, y + 0.2);
  });
  each("#", (x, y) => {
    box("#414c5e", x, y);
    box((x * 3 + y * 5) % 4 === 0 ? "#5d6b81" : "#566378", x + 0.04, y + 0.04, 0.92, 0.92);
    if (tileAt(x, y + 1) !== "#") box("#38424f", x, y + 0.75, 1, 0.25);
  });
  return canvas;
}
