// The public API. docs/guides/browser.md is its manual.
export { Client } from "./client.js";
export type {
  ClientOptions,
  CloseCode,
  Figures,
  GameEvent,
  Outcome,
  PendingCommand,
  Playback,
  RoomInfo,
  Status,
  TickInfo,
  Traffic,
} from "./client_types.js";
export type { AnyTypes, Component, Entity, Relation } from "./entity.js";
export { TickwireError } from "./error.js";
export type { Unsubscribe } from "./state/hooks.js";
export { componentLabel, jsonText, stateJson, valueJson, type Json } from "./json.js";
export type { Key } from "./key.js";
export type { Change, HookOptions, Mirror, Removal } from "./mirror.js";
export type { Field, FieldKind, Lane, Message, Motion, Schema, Type, Value } from "./schema.js";
export { pageAddress, webSocketTransport } from "./session/transport.js";
export { webTransport } from "./session/web_transport.js";
export type { Step, ViewOptions } from "./view/forecast.js";
export { View } from "./view/view.js";
export type { Link, LinkEvents, Transport } from "./session/transport.js";
