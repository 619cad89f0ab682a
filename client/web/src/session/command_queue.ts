// Numbers commands, keeps them until they are answered, and sends each again after a reconnection.
import { fromUtf8 } from "../codec/bytes.js";
import type { Outcome, PendingCommand } from "../client_types.js";
import { messageOf, TickwireError } from "../error.js";
import type { Command, ViewTime } from "../generated/tickwire/v1/session.js";
import type { Rejection, Value as WireValue } from "../generated/tickwire/v1/tick.js";
import type { Schema, Type } from "../schema.js";
import { writeValue } from "../codec/value_writer.js";

const mostUnacknowledged = 1024;
const mostWaiting = 16384;
const inputLifetimeMs = 1000;
const largestCommand = 64 * 1024;

interface Entry extends PendingCommand, Pick<Command, "seen"> {
  /** Set for an input that another follows in each tick. After then, it goes without its value. */
  readonly heldUntil?: number;
  /** Given when it is first sent. */
  sequence?: bigint;
  readonly resolve: (outcome: Outcome) => void;
}

export class CommandQueue {
  #entries: Entry[] = [];
  /** How many of the entries this connection has carried. */
  #sent = 0;
  #lastSequence = 0n;

  get pending(): readonly PendingCommand[] {
    return this.#entries;
  }

  /** Throws if the command does not fit `schema`, or too many are waiting. */
  add(type: string, value: unknown, schema: Schema | undefined, seen?: ViewTime): Promise<Outcome> {
    if (schema) encode(schema, { type, value });
    if (this.#entries.length >= mostWaiting) {
      throw new TickwireError(`${mostWaiting} commands are already waiting for the server`);
    }
    const copy = structuredClone(value);
    return new Promise((resolve) => this.#entries.push({ type, value: copy, seen, resolve }));
  }

  /** For an input that another follows in each tick. `resolve` runs as it is answered. */
  addHeld(type: string, value: unknown, seen: ViewTime | undefined, resolve: () => void): void {
    this.#entries.push({
      type,
      value,
      heldUntil: performance.now() + inputLifetimeMs,
      seen,
      resolve,
    });
  }

  /** Starts over on a new connection, to a room that has the commands up to `received`. */
  restart(received: bigint): void {
    this.#sent = 0;
    if (received > this.#lastSequence) this.#lastSequence = received;
  }

  flush(schema: Schema, send: (command: Command) => void): void {
    while (this.#sent < Math.min(this.#entries.length, mostUnacknowledged)) {
      const entry = this.#entries[this.#sent]!;
      let value;
      try {
        value = encode(schema, entry);
      } catch (error) {
        this.#entries.splice(this.#sent, 1);
        entry.resolve({ status: "rejected", reason: messageOf(error) });
        continue;
      }
      this.#sent++;
      const { heldUntil, seen } = entry;
      const held = heldUntil !== undefined;
      if (held && performance.now() > heldUntil) value = undefined;
      send({ sequence: (entry.sequence ??= ++this.#lastSequence), value, held, seen });
    }
  }

  acknowledge(acked: bigint, rejections: readonly Rejection[]): void {
    const reasons = new Map(rejections.map(({ sequence, reason }) => [sequence, fromUtf8(reason)]));
    const answered = this.#take(({ sequence }) => sequence !== undefined && sequence <= acked);
    this.#sent = Math.max(0, this.#sent - answered.length);
    for (const { sequence, resolve } of answered) {
      const reason = reasons.get(sequence!);
      resolve(reason === undefined ? { status: "accepted" } : { status: "rejected", reason });
    }
  }

  /** Gives up all commands after `received`, and returns them. */
  lose(received: bigint, reason: string): PendingCommand[] {
    const lost = this.#take(({ sequence }) => sequence === undefined || sequence > received);
    for (const { resolve } of lost) resolve({ status: "lost", reason });
    return lost.map(({ type, value }) => ({ type, value }));
  }

  #take(matches: (entry: Entry) => boolean): Entry[] {
    const taken = this.#entries.filter(matches);
    this.#entries = this.#entries.filter((entry) => !matches(entry));
    return taken;
  }
}

export function commandType(schema: Schema, name: string): Type {
  const commands = schema.types.filter(({ kind }) => kind === "command");
  const type = commands.find((each) => each.name === name || each.formerNames.includes(name));
  if (!type) {
    const known = commands.map((each) => each.name).join(", ") || "none";
    throw new TickwireError(`unknown command "${name}" (known: ${known})`);
  }
  return type;
}

function encode(schema: Schema, { type: name, value }: PendingCommand): WireValue {
  const type = commandType(schema, name);
  const bytes = writeValue(type, value);
  if (bytes.length > largestCommand) throw new TickwireError(`${name} is larger than 64 KiB`);
  return { type: type.number, value: bytes };
}
