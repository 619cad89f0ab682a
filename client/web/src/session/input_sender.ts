// Sends a player's input once for each tick of the room, whatever the page's frame rate.
import type { ViewTime } from "../generated/tickwire/v1/session.js";
import { readValue } from "../codec/value_reader.js";
import { writeValue } from "../codec/value_writer.js";
import { TickwireError } from "../error.js";
import { withoutNumbers } from "../interpolation.js";
import { jsonText } from "../json.js";
import type { Type, Value } from "../schema.js";
import { Hooks } from "../state/hooks.js";
import { clamp } from "../time/clamp.js";
import { InputClock } from "../time/input_clock.js";

const largestInput = 1024;
/** Buttons that change more often than the room ticks must not put the player ever further behind. */
const mostWaiting = 4;
/** After a value was given, the next frame has so long to give a newer one. */
const frameMs = 40;

export interface Input {
  readonly type: Type;
  /** As the room gets it, with its precision. */
  readonly value: Value;
  /** All of it but its numbers. */
  readonly buttons: string;
  readonly seen: ViewTime | undefined;
}

export interface InputLink {
  /** The room's ticks a second, or 0 while nothing can be sent. */
  rate(): number;
  isLockstep(): boolean;
  /** Makes it a command. `answered` runs once the room has used it, or never will. */
  send(input: Input, answered: () => void): void;
}

/** Throws if the room would reject the value. */
export function inputOf(type: Type, given: unknown, seen: ViewTime | undefined): Input {
  const bytes = writeValue(type, given);
  if (bytes.length > largestInput) throw new TickwireError(`${type.name} is larger than 1 KiB`);
  const value = readValue(type, bytes);
  const buttons = withoutNumbers(type, value, (number) => {
    if (!Number.isFinite(number)) throw new TickwireError(`${type.name} must be finite`);
  });
  return { type, value, buttons: jsonText(buttons), seen };
}

export class InputSender {
  readonly clock = new InputClock();
  readonly sentHooks = new Hooks<[Input]>();
  answered = 0;
  /** A tick takes the newest value, but each state of the buttons gets a tick. */
  #waiting: Input[] = [];
  #taken: Input | undefined;
  #answeredShift: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly link: InputLink) {}

  get holdsOne(): boolean {
    return this.#taken !== undefined || this.#waiting.length > 0;
  }

  /** Sends the inputs that are due, with this value, which holds until the next call. */
  hold(input: Input): void {
    if (this.#waiting.length === 1 && !this.#hasNews) this.#waiting = [];
    const replaces = this.#waiting.at(-1)?.buttons === input.buttons;
    if (replaces || this.#waiting.length === mostWaiting) this.#waiting.pop();
    this.#waiting.push(input);
    this.sendDue(frameMs);
  }

  /** Sends no more, until the next `hold`. */
  letGo(): void {
    [this.#waiting, this.#taken] = [[], undefined];
    clearTimeout(this.#timer);
  }

  /** Moves the clock. False if nothing can be sent now. */
  advance(): boolean {
    if (!this.#canSend) {
      this.clock.makeOneDue();
      this.#waiting = this.#waiting.slice(-1);
      return false;
    }
    if (!this.link.isLockstep()) this.clock.advance(performance.now(), this.link.rate());
    return true;
  }

  /** It then goes on by a timer, which leaves the page `graceMs` to be first. */
  sendDue(graceMs = 0): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.advance()) return;
    const { clock } = this;
    while (clock.time > clock.sent && this.#canSend) this.#sendOne();
    if (this.link.isLockstep()) return;
    // A button takes effect in its own frame, even in one that falls between two ticks.
    if (this.#hasNews && clock.time + 1 > clock.sent && this.#canSend) this.#sendOne();
    const dueInMs = ((clock.sent - clock.time) * 1000) / this.link.rate();
    this.#timer = setTimeout(this.sendDue.bind(this), clamp(dueInMs, graceMs, 1000));
  }

  /** `spare` is the inputs that the room has waiting, less those that it is owed. */
  noteTick(spare: number, stride: number): void {
    if (this.#answeredShift !== undefined) this.clock.noteLevel(this.#answeredShift, spare, stride);
    if (this.link.isLockstep()) this.clock.makeOneDue();
  }

  /** At the end of each tick. In lockstep, the input is part of the answer. */
  keepGoing(): void {
    if (this.#timer === undefined) this.sendDue();
  }

  get #hasNews(): boolean {
    const [next] = this.#waiting;
    return next !== undefined && next.buttons !== this.#taken?.buttons;
  }

  /** Three seconds' worth may be unanswered. That bounds a rollback. */
  get #canSend(): boolean {
    const rate = this.link.rate();
    return this.holdsOne && rate > 0 && this.clock.sent - this.answered < clamp(3 * rate, 128, 512);
  }

  #sendOne(): void {
    const input = this.#waiting.shift() ?? { ...this.#taken!, seen: undefined };
    const { shift } = this.clock;
    this.#taken = input;
    this.clock.sent++;
    this.sentHooks.fire(input);
    this.link.send(input, () => {
      this.answered++;
      this.#answeredShift = shift;
    });
  }
}
