import type { Client } from "../client.js";
import type { AnyTypes, Entity } from "../entity.js";
import type { Mirror, Removal } from "../mirror.js";
import type { Unsubscribe } from "../state/hooks.js";
import { eachWith, type LiveMirror } from "../state/live_mirror.js";
import { Backlog } from "./backlog.js";
import type { ViewOptions } from "./forecast.js";
import { Overlay } from "./overlay.js";
import { Picture } from "./picture.js";

/** A page in the background draws no frame, and its ticks keep coming. */
const mostWaitingTicks = 512;

/**
 * The world as it is to be drawn now. Entities, tags, relations and events appear when the picture
 * reaches their tick, and numbers glide. With a `ViewOptions`, the player's own entity is ahead of
 * all else. It changes, and runs its hooks, in `update`.
 */
export class View<Types = AnyTypes, Name extends keyof Types = keyof Types> implements Iterable<
  Entity<Types>
> {
  readonly #client: Client;
  readonly #prediction: ViewOptions | undefined;
  readonly #picture = new Picture();
  readonly #backlog = new Backlog(this.#picture, (id, name) => !!this.#overlay?.draws(id, name));
  readonly #hooks: Unsubscribe[];
  #overlay: Overlay | undefined;
  #time = 0;

  constructor(client: Client<Types>, prediction?: ViewOptions<Types, Name>) {
    this.#client = client as unknown as Client;
    this.#prediction = prediction as ViewOptions | undefined;
    const mirror = client.mirror as unknown as LiveMirror;
    const backlog = this.#backlog;
    for (const entity of [mirror.world.global, ...mirror.world.entities.values()]) {
      if (entity !== mirror.world.global) backlog.noteCreation(entity);
      for (const part of entity.parts.values()) {
        if (entity.shows(part)) backlog.notePart(entity.id, part.name, part.value);
      }
    }
    backlog.endTick({ tick: mirror.tick ?? 0, stride: 1, snapshot: true, events: [] });
    this.#hooks = [
      mirror.onCreate(backlog.noteCreation.bind(backlog)),
      mirror.onRemove(backlog.noteRemoval.bind(backlog)),
      mirror.onDifference(backlog.noteDifference.bind(backlog)),
      client.tempo.inputs.sentHooks.add((input) => this.#currentOverlay()?.noteInput(input)),
      client.onTick((tick) => {
        backlog.endTick(tick);
        this.#overlay?.noteTick();
        if (backlog.waiting < mostWaitingTicks) return;
        this.#overlay?.predict();
        backlog.draw(tick.tick - 1);
      }),
    ];
  }

  /** In ticks. It is a little past the mirror's tick only while the next is late. */
  get time(): number {
    return this.#time;
  }

  /** Holds the game's variables. */
  get global(): Entity<Types> {
    return this.#picture.global as unknown as Entity<Types>;
  }

  /** The player's own entity, while the picture has it. */
  get me(): Entity<Types> | undefined {
    return this.find(this.#client.me?.id ?? 0);
  }

  [Symbol.iterator](): Iterator<Entity<Types>> {
    return this.#picture.entities.values() as Iterator<Entity<Types>>;
  }

  find(id: number): Entity<Types> | undefined {
    return this.#picture.shown(id) as Entity<Types> | undefined;
  }

  /** As on a mirror. */
  readonly each = ((...types: string[]) =>
    eachWith(this.#picture.entities.values(), types)) as Mirror<Types>["each"];

  /**
   * Brings the picture to now. Call it in each frame, after `setInput`. The room rewinds the
   * player's next commands to this picture. It throws what the prediction's step does.
   */
  update(): void {
    const { tempo } = this.#client;
    const now = performance.now();
    this.#time = tempo.clock.time(now);
    tempo.gaze.look(this.#time, now);
    this.#currentOverlay()?.predict();
    this.#backlog.draw(this.#time);
    if (this.#backlog.waiting === 0 && this.#client.status.state === "closed")
      this.#backlog.finish();
    this.#overlay?.draw(now);
  }

  onCreate(listener: (entity: Entity<Types>) => void): Unsubscribe {
    return this.#picture.createdHooks.add(listener as (entity: Entity) => void);
  }

  onRemove(listener: (entity: Entity<Types>, cause: Removal) => void): Unsubscribe {
    return this.#picture.removedHooks.add(listener as (entity: Entity, cause: Removal) => void);
  }

  /** Runs when the picture reaches the event's tick. */
  onEvent<Event extends keyof Types & string>(
    type: Event,
    listener: (event: Types[Event], tick: number) => void,
  ): Unsubscribe {
    return this.#backlog.eventHooks.add((event) => {
      if (event.type.name === type) listener(event.value as Types[Event], event.tick);
    });
  }

  /** Stops following the client. */
  close(): void {
    for (const unsubscribe of this.#hooks) unsubscribe();
  }

  #currentOverlay(): Overlay | undefined {
    const { room } = this.#client;
    if (this.#prediction && room && room.player !== 0 && room.schema !== this.#overlay?.schema) {
      this.#overlay = new Overlay(this.#client, this.#picture, room.schema, this.#prediction);
    }
    return this.#overlay;
  }
}
