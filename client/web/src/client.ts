import { fromUtf8, noBytes, toUtf8 } from "./codec/bytes.js";
import { Checksummer } from "./codec/checksum.js";
import { serverCloseCodes } from "./client_types.js";
import type * as types from "./client_types.js";
import { CommandQueue, commandType } from "./session/command_queue.js";
import { Connection } from "./session/connection.js";
import type { AnyTypes, Entity } from "./entity.js";
import { messageOf, TickwireError } from "./error.js";
import { Follower } from "./session/follower.js";
import type { Hello, ServerMessage, Welcome } from "./generated/tickwire/v1/session.js";
import { Tick } from "./generated/tickwire/v1/tick.js";
import { prepareHello, protocolVersion, secretText } from "./session/hello.js";
import { Hooks, type Unsubscribe } from "./state/hooks.js";
import type { Mirror } from "./mirror.js";
import type { WholeTick } from "./codec/tick_reader.js";
import { inputOf } from "./session/input_sender.js";
import { Tempo } from "./session/tempo.js";
import { webSocketTransport } from "./session/transport.js";

const passingCodes: readonly types.CloseCode[] = ["unreachable", "idle", "restarting", "busy"];
const firstRetryMs = 100;
const longestRetryMs = 3000;
/** A snapshot that is wrong this often in a row will not come right. */
const mostDesyncs = 5;

/**
 * A player or a spectator of one room. It connects in the background and keeps `mirror` up to
 * date. `Types` can give the game's components, commands and events by name.
 */
export class Client<Types = AnyTypes> {
  readonly #address: URL;
  readonly #hello: Hello;
  readonly #options: types.ClientOptions;
  readonly #follower = new Follower();
  readonly #commands = new CommandQueue();
  /** @internal */
  readonly tempo = new Tempo(({ type, value, seen }, answered) => {
    this.#commands.addHeld(type.name, value, seen ?? this.tempo.seen(), answered);
    this.#flush();
  });
  /** @internal Each is a Finding of inspection.proto. */
  readonly findings = new Hooks<[Uint8Array]>();
  readonly #statusHooks = new Hooks<[types.Status]>();
  readonly #tickHooks = new Hooks<[types.TickInfo]>();
  readonly #eventHooks = new Hooks<[types.GameEvent]>();
  readonly #desyncHooks = new Hooks<[string]>();
  readonly #rollbackHooks = new Hooks<[readonly types.PendingCommand[]]>();
  #status: types.Status = { state: "connecting" };
  #connection: Connection | undefined;
  #welcome: Welcome | undefined;
  #room: types.RoomInfo | undefined;
  #me = 0;
  #playback: Partial<types.Playback> = {};
  /** The tick at which a served recording would go on, on a new connection. */
  #resumeAt: bigint | undefined;
  #earlierBytes = 0;
  #desyncs = 0;
  #retryMs = firstRetryMs;
  #retry: ReturnType<typeof setTimeout> | undefined;
  readonly #checksummer = Checksummer.create();

