// Draws the player's predicted components over the room's ticks, and smooths their corrections.
import type { Client } from "../client.js";
import { readValue } from "../codec/value_reader.js";
import { noBytes } from "../codec/bytes.js";
import { TickwireError } from "../error.js";
import type { Schema, Value } from "../schema.js";
import { commandType } from "../session/command_queue.js";
import { inputOf, type Input } from "../session/input_sender.js";
import { PartName } from "../state/part.js";
import { Forecast, type ViewOptions, type State } from "./forecast.js";
import type { Picture } from "./picture.js";
import { displaced, wayBetween, type Way } from "./ways.js";

/** It is for one schema. */
export class Overlay {
  readonly #forecast: Forecast;
  readonly #atRest: Input;
  readonly #names: PartName[];
  readonly #smoothingMs: number;
  /** By component: the way from its predicted value to the one that is drawn. */
  readonly #offsets = new Map<string, Way>();
  #id: number | undefined;
  #drawnAt: number | undefined;
  #hasNews = true;

  constructor(
    private readonly client: Client,
    private readonly picture: Picture,
    readonly schema: Schema,
    prediction: ViewOptions,
  ) {
    const input = commandType(schema, prediction.input);
    const types = schema.types.filter(({ predicted }) => predicted);
    if (!input.eachTick || types.length === 0) {
      throw new TickwireError(
        "a view can predict only with an each_tick command and a predicted component",
      );
    }
    this.#atRest = inputOf(input, readValue(input, noBytes), undefined);
    this.#forecast = new Forecast(
      prediction,
      client.tempo,
      types,
      1 / client.room!.tickRate,
      this.#atRest,
    );
    this.#names = types.map(
      ({ number }) =>
        new PartName(schema, {
          type: number,
          key: undefined,
          target: 0n,
          value: noBytes,
          steps: [],
        }),
    );
    this.#smoothingMs = prediction.smoothingMs ?? 100;
  }

  draws(id: number, name: PartName): boolean {
    return id === this.#id && name.id === name.type?.name && name.type.predicted;
  }

  noteInput(input: Input): void {
    this.#forecast.noteInput(input);
  }

  noteTick(): void {
    this.#hasNews = true;
  }

  /** Before the room's ticks are drawn. */
  predict(): void {
    const { tempo, me } = this.client;
    // Gravity and friction go on for a player who has touched nothing yet.
    if (!tempo.inputs.holdsOne && tempo.streaming) tempo.inputs.hold(this.#atRest);
    tempo.inputs.advance();
    this.#forecast.predictNewInputs();
    if (!this.#hasNews) return;
    this.#hasNews = false;
    const { time } = tempo.inputs.clock;
    const before = this.#forecast.at(time);
    const rolledBack = this.#forecast.follow(me);
    if (me?.id !== this.#id) this.#changeEntity(me?.id);
    else if (rolledBack) this.#ease(before, this.#forecast.at(time));
  }

  /** After that. */
  draw(now: number): void {
    const kept =
      this.#smoothingMs > 0 ? Math.exp(((this.#drawnAt ?? now) - now) / this.#smoothingMs) : 0;
    this.#drawnAt = now;
    if (this.#id === undefined) return;
    const state = this.#forecast.at(this.client.tempo.inputs.clock.time);
    for (const name of this.#names) {
      const offset = (this.#offsets.get(name.id) ?? []).map((way) => way * kept);
      const value: Value | undefined = state[name.id];
      this.#offsets.set(name.id, value === undefined ? [] : offset);
      this.picture.set(
        this.#id,
        name,
        value === undefined ? value : displaced(name.type!, value, offset, 1),
      );
    }
  }

  #ease(before: State, after: State): void {
    for (const type of this.#forecast.types) {
      const [from, to] = [after[type.name], before[type.name]];
      if (from === undefined || to === undefined) continue;
      const offset = this.#offsets.get(type.name) ?? [];
      this.#offsets.set(
        type.name,
        wayBetween(type, from, to).map((way, i) => way + (offset[i] ?? 0)),
      );
    }
  }

  /** The entity that it leaves gets the mirror's values back. */
  #changeEntity(id: number | undefined): void {
    const left = this.#id === undefined ? undefined : this.client.mirror.find(this.#id);
    for (const name of left ? this.#names : [])
      this.picture.set(left!.id, name, left!.get(name.id));
    this.#id = id;
    this.#offsets.clear();
  }
}
