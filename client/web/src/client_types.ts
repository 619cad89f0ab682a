// What a Client takes and tells.
import type { Schema, Type, Value } from "./schema.js";
import type { Transport } from "./session/transport.js";

export interface ClientOptions {
  /** With a name the client is a player, and without one a spectator. */
  name?: string | undefined;
  /** For a server that has a key. The name in it takes the place of `name`. */
  token?: string | undefined;
  /** A value of the game's join type. */
  join?: Value | undefined;
  /** An earlier client's `secret`, to resume as its player: after a page was reloaded, say. */
  secret?: string | undefined;
  /** The default is "packed". */
  encoding?: "packed" | "plain" | undefined;
  /** The build string of the game that this client was written for. */
  build?: string | undefined;
  /** The default is `webSocketTransport()`. With `webTransport()`, a lost packet holds up less. */
  transport?: Transport | undefined;
  /** Whether to keep trying when the server cannot be reached or is lost. The default is true. */
  reconnect?: boolean | undefined;
  /** How long the server may be silent before it counts as lost. The default is 10,000. */
  timeoutMs?: number | undefined;
  /** @internal For the viewer: its room, whose eyes it has, and where a recording waits. */
  inspects?: { readonly room: string; readonly player: number; readonly tick: number | undefined };
}

/** In the order of `Close.Code` in session.proto. */
// prettier-ignore
const codes = [
  "unspecified", "finished", "stopped", "restarting", "failed", "refused", "protocol", "idle",
  "expired", "replaced", "kicked", "left", "busy",
] as const;

/** The server's codes, and the two that the client finds by itself. */
export type CloseCode = (typeof codes)[number] | "unreachable" | "damaged";

export const serverCloseCodes: readonly CloseCode[] = codes;

/** "connected" begins with a connection's first tick. "closed" lasts, unless `reopen` is called. */
export type Status =
  | { readonly state: "connecting" | "connected" }
  | {
      readonly state: "reconnecting" | "closed";
      readonly code: CloseCode;
      /** For a person. With "finished" it is the game's result. */
      readonly reason: string;
      /** For a program: the check or limit that failed, such as "token_expired", if one did. */
      readonly cause?: string;
    };

/** What the server said of the room when it last welcomed the client. */
export interface RoomInfo {
  readonly name: string;
  readonly schema: Schema;
  /** Ticks a second. */
  readonly tickRate: number;
  /** The player's number in the room, from 1. A spectator has 0. */
  readonly player: number;
  /** Present if the server is playing a recording. */
  readonly recordedTicks: { readonly first: number; readonly last: number } | undefined;
}

export interface GameEvent {
  readonly type: Type;
  readonly value: Value;
  /** The tick in which it was sent. With a `stride`, that can be before the mirror's. */
  readonly tick: number;
}

export interface TickInfo {
  readonly tick: number;
  readonly snapshot: boolean;
  /** How many ticks it covers, with their events. It is 1 unless the room thins this client. */
  readonly stride: number;
  /** How many ticks just before this one the client was skipped over. Their events are lost. */
  readonly skipped: number;
  readonly events: readonly GameEvent[];
}

export interface PendingCommand {
  readonly type: string;
  readonly value: unknown;
}

/** A "lost" command will never be answered: the client closed, or the room went back to a save. */
export type Outcome =
  | { readonly status: "accepted" }
  | { readonly status: "rejected" | "lost"; readonly reason: string };

/** How a served recording plays for this client. */
export interface Playback {
  readonly paused: boolean;
  /** 1 is real time. */
  readonly speed: number;
}

/** Totals since the client was made. */
export interface Traffic {
  readonly bytes: number;
  /** The bytes of values and packed columns, by the name of the component's type. */
  readonly bytesByComponent: ReadonlyMap<string, number>;
  readonly roundTripMs: number | undefined;
}

/** What to tune a fast game by. The counts are since the client was made. */
export interface Figures {
  /** How often the room's state has changed what a View had predicted. */
  readonly corrections: number;
  /** How often it has predicted afresh, the ticks that it ran again in all, and the most at once. */
  readonly rollbacks: number;
  readonly replayedTicks: number;
  readonly deepestRollback: number;
  /** The ticks for which the room had to repeat an input, and the inputs in its buffer now. */
  readonly starvedInputs: number;
  readonly bufferedInputs: number;
  /** How far a View is meant to be behind the ticks that arrive. */
  readonly renderDelayMs: number;
}