  /** `address` is a URL that the transport takes, with `/room` optional. A malformed one throws. */
  constructor(address: string, options: types.ClientOptions = {}) {
    [this.#address, this.#hello] = prepareHello(address, options);
    this.#options = { ...options };
    if (options.inspects?.tick !== undefined) {
      this.#resumeAt = BigInt(options.inspects.tick);
      this.#playback = { paused: true };
    }
    this.#connect();
  }

  get mirror(): Mirror<Types> {
    return this.#follower.mirror as unknown as Mirror<Types>;
  }

  get status(): types.Status {
    return this.#status;
  }

  /** Undefined until the server has welcomed the client. */
  get room(): types.RoomInfo | undefined {
    return this.#room;
  }

  /** The player's own entity, while it has one. */
  get me(): Entity<Types> | undefined {
    return this.mirror.find(this.#me);
  }

  /** Lets its holder play as this player, through `ClientOptions.secret`. Keep it private. */
  get secret(): string | undefined {
    return this.#hello.secret.length > 0 ? secretText(this.#hello.secret) : undefined;
  }

  /** The commands whose effect the mirror does not show yet, oldest first: what to predict. */
  get pending(): readonly types.PendingCommand[] {
    return this.#commands.pending;
  }

  get playback(): types.Playback {
    return { paused: false, speed: 1, ...this.#playback };
  }

  /** "webtransport", "websocket" or "tcp", once it has had a connection. */
  get transport(): string | undefined {
    return this.#connection?.transport;
  }

  get traffic(): types.Traffic {
    return {
      bytes: this.#earlierBytes + (this.#connection?.receivedBytes ?? 0),
      bytesByComponent: this.#follower.bytesByComponent,
      roundTripMs: this.#connection?.roundTripMs,
    };
  }

  get figures(): types.Figures {
    return this.tempo.figures;
  }

  /**
   * Queues a command, which the room applies once and in order. The promise never rejects. It
   * throws for a spectator, and for a value that does not fit, once the game's types are known.
   */
  send<Name extends keyof Types & string>(type: Name, value: Types[Name]): Promise<types.Outcome> {
    if (this.#options.name === undefined) {
      throw new TickwireError("a spectator cannot send commands; give the client a name");
    }
    if (this.#status.state === "closed") {
      return Promise.resolve({ status: "lost", reason: this.#status.reason });
    }
    const outcome = this.#commands.add(type, value, this.#room?.schema, this.tempo.seen());
    this.#flush();
    return outcome;
  }

  /**
   * Makes this the player's input, which the client sends for each tick until it is given another.
   * Give it in each frame. It does nothing before `room` is known or once the client is closed. It
   * throws for a spectator, and unless the value is one of the game's `each_tick` command.
   */
  setInput<Name extends keyof Types & string>(name: Name, value: Types[Name]): void {
    if (this.#options.name === undefined) {
      throw new TickwireError("a spectator has no input; give the client a name");
    }
    if (!this.#room || this.#status.state === "closed") return;
    const type = commandType(this.#room.schema, name);
    if (!type.eachTick) throw new TickwireError(`${name} is not sent each tick; use send`);
    this.tempo.inputs.hold(inputOf(type, value, this.tempo.seen()));
  }

  /** Pauses, plays or changes the speed of a served recording, for this client alone. */
  setPlayback(change: Partial<types.Playback>): void {
    if (change.speed !== undefined && !(change.speed >= 0.001 && change.speed <= 1e6)) {
      throw new TickwireError(`a speed must be from 0.001 to 1,000,000, not ${change.speed}`);
    }
    this.#steer(change);
    this.#playback = { ...this.#playback, ...change };
    this.tempo.steer(this.#playback);
  }

  /** Goes to a tick of a served recording: now, or else when the client next connects. */
  seek(tick: number): void {
    const seek = BigInt(Math.max(0, Math.round(tick)));
    this.#steer({ seek });
    this.#resumeAt = seek;
  }

  /** Ends the connection. A player leaves for good, and so gives up its entity. */
  close(): void {
    if (this.#status.state === "closed") return;
    this.#connection?.send({ $case: "leave", value: {} });
    this.#hello.secret = noBytes;
    this.#end("left", "the client left");
  }

  /** Replaces the token for later connections. A player resumes even if its token has expired. */
  setToken(token: string): void {
    this.#hello.token = toUtf8(token);
  }

  /** Starts again after "closed", as a new player or spectator. The mirror and listeners stay. */
  reopen(): void {
    if (this.#status.state !== "closed") return;
    this.#hello.secret = noBytes;
    this.#hello.run = 0n;
    this.#setStatus({ state: "connecting" });
    this.#connect();
  }

  /** @internal Sends an Inquiry of inspection.proto, if there is a connection. */
  inquire(inquiry: Uint8Array): void {
    this.#connection?.send({ $case: "inquiry", value: inquiry });
  }

  /** @internal Connects anew, to be sent what this player is. With 0 that is everything. */
  seeAs(player: number): void {
    this.#hangUp();
    this.#hello.seeAs = player;
    this.#me = 0;
    this.#setStatus({ state: "connecting" });
    this.#connect();
  }

  onStatus(listener: (status: types.Status) => void): Unsubscribe {
    return this.#statusHooks.add(listener);
  }

  /** Runs last in each tick. In lockstep, commands that it sends apply in the very next tick. */
  onTick(listener: (tick: types.TickInfo) => void): Unsubscribe {
    return this.#tickHooks.add(listener);
  }

  /** Events run after the state of their tick is in the mirror. `tick` is as in `GameEvent`. */
  onEvent<Name extends keyof Types & string>(
    type: Name,
    listener: (event: Types[Name], tick: number) => void,
  ): Unsubscribe {
    return this.#eventHooks.add((event) => {
      if (event.type.name === type) listener(event.value as Types[Name], event.tick);
    });
  }

  /** The mirror was found to be wrong. The client has asked for a snapshot, which mends it. */
  onDesync(listener: (reason: string) => void): Unsubscribe {
    return this.#desyncHooks.add(listener);
  }

  /** The room has gone back to a save, or started anew. `lost` will not be sent again. */
  onRollback(listener: (lost: readonly types.PendingCommand[]) => void): Unsubscribe {
    return this.#rollbackHooks.add(listener);
  }

  #connect(): void {
    const status = this.#status;
    this.#checksummer
      .then((checksummer) => {
        if (this.#status !== status) return;
        const { transport = webSocketTransport(), timeoutMs = 10_000 } = this.#options;
        this.#connection = new Connection(transport, this.#address, timeoutMs, {
          opened: () => {
            this.#greet();
          },
          message: (message) => {
            this.#receive(message, checksummer);
          },
          report: () => this.tempo.report(),
          lost: (reason) => {
            this.#end("unreachable", reason);
          },
          damaged: (reason) => {
            this.#end("damaged", `the server's stream is damaged: ${reason}`);
          },
        });
      })
      .catch((error: unknown) => {
        this.#end("refused", messageOf(error));
      });
  }

  #greet(): void {
    // Also after a live room, since a recording may have taken its place.
    const seek = this.#room && !this.#room.recordedTicks ? undefined : this.#resumeAt;
    const playback =
      Object.keys(this.#playback).length > 0 ? { ...this.#playback, seek } : undefined;
    this.#connection?.send({ $case: "hello", value: { ...this.#hello, playback } });
  }

  #receive({ kind }: ServerMessage, checksummer: Checksummer): void {
    if (kind?.$case === "welcome") {
      this.#beWelcomed(kind.value, checksummer);
    } else if (kind?.$case === "credentials") {
      this.#hello.secret = kind.value.secret.slice();
    } else if (kind?.$case === "finding") {
      this.findings.fire(kind.value);
    } else if (kind?.$case === "close") {
      const { code, reason, cause } = kind.value;
      this.#end(serverCloseCodes[code] ?? "unspecified", fromUtf8(reason), fromUtf8(cause));
    } else if (kind?.$case === "tick" || kind?.$case === "compact") {
      const piece = kind.$case === "tick" ? kind.value : Tick.create({ compact: kind.value });
      const tick = this.#follower.join(piece);
      if (tick) this.#receiveTick(tick);
    }
  }

  #beWelcomed(welcome: Welcome, checksummer: Checksummer): void {
    if (welcome.version !== protocolVersion) {
      throw new TickwireError(`it has version ${welcome.version} of the protocol`);
    }
    if (welcome.seeAs !== this.#hello.seeAs) throw new TickwireError("it shows another view");
    this.#room = this.#follower.welcome(welcome, checksummer);
    this.#welcome = welcome;
    this.#commands.restart(welcome.received);
    if (this.#follower.rolledBack) {
      this.#rollbackHooks.fire(this.#commands.lose(welcome.received, "the room was rolled back"));
    }
    if (welcome.playback) this.#playback = { speed: welcome.playback.speed, ...this.#playback };
    this.tempo.steer(this.#playback);
    this.tempo.welcome(welcome, this.#follower.rolledBack);
  }

  #receiveTick(tick: WholeTick): void {
    const connection = this.#connection!;
    // Answers to commands hold even if the state that came with them cannot be shown.
    const takeAnswers = () => {
      if (tick.me !== undefined) this.#me = Number(tick.me);
      if (tick.acked === undefined) return;
      this.#commands.acknowledge(tick.acked, tick.rejected);
      connection.confirmed = tick.acked;
    };
    const shown = this.#follower.wants(tick) ? this.#follower.show(tick, takeAnswers) : undefined;
    if (this.#connection !== connection) return;
    if (shown !== undefined) this.#hello.run = this.#follower.run ?? 0n;

    if (typeof shown === "string") {
      this.#desyncHooks.fire(shown);
      if (++this.#desyncs >= mostDesyncs) throw new TickwireError(shown);
      connection.send({ $case: "resync", value: {} });
    } else if (shown) {
      this.#resumeAt = tick.tick;
      this.#desyncs = 0;
      this.#retryMs = firstRetryMs;
      this.tempo.noteTick(tick);
      if (this.#status.state !== "connected") this.#setStatus({ state: "connected" });
      this.#flush();
      for (const event of shown.events) this.#eventHooks.fire(event);
      this.#tickHooks.fire(shown);
    }
    this.tempo.inputs.keepGoing();
    if (this.#welcome?.lockstep) connection.send({ $case: "answered", value: tick.tick });
  }

  #flush(): void {
    if (this.#status.state !== "connected") return;
    this.#commands.flush(this.#room!.schema, (value) => {
      this.#connection?.send({ $case: "command", value });
    });
  }

  #steer(control: Partial<types.Playback> & { seek?: bigint }): void {
    if (!this.#room?.recordedTicks)
      throw new TickwireError("the server is not playing a recording");
    this.#connection?.send({ $case: "playback", value: control });
  }

  #hangUp(): void {
    this.#earlierBytes += this.#connection?.receivedBytes ?? 0;
    this.#connection?.close();
    this.#connection = this.#welcome = undefined;
    this.#desyncs = 0;
    clearTimeout(this.#retry);
  }

  #end(code: types.CloseCode, reason: string, cause = ""): void {
    const why = { code, reason, ...(cause === "" ? {} : { cause }) };
    this.#hangUp();
    const comesBack = this.#options.reconnect !== false && passingCodes.includes(code);
    this.tempo.disconnect(!comesBack);
    if (comesBack) {
      // The spread keeps the clients of a restarted server from all coming back at once.
      const delayMs = this.#retryMs * (0.75 + Math.random() / 2);
      this.#retryMs = Math.min(2 * this.#retryMs, longestRetryMs);
      this.#retry = setTimeout(() => {
        this.#connect();
      }, delayMs);
      this.#setStatus({ state: "reconnecting", ...why });
    } else {
      this.#commands.lose(-1n, reason);
      this.#setStatus({ state: "closed", ...why });
    }
  }

  #setStatus(status: types.Status): void {
    this.#status = status;
    this.#statusHooks.fire(status);
  }
}
