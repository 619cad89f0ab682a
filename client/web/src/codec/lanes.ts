// Splits a component's message into lanes and rest, as schema.proto specifies.
import { BinaryReader, type WireType } from "@bufbuild/protobuf/wire";
import { joinBytes } from "./bytes.js";
import { TickwireError } from "../error.js";
import { readLane, setLane } from "./numbers.js";
import type { Field, Message, Type } from "../schema.js";
import { itemCount } from "./schema_reader.js";
import { eachNumber } from "./value_reader.js";

/** Writes each lane's low and high half to `lanes`, which is zeroed, and returns the rest. */
export function splitComponent(type: Type, bytes: Uint8Array, lanes: Int32Array): Uint8Array {
  return joinBytes(fill(type.message, bytes, lanes, (field) => type.firstLanes.get(field)));
}

/** Returns the bytes of the fields that `firstLaneOf` has no place for. */
function fill(
  message: Message,
  bytes: Uint8Array,
  lanes: Int32Array,
  firstLaneOf: (field: Field) => number | undefined,
): Uint8Array[] {
  const rest: Uint8Array[] = [];
  const itemsRead: number[] = [];
  const reader = new BinaryReader(bytes);

  function readItems(field: Field, firstLane: number, wireType: WireType): void {
    const nextLane = () => {
      const index = itemsRead[field.number] ?? 0;
      if (index >= itemCount(field)) throw new TickwireError(`${field.name} has too many items`);
      itemsRead[field.number] = index + 1;
      return index === 0 ? firstLane : firstLane + index * lanesPerItem(field);
    };
    const inner = field.message;
    if (inner) {
      const base = nextLane();
      fill(inner, reader.bytes(), lanes, ({ number }) => base + lanesBefore(inner, number - 1));
      return;
    }
    eachNumber(reader, wireType, () => {
      setLane(lanes, nextLane(), readLane(field, reader));
    });
  }

  while (reader.pos < reader.len) {
    const start = reader.pos;
    const [number, wireType] = reader.tag();
    const field = message.fields[number - 1];
    const firstLane = field && firstLaneOf(field);
    if (field && firstLane !== undefined) {
      readItems(field, firstLane, wireType);
    } else {
      reader.skip(wireType, number);
      rest.push(bytes.subarray(start, reader.pos));
    }
  }
  return rest;
}

function lanesPerItem({ message }: Field): number {
  return message ? lanesBefore(message, message.fields.length) : 1;
}

function lanesBefore(message: Message, position: number): number {
  let lanes = 0;
  for (const field of message.fields.slice(0, position)) {
    lanes += itemCount(field) * lanesPerItem(field);
  }
  return lanes;
}
