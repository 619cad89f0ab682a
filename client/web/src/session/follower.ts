// Follows a room across connections: joins the pieces of ticks, and keeps the mirror in step.
import { compareBytes, fromUtf8, noBytes } from "../codec/bytes.js";
import type { Checksummer } from "../codec/checksum.js";
import type { RoomInfo, TickInfo } from "../client_types.js";
import { TickwireError } from "../error.js";
import { Schema as WireSchema } from "../generated/tickwire/v1/schema.js";
import type { Welcome } from "../generated/tickwire/v1/session.js";
import type { Tick } from "../generated/tickwire/v1/tick.js";
import { LiveMirror } from "../state/live_mirror.js";
import { readSchema, typeAt } from "../codec/schema_reader.js";
import { TickReader, type WholeTick } from "../codec/tick_reader.js";
import { readValue } from "../codec/value_reader.js";

export class Follower {
  readonly mirror = new LiveMirror();
  readonly bytesByComponent = new Map<string, number>();
  /** The run of the last tick. */
  run: bigint | undefined = undefined;
  #welcome: Welcome | undefined;
  #reader: TickReader | undefined;
  #schemaBytes = noBytes;
  #pieces: Tick[] = [];
  /** The number of the last whole tick. A delta may leave out its own. */
  #joined = 0n;
  /** The tick that the next delta must follow; none while only a snapshot will do. */
  #base: bigint | undefined;
  /** The last tick whose events were handed out. A snapshot of that tick brings them again. */
  #told: bigint | undefined;

  /** Whether the room of this connection lacks a history that the mirror has seen. */
  get rolledBack(): boolean {
    const { run } = this;
    const welcome = this.#welcome;
    return (
      run !== undefined && !!welcome && run !== welcome.run && !welcome.continues.includes(run)
    );
  }

  welcome(welcome: Welcome, checksummer: Checksummer): RoomInfo {
    if (!welcome.schema) throw new TickwireError("the welcome has no schema");
    // Parts are equal only if their types are the same objects, so a schema is kept while it can be.
    const bytes = WireSchema.encode(welcome.schema).finish();
    if (!this.#reader || compareBytes(bytes, this.#schemaBytes) !== 0) {
      const schema = readSchema(welcome.schema);
      this.#reader = new TickReader(schema, this.mirror.world, checksummer, this.bytesByComponent);
      this.#schemaBytes = bytes;
    }
    this.#welcome = welcome;
    this.#pieces = [];
    this.#base = undefined;
    this.mirror.timing = { tickRate: welcome.tickRate, farPeriod: Number(welcome.farPeriod) };
    const { playback } = welcome;
    return {
      name: fromUtf8(welcome.room),
      schema: this.#reader.schema,
      tickRate: welcome.tickRate,
      player: welcome.player,
      recordedTicks: playback && {
        first: Number(playback.firstTick),
        last: Number(playback.lastTick),
      },
    };
  }

  /** Returns the whole tick, once this is its last piece. */
  join(piece: Tick): WholeTick | undefined {
    this.#pieces.push(piece);
    if (piece.more) return undefined;
    const pieces = this.#pieces;
    this.#pieces = [];
    const first = pieces[0]!;
    const stride = first.snapshot ? 1 : Math.max(first.stride, 1);
    this.#joined = first.snapshot || first.tick !== 0n ? first.tick : this.#joined + BigInt(stride);
    return {
      ...first,
      tick: this.#joined,
      stride,
      farGroups: pieces.flatMap(({ farGroups }) => farGroups),
      compact: pieces.map(({ compact }) => compact),
      sections: pieces.flatMap(({ sections }) => sections),
      events: pieces.flatMap(({ events }) => events),
      rejected: pieces.flatMap(({ rejected }) => rejected),
      acked: piece.acked,
      me: piece.me,
      inputsWaiting: piece.inputsWaiting,
      inputsOwed: piece.inputsOwed,
      inputsStarved: piece.inputsStarved,
    };
  }

  /** False for the deltas that come before a snapshot that was asked for. */
  wants(tick: WholeTick): boolean {
    return tick.snapshot !== undefined || this.#base !== undefined;
  }

  /** Shows a tick as `LiveMirror.show` does. Returns what it was, or why the mirror is now wrong. */
  show(tick: WholeTick, applied: () => void): TickInfo | string {
    const reader = this.#reader;
    if (!reader || !this.#welcome) throw new TickwireError("a tick came before the welcome");
    const due = (this.#base ?? 0n) + BigInt(tick.stride);
    this.#base = undefined;
    if (!tick.snapshot && tick.tick !== due) return `tick ${tick.tick} came in place of ${due}`;

    const last = this.rolledBack ? undefined : this.mirror.tick;
    if (this.rolledBack) {
      this.#told = undefined;
      this.mirror.reset();
    }
    this.run = this.#welcome.run;
    const fault = this.mirror.show(tick, reader, applied);
    if (fault !== undefined) return `tick ${tick.tick}: ${fault}`;

    this.#base = tick.tick;
    const events = tick.tick === this.#told ? [] : tick.events;
    this.#told = tick.tick;
    let age = 0;
    return {
      tick: Number(tick.tick),
      snapshot: tick.snapshot !== undefined,
      stride: tick.stride,
      skipped: last === undefined ? 0 : Math.max(0, Number(tick.tick) - last - tick.stride),
      events: events.map((event) => {
        const type = typeAt(reader.schema, event.type);
        age = event.age ?? age;
        return { type, value: readValue(type, event.value), tick: Number(tick.tick) - age };
      }),
    };
  }
}
