// Predicts the player's own entity, a step for each input, and rolls back if the room disagrees.
import type { AnyTypes, Entity } from "../entity.js";
import { interpolate } from "../interpolation.js";
import type { Type, Value } from "../schema.js";
import type { Input } from "../session/input_sender.js";
import type { Tempo } from "../session/tempo.js";
import { clamp } from "../time/clamp.js";
import { agree } from "./ways.js";

export interface Step<Input = Value> {
  /** Of game time, in one tick. */
  readonly seconds: number;
  /** The input of the tick before, to see whether a button has just gone down. */
  readonly previous: Input;
  /** This input was predicted before. Play no sound and start no effect again. */
  readonly replayed: boolean;
}

/** `Name` is that of the game's `each_tick` command. */
export interface ViewOptions<Types = AnyTypes, Name extends keyof Types = keyof Types> {
  readonly input: Name;
  /**
   * Does to the player's own entity what the room's systems do in one tick. `state` has its predicted
   * components, by name. Return them as they then are, and change nothing.
   */
  step(state: Partial<Types>, input: Types[Name], step: Step<Types[Name]>): Partial<Types>;
  /** In this time, about two thirds of a correction are made up for. The default is 100. */
  readonly smoothingMs?: number;
}

export type State = Readonly<Partial<AnyTypes>>;

/** The picture is at most so many steps behind the newest. */
const picturedSteps = 2;

export class Forecast {
  /** The first is the last input that the room has answered. The last `#unpredicted` are new. */
  readonly #inputs: Input[];
  #unpredicted = 0;
  /** The last is that after the last input. */
  #states: State[] = [];
  #entity: Entity | undefined;

  constructor(
    private readonly prediction: ViewOptions,
    private readonly tempo: Tempo,
    /** The predicted components. */
    readonly types: readonly Type[],
    private readonly seconds: number,
    atRest: Input,
  ) {
    this.#inputs = [atRest];
  }

  noteInput(input: Input): void {
    this.#inputs.push(input);
    this.#unpredicted++;
  }

  /** What to draw at a time of the input clock. */
  at(time: number): State {
    const last = this.#states.length - 1;
    if (last < 0) return {};
    const place = clamp(time - this.tempo.inputs.clock.sent + last, 0, last);
    const [from, to] = [this.#states[Math.floor(place)]!, this.#states[Math.ceil(place)]!];
    const between = (type: Type) => {
      const value = from[type.name];
      return value === undefined
        ? value
        : interpolate(type, value, to[type.name] ?? value, place % 1);
    };
    return Object.fromEntries(this.types.map((type) => [type.name, between(type)]));
  }

  predictNewInputs(): void {
    while (this.#unpredicted > 0 && this.#states.length > 0) {
      this.#predict(this.#inputs.length - this.#unpredicted--, false);
    }
  }

  /** After a tick, and after `predictNewInputs`. Returns whether it rolled back. */
  follow(me: Entity | undefined): boolean {
    const { inputs, owedInputs } = this.tempo;
    const unanswered = inputs.clock.sent - inputs.answered;
    this.#inputs.splice(0, this.#inputs.length - 1 - unanswered);
    const actual = Object.fromEntries(this.types.map(({ name }) => [name, me?.get(name)]));
    const guess = this.#states[this.#states.length - 1 - (unanswered - owedInputs)];
    if (me !== this.#entity) this.#states = [];
    this.#entity = me;
    if (this.#states.length > 0 && guess && this.#agree(guess, actual)) {
      this.#states = this.#states.slice(-1 - Math.max(unanswered, picturedSteps));
      return false;
    }
    this.#rollBack(actual, owedInputs);
    return true;
  }

  #agree(guess: State, actual: State): boolean {
    return this.types.every((type) => {
      const [a, b] = [guess[type.name], actual[type.name]];
      return a === undefined || b === undefined ? a === b : agree(type, a, b);
    });
  }

  #predict(position: number, replayed: boolean): void {
    const state = this.#states.at(-1)!;
    const step = { seconds: this.seconds, previous: this.#inputs[position - 1]!.value, replayed };
    // If the step throws, the state stays as it was for that input.
    const last = this.#states.push(state) - 1;
    if (!this.#entity) return;
    const next = this.prediction.step(state, this.#inputs[position]!.value, step);
    this.#states[last] = { ...state, ...next };
  }

  /** As in the room, the inputs that it is owed pass without a step, unless they change a button. */
  #rollBack(actual: State, owed: number): void {
    const before = this.#states.at(-1);
    const predicted = this.#inputs.length - this.#unpredicted;
    [this.#states, this.#unpredicted] = [[actual], 0];
    for (let i = 1; i < this.#inputs.length; i++) {
      if (owed > 0 && this.#inputs[i]!.buttons === this.#inputs[i - 1]!.buttons) owed--;
      else this.#predict(i, i < predicted);
    }
    if (!before) return;
    const { counts } = this.tempo;
    const depth = this.#states.length - 1;
    counts.rollbacks++;
    counts.replayedTicks += depth;
    counts.deepestRollback = Math.max(counts.deepestRollback, depth);
    if (!this.#agree(before, this.#states.at(-1)!)) counts.corrections++;
  }
}
