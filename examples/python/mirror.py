#!/usr/bin/python3
"""Usage: mirror.py HOST:PORT. Mirrors any Tickwire game with stock protobuf, and prints every
entity's unnamed components after each tick. It needs protoc and python3-protobuf."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.internal import decoder, encoder
from google.protobuf.message_factory import GetMessages


def converse(host: str, port: int) -> Iterator[Any]:
    """Says hello, and yields the server's messages. Each has its length before it, as a varint."""
    protoc = ["protoc", "--include_imports", "-o/dev/stdout", "tickwire/v1/session.proto"]
    files = subprocess.check_output(protoc, cwd=Path(__file__).resolve().parents[2] / "proto")
    protocol = GetMessages(FileDescriptorSet.FromString(files).file)
    hi = protocol["tickwire.v1.ClientMessage"](hello={"version": 1, "encoding": "ENCODING_PLAIN"})
    with socket.create_connection((host, port)) as server, server.makefile("rb") as stream:
        server.sendall(encoder._VarintBytes(hi.ByteSize()) + hi.SerializeToString())
        while head := stream.read(1):
            while head[-1] & 0x80:
                head += stream.read(1) or b"\0"
            body = stream.read(decoder._DecodeVarint(head, 0)[0])
            yield protocol["tickwire.v1.ServerMessage"].FromString(body)


def unpack(message: Any, layout: Any, schema: Any) -> dict[str, Any]:
    """A message's fields. A number with a precision travels as a count of such steps."""
    def item(field: Any, value: Any) -> Any:
        if field.kind == field.MESSAGE:
            return unpack(value, schema.messages[field.target], schema)
        return value * field.precision if field.precision else value

    values = [getattr(message, field.name) for field in message.DESCRIPTOR.fields]
    return {f.name: [item(f, one) for one in v] if f.shape >= f.ARRAY else item(f, v)
            for f, v in zip(layout.fields, values, strict=True)}


def apply(tick: Any, groups: dict[int, dict[int, dict[str, Any]]], schema: Any, game: Any) -> None:
    """A group holds entities by id. A part that has a key or a target is no unnamed component."""
    for number in list(groups) if tick.HasField("snapshot") else tick.dropped:
        groups.pop(number, None)
    for section in tick.sections:
        group = groups.setdefault(section.group, {})
        for gone in [*section.destroyed, *section.departed]:
            del group[gone]
        group.update({entity.id: {} for entity in section.entered})
        for entity in [*section.entered, *section.changed]:
            for part in entity.removed:
                if not part.HasField("key") and not part.target:
                    del group[entity.id][schema.types[part.type].name]
            for part in entity.parts:
                if not part.HasField("key") and not part.target:
                    layout = schema.messages[schema.types[part.type].message]
                    value = game[f"{schema.package}.{layout.name}"].FromString(part.value)
                    group[entity.id][schema.types[part.type].name] = unpack(value, layout, schema)


def mirror(host: str, port: int) -> None:
    groups: dict[int, dict[int, dict[str, Any]]] = {}
    number = 0
    for message in converse(host, port):
        if message.HasField("welcome"):
            schema = message.welcome.schema
            game = GetMessages(FileDescriptorSet.FromString(schema.descriptors).file)
        elif message.HasField("tick"):
            number = message.tick.tick or number  # Only a tick's first piece has it.
            apply(message.tick, groups, schema, game)
            if not message.tick.more:
                world: dict[int, dict[str, Any]] = {}
                for group in groups.values():  # Owner-only components are in a second group.
                    world.update({id: world.get(id, {}) | parts for id, parts in group.items()})
                print(json.dumps({"tick": number, "entities": world}), flush=True)
        elif message.HasField("close"):
            reason = ascii(message.close.reason.decode(errors="replace"))
            sys.exit(0 if 1 <= message.close.code <= 3 else f"closed: {reason}")
    sys.exit("the connection was lost")


if __name__ == "__main__":
    name, _, digits = sys.argv[-1].rpartition(":")
    mirror(name, int(digits)) if digits.isdigit() else sys.exit(__doc__)
