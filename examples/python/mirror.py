#!/usr/bin/python3
"""Usage: mirror.py HOST:PORT. Prints the unnamed components of any Tickwire game, tick by tick."""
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


def unpack(message: Any, layout: int, schema: Any) -> dict[str, Any]:
    def item(field: Any, value: Any) -> Any:  # A number with a precision is a count of such steps.
        if field.kind == field.KIND_MESSAGE:
            return unpack(value, field.target, schema)
        return value * field.precision if field.precision else value

    values = [getattr(message, field.name) for field in message.DESCRIPTOR.fields]
    return {f.name: [item(f, one) for one in v] if f.shape >= f.SHAPE_ARRAY else item(f, v)
            for f, v in zip(schema.messages[layout].fields, values, strict=True)}


def apply(section: Any, group: dict[int, dict[str, Any]], schema: Any, game: Any) -> None:
    for gone in [*section.destroyed, *section.departed]:
        del group[gone]
    group.update({entity.id: {} for entity in section.entered})
    for entity in [*section.entered, *section.changed]:
        for part in (p for p in entity.removed if not p.HasField("key") and not p.target):
            del group[entity.id][schema.types[part.type].name]
        for part in (p for p in entity.parts if not p.HasField("key") and not p.target):
            kind = schema.types[part.type]
            cls = game[f"{schema.package}.{schema.messages[kind.message].name}"]
            group[entity.id][kind.name] = unpack(cls.FromString(part.value), kind.message, schema)


host, _, port = sys.argv[-1].rpartition(":")
groups: dict[int, dict[int, dict[str, Any]]] = {}
number = 0
for message in converse(host, int(port)) if port.isdigit() else sys.exit(__doc__):
    if message.HasField("welcome"):
        schema = message.welcome.schema
        game = GetMessages(FileDescriptorSet.FromString(schema.descriptors).file)
    elif message.HasField("close"):  # Codes 1 to 3 are clean stops.
        sys.exit(0 if 1 <= message.close.code <= 3 else repr(message.close.reason))
    elif message.HasField("tick"):
        tick, number = message.tick, message.tick.tick or number  # Only a first piece has it.
        groups = {n: g for n, g in groups.items() if n not in tick.dropped}
        groups = {} if tick.HasField("snapshot") else groups
        for section in tick.sections:
            apply(section, groups.setdefault(section.group, {}), schema, game)
        if not tick.more:  # An entity's owner-only components are in a second group.
            world: dict[int, dict[str, Any]] = {}
            for group in groups.values():
                world.update({id: world.get(id, {}) | parts for id, parts in group.items()})
            print(json.dumps({"tick": number, "entities": world}), flush=True)
sys.exit("the connection was lost")
