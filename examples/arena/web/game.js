// What the page must know of the game: its types, its ground, and the step that it predicts.
// These mirror game.hpp and field.hpp.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {"red" | "blue"} Side
 * @typedef {object} Types
 * @property {Point} Body
 * @property {{name: string, side: Side, health: number, kills: number}} Archer
 * @property {{arrows: number}} Quiver
 * @property {{side: Side, angle: number}} Arrow
 * @property {{round: number, ends_at: bigint, red: number, blue: number}} Match
 * @property {Point} Move
 * @property {{angle: number}} Shoot
 * @property {{target: number}} Hit
 * @property {{archer: string, victim: string}} Kill
 * @property {{round: number, red: number, blue: number}} RoundOver
 * @typedef {import("../tickwire.js").Client<Types>} Client
 * @typedef {import("../tickwire.js").View<Types, "Move">} View
 * @typedef {import("../tickwire.js").Entity<Types>} Entity
 */

export const fullHealth = 3;
export const fullQuiver = 5;
export const sight = 8;
const movesPerSecond = 60;
const stride = 1 / 8;
const grain = 1 / 128;

/** `#` is wall, `"` bush and `.` hill. */
export const field = [
  "#######################################",
  '#          """           """          #',
  '#          """    ###    """          #',
  "#     #                         #     #",
  "#     #                         #     #",
  '#            ##    "    ##            #',
  '#                 """                 #',
  '#        ""     .......     ""        #',
  '#    #   ""   # ....... #   ""   #    #',
  "#    #        # ....... #        #    #",
  '#    #   ""   # ....... #   ""   #    #',
  '#        ""     .......     ""        #',
  '#                 """                 #',
  '#            ##    "    ##            #',
  "#     #                         #     #",
  "#     #                         #     #",
  '#          """    ###    """          #',
  '#          """           """          #',
  "#######################################",
];
export const fieldWidth = 39;
export const fieldHeight = field.length;

/** @type {(x: number, y: number) => string} */
export const tileAt = (x, y) => field[Math.floor(y)]?.[Math.floor(x)] ?? "#";

/** One stride, or a part of one. @type {(body: Point, move: Point, part: number) => Point} */
function walk(body, move, part) {
  const scale = (part * stride) / Math.max(1, Math.sqrt(move.x * move.x + move.y * move.y));
  const toX = Math.round((body.x + move.x * scale) / grain) * grain;
  const toY = Math.round((body.y + move.y * scale) / grain) * grain;
  const x = tileAt(toX, body.y) === "#" ? body.x : toX;
  return { x, y: tileAt(x, toY) === "#" ? body.y : toY };
}

/** @type {import("../tickwire.js").ViewOptions<Types, "Move">} */
export const movement = {
  input: "Move",
  step({ Body }, move, { seconds }) {
    const strides = movesPerSecond * seconds;
    for (let done = 0; Body && done < strides; done++) {
      Body = walk(Body, move, Math.min(strides - done, 1));
    }
    return Body ? { Body } : {};
  },
};
