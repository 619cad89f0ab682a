// The address that a client dials, and what it says first.
import { noBytes, toUtf8 } from "../codec/bytes.js";
import type { ClientOptions } from "../client_types.js";
import { TickwireError } from "../error.js";
import { Encoding, Feature, Hello, Role } from "../generated/tickwire/v1/session.js";
import { jsonText } from "../json.js";

export const protocolVersion = 1;

/** Returns the address as a URL, and the hello for its room. */
export function prepareHello(address: string, options: ClientOptions): [URL, Hello] {
  let url, room;
  try {
    url = new URL(address.includes("://") ? address : `tcp://${address}`);
    room = decodeURIComponent(url.pathname.slice(1));
  } catch {
    throw new TickwireError(`"${address}" is not an address, such as ws://localhost:7778/room`);
  }
  const hello = Hello.create({
    version: protocolVersion,
    room: toUtf8(options.inspects?.room ?? room),
    role: options.name === undefined ? Role.ROLE_SPECTATOR : Role.ROLE_PLAYER,
    encoding: options.encoding === "plain" ? Encoding.ENCODING_PLAIN : Encoding.ENCODING_PACKED,
    features: [Feature.FEATURE_COMPACT, Feature.FEATURE_THINNING],
    build: toUtf8(options.build ?? ""),
    name: toUtf8(options.name ?? ""),
    token: toUtf8(options.token ?? ""),
    secret: secretBytes(options.secret ?? ""),
    joinJson: options.join === undefined ? noBytes : toUtf8(jsonText(options.join)),
    inspects: options.inspects !== undefined,
    seeAs: options.inspects?.player ?? 0,
  });
  return [url, hello];
}

export function secretText(secret: Uint8Array): string {
  return btoa(String.fromCharCode(...secret));
}

function secretBytes(secret: string): Uint8Array {
  try {
    return Uint8Array.from(atob(secret), (character) => character.charCodeAt(0));
  } catch {
    throw new TickwireError("the secret is not one that a client gave");
  }
}
