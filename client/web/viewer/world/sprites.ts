// Where each entity is drawn: its place in the last tick, reached smoothly from the one before.
import type { Entity, Mirror, Schema } from "tickwire";
import { lineage } from "../entities/inheritance.js";
import type { Colouring } from "./colouring.js";

/** The lanes of one component type that place an entity. */
interface Placement {
  readonly type: string;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  /** The game's `snap_over` for them, or infinity. */
  readonly snap: number;
}

export class Sprite {
  /** NaN while the entity has no position. */
  x = NaN;
  y = NaN;
  fromX = NaN;
  fromY = NaN;
  toX = NaN;
  toY = NaN;
  /** 0 if the game gives none. */
  radius = 0;
  category: string | undefined = undefined;
  colour = "";

  constructor(readonly entity: Entity) {}
}

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Categories change seldom, so a few are checked on each frame. */
const recolouredPerFrame = 100;
/** Further out, the canvas has no precision left. */
const farthest = 1e15;

export class Sprites {
  readonly all = new Map<Entity, Sprite>();
  /** Of all that have a position, if any has. */
  bounds: Bounds | undefined;
  #placements: Placement[] = [];
  /** Still to be checked. An iterator would keep the map's dead alive while no frame is drawn. */
  #round: Sprite[] = [];

  constructor(
    mirror: Mirror,
    private readonly colouring: Colouring,
  ) {
    mirror.onCreate((entity) => this.all.set(entity, new Sprite(entity)));
    mirror.onRemove((entity) => this.all.delete(entity));
  }

  /** Declared positions come first, then any component with fields `x` and `y`. */
  useSchema({ types }: Schema): void {
    this.#placements = types
      .filter(({ kind }) => kind === "component")
      .sort((a, b) => Number(!a.position) - Number(!b.position))
      .flatMap(({ name, lanes, position, motions }) => {
        const laneOf = (wanted: string) => lanes.findIndex(({ path }) => path === wanted);
        const [x, y] = position ?? [laneOf("x"), laneOf("y")];
        const usable = position ?? (x >= 0 && y >= 0 && !/velocity|speed/i.test(name));
        const snap = motions.find(
          (each) => each.kind === "snap" && x >= each.firstLane && x < each.firstLane + each.lanes,
        );
        const radius = laneOf("radius");
        return usable ? { type: name, x, y, radius, snap: snap?.amount ?? Infinity } : [];
      });
    this.forgetColours();
  }

  forgetColours(): void {
    for (const sprite of this.all.values()) sprite.category = undefined;
  }

  /** Heads each sprite for its place in the mirror. One that moved further than `leap` jumps. */
  aim(leap: number): void {
    const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (const sprite of this.all.values()) {
      const { toX: lastX, toY: lastY } = sprite;
      const snap = this.#read(sprite)?.snap ?? Infinity;
      const { toX, toY, radius } = sprite;
      const glides =
        Math.abs(toX - sprite.x) + Math.abs(toY - sprite.y) <= leap &&
        Math.hypot(toX - lastX, toY - lastY) <= snap;
      sprite.fromX = glides ? sprite.x : toX;
      sprite.fromY = glides ? sprite.y : toY;
      if (Number.isNaN(toX)) continue;
      bounds.left = Math.min(bounds.left, toX - radius);
      bounds.right = Math.max(bounds.right, toX + radius);
      bounds.top = Math.min(bounds.top, toY - radius);
      bounds.bottom = Math.max(bounds.bottom, toY + radius);
    }
    this.bounds = bounds.left <= bounds.right ? bounds : undefined;
  }

  /** `progress` runs from 0, when they were aimed, to 1. */
  glide(progress: number): void {
    const fresh: Sprite[] = [];
    for (const sprite of this.all.values()) {
      sprite.x = sprite.fromX + (sprite.toX - sprite.fromX) * progress;
      sprite.y = sprite.fromY + (sprite.toY - sprite.fromY) * progress;
      if (sprite.category === undefined) fresh.push(sprite);
    }
    this.#colourCommonestFirst(fresh);
    if (this.#round.length === 0) this.#round = [...this.all.values()];
    for (const sprite of this.#round.splice(-recolouredPerFrame)) {
      if (this.all.has(sprite.entity)) this.#recolour(sprite);
    }
  }

  /** Returns what has placed it. */
  #read(sprite: Sprite): Placement | undefined {
    sprite.toX = sprite.toY = NaN;
    const own = this.#readFrom(sprite.entity, sprite);
    if (own || this.#placements.length === 0) return own;
    for (const base of lineage(sprite.entity).slice(1)) {
      const inherited = this.#readFrom(base, sprite);
      if (inherited) return inherited;
    }
    return undefined;
  }

  #readFrom(entity: Entity, sprite: Sprite): Placement | undefined {
    for (const place of this.#placements) {
      const x = entity.lane(place.type, place.x);
      if (x === undefined) continue;
      const y = entity.lane(place.type, place.y) ?? NaN;
      const radius = place.radius < 0 ? 0 : (entity.lane(place.type, place.radius) ?? 0);
      if (Math.abs(x) < farthest && Math.abs(y) < farthest) {
        sprite.toX = x;
        sprite.toY = y;
        sprite.radius = radius > 0 && radius < farthest ? radius : 0;
      }
      return place;
    }
    return undefined;
  }

  /** So that the commonest categories get the colours that are easiest to tell apart. */
  #colourCommonestFirst(sprites: readonly Sprite[]): void {
    for (const sprite of sprites) sprite.category = this.colouring.categoryOf(sprite.entity);
    for (const [category] of commonest(sprites)) this.colouring.colourOf(category);
    for (const sprite of sprites) sprite.colour = this.colouring.colourOf(sprite.category!);
  }

  #recolour(sprite: Sprite): void {
    sprite.category = this.colouring.categoryOf(sprite.entity);
    sprite.colour = this.colouring.colourOf(sprite.category);
  }
}

/** The categories of those that have a position, each with its count. */
export function commonest(sprites: Iterable<Sprite>): [string, number][] {
  const counts = new Map<string, number>();
  for (const { toX, category } of sprites) {
    if (Number.isNaN(toX) || category === undefined) continue;
    counts.set(category, (counts.get(category) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}
