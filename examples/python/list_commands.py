#!/usr/bin/python3
"""Lists the commands in a server's recording of any Tickwire game, with their rejections.

    protoc -I proto --python_out /tmp/tickwire proto/tickwire/v1/*.proto
    zstd -dc match.tickwire | PYTHONPATH=/tmp/tickwire examples/python/list_commands.py
"""
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any, BinaryIO

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.internal import decoder
from google.protobuf.message_factory import GetMessages
from google.protobuf.text_format import MessageToString


def records(stream: BinaryIO) -> Iterator[Any]:
    """Each record has its length before it, as a varint."""
    record_type = import_module("tickwire.v1.recording_pb2").Record
    while head := stream.read(1):
        while head[-1] & 0x80:
            head += stream.read(1) or b"\0"
        yield record_type.FromString(stream.read(decoder._DecodeVarint(head, 0)[0]))


def describe(value: Any, schema: Any, game: Any) -> str:
    kind = schema.types[value.type]
    message = game[f"{schema.package}.{schema.messages[kind.message].name}"].FromString(value.value)
    return f"{kind.name} {MessageToString(message, as_one_line=True)}"


ticks: list[int] = []
mid_tick = False
for record in records(sys.stdin.buffer):
    if record.HasField("welcome"):
        schema = record.welcome.schema
        game = GetMessages(FileDescriptorSet.FromString(schema.descriptors).file)
    for sent in (each for each in record.inputs.inputs if each.command.HasField("value")):
        why = f" ({sent.rejection.decode(errors='replace')})" if sent.HasField("rejection") else ""
        command = describe(sent.command.value, schema, game)
        print(f"tick {record.inputs.tick}: player {sent.player}: {command}{why}")
    if record.HasField("tick") or record.HasField("compact"):
        if not mid_tick:  # Only a tick's first piece has its number, and a delta need not.
            stated = record.tick.tick or record.tick.HasField("snapshot")
            ticks.append(record.tick.tick if stated else ticks[-1] + 1)
        mid_tick = record.tick.more
print(f"{schema.game}: ticks {ticks[0]} to {ticks[-1]}")
