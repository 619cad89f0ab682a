// Draws one frame of the world.
import type { Entity, Relation } from "tickwire";
import type { Camera } from "./camera.js";
import type { Sprite, Sprites } from "./sprites.js";
import { givenName, nameOf } from "../page/wording.js";

type Context = CanvasRenderingContext2D;

/** With more than these on the screen, names and relations are left out, and then dots become squares. */
const mostLabelled = 60;
const mostRound = 1500;
const mostLinks = 500;
const font = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

/** `own` is the entity of the player whose view this is. */
export function paint(
  context: Context,
  camera: Camera,
  sprites: Sprites,
  selected: Entity | undefined,
  own: Entity | undefined,
): void {
  context.fillStyle = "#0b1018";
  context.fillRect(0, 0, camera.width, camera.height);
  paintGrid(context, camera);

  const byColour = new Map<string, Sprite[]>();
  let count = 0;
  for (const sprite of sprites.all.values()) {
    const reach = sprite.radius + 10 / camera.scale;
    const inView =
      Math.abs(sprite.x - camera.x) < camera.width / 2 / camera.scale + reach &&
      Math.abs(sprite.y - camera.y) < camera.height / 2 / camera.scale + reach;
    if (!inView) continue;
    const batch = byColour.get(sprite.colour);
    if (batch) batch.push(sprite);
    else byColour.set(sprite.colour, [sprite]);
    count++;
  }

  const chosen = selected && sprites.all.get(selected);
  const dot = count > mostRound ? 1.25 : count > 200 ? 3 : 5;
  const few = count <= mostLabelled ? [...byColour.values()].flat() : [];
  paintRelations(
    context,
    camera,
    sprites,
    few.flatMap(({ entity }) => entity.relations()),
    "#26354b",
  );
  if (chosen) {
    const { entity } = chosen;
    paintRelations(
      context,
      camera,
      sprites,
      [...entity.relations(), ...entity.incoming()],
      "#b6c2d4",
    );
  }
  // The rarer a colour, the later it is drawn, so that a crowd does not hide it.
  for (const [colour, batch] of [...byColour].sort((a, b) => b[1].length - a[1].length)) {
    context.fillStyle = context.strokeStyle = colour;
    for (const sprite of batch) paintSprite(context, camera, sprite, dot);
  }
  const ring = (sprite: Sprite | undefined, gap: number, colour: string) => {
    if (!sprite) return;
    circle(context, camera, sprite, Math.max(sprite.radius * camera.scale, dot) + gap);
    context.strokeStyle = colour;
    context.lineWidth = 1.5;
    context.stroke();
  };
  ring(chosen, 4, "#fff");
  ring(own && sprites.all.get(own), 8, "#fbbf24");
  paintNames(context, camera, [...new Set(chosen ? [chosen, ...few] : few)], chosen);
}

function paintGrid(context: Context, camera: Camera): void {
  const least = 70 / camera.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const lines = (middle: number, pixels: number) => {
    const first = Math.ceil((middle - pixels / 2 / camera.scale) / step);
    const length = Math.ceil(pixels / camera.scale / step);
    return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  };
  const [columns, rows] = [lines(camera.x, camera.width), lines(camera.y, camera.height)];
  context.fillStyle = "#151e2c";
  for (const x of columns) context.fillRect(Math.round(camera.screenX(x)), 0, 1, camera.height);
  for (const y of rows) context.fillRect(0, Math.round(camera.screenY(y)), camera.width, 1);
  context.fillStyle = "#56677f";
  context.font = `10px ${font}`;
  context.textAlign = "left";
  for (const x of columns) context.fillText(String(x), camera.screenX(x) + 5, camera.height - 6);
  for (const y of rows) {
    const top = camera.screenY(y);
    if (top > 60 && top < camera.height - 20) context.fillText(String(y), 6, top - 5);
  }
}

function circle(context: Context, camera: Camera, { x, y }: Sprite, radius: number): void {
  context.beginPath();
  context.arc(camera.screenX(x), camera.screenY(y), radius, 0, 2 * Math.PI);
}

function paintSprite(context: Context, camera: Camera, sprite: Sprite, dot: number): void {
  const radius = Math.max(sprite.radius * camera.scale, dot);
  if (radius < 2) {
    const [left, top] = [camera.screenX(sprite.x) - radius, camera.screenY(sprite.y) - radius];
    context.fillRect(left, top, 2 * radius, 2 * radius);
    return;
  }
  circle(context, camera, sprite, radius);
  // Large ones are see-through, so that they hide nothing.
  if (radius > 8) {
    context.lineWidth = 1.5;
    context.stroke();
    context.globalAlpha = 0.22;
  }
  context.fill();
  context.globalAlpha = 1;
}

function paintRelations(
  context: Context,
  camera: Camera,
  sprites: Sprites,
  relations: Relation[],
  colour: string,
): void {
  context.beginPath();
  for (const { origin, target } of relations.slice(0, mostLinks)) {
    const [from, to] = [sprites.all.get(origin), sprites.all.get(target)];
    if (!from || !to || Number.isNaN(from.x + to.x)) continue;
    context.moveTo(camera.screenX(from.x), camera.screenY(from.y));
    context.lineTo(camera.screenX(to.x), camera.screenY(to.y));
  }
  context.strokeStyle = colour;
  context.lineWidth = 1;
  context.stroke();
}

/** A name that would cover a dot or an earlier name is left out. */
function paintNames(context: Context, camera: Camera, sprites: Sprite[], chosen?: Sprite): void {
  const taken = sprites.map(({ x, y }) => ({
    x: camera.screenX(x),
    y: camera.screenY(y) + 4,
    half: 5,
  }));
  context.font = `11px ${font}`;
  context.textAlign = "center";
  for (const sprite of sprites) {
    const name = (sprite === chosen ? nameOf : givenName)(sprite.entity)?.slice(0, 32);
    if (name === undefined) continue;
    const x = camera.screenX(sprite.x);
    const y = camera.screenY(sprite.y) - Math.max(sprite.radius * camera.scale, 5) - 9;
    const half = context.measureText(name).width / 2 + 2;
    const covers = taken.some(
      (at) => Math.abs(at.x - x) < at.half + half && Math.abs(at.y - y) < 12,
    );
    if (covers && sprite !== chosen) continue;
    taken.push({ x, y, half });
    context.fillStyle = sprite === chosen ? "#fff" : "#b6c2d4";
    context.fillText(name, x, y);
  }
}
