"""Prints medley as medley.py asks."""

# mypy: allow-untyped-defs, allow-untyped-calls

import json
import math
import struct
import sys

import tickwire

LABELS = ["Spot", "Numbers", "Rounded", "Everything", "Empty", "Count", "string", "maybe"]
LABELS += ["int:hp", "int:1", 'int:"1"', 'int:["slot", 1]']
KEYS: list[tickwire.Key] = ["é", "", 2**63 - 1, ("slot", 1), "IsA"]
MAPS = ("counts", "by_number", "by_color", "by_place")
COLORS = ("red", "green", "blue")


def plain(value, name=""):
    if name in MAPS:
        return {"map": plain(list(value.items()) if isinstance(value, dict) else value)}
    if isinstance(value, dict):
        return [plain(item, key) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return "nan" if math.isnan(value) else f"r{struct.unpack('q', struct.pack('d', value))[0]}"
    if isinstance(value, str):
        return (
            COLORS.index(value)
            if value in COLORS
            else "t" + value.encode(errors="surrogateescape").hex()
        )
    return value


def say(*items):
    print(json.dumps(items))


def print_entity(mirror, entity):
    for label in LABELS:
        if (value := mirror.get(entity, label)) is not None:
            say("get", entity, label, plain(value))
            if label == "Everything" and isinstance(mirror, tickwire.Client):
                say("sent", mirror.send(label, value), plain(value))
    for position, key in enumerate(KEYS):
        if mirror.has_tag(entity, key):
            say("tag", entity, position)
        for target in mirror.targets(entity, key):
            say("target", entity, position, target)


def print_tick(mirror):
    for notice in mirror.notices():
        if notice.kind == "created":
            say("created", notice.entity)
        elif notice.kind in ("destroyed", "out_of_view"):
            say("removed", notice.entity, notice.kind == "destroyed")
        elif notice.kind == "rejected":
            say("rejected", notice.value["command"])
    for event in mirror.events("Everything"):
        say("event", plain(event))
    print_entity(mirror, tickwire.GLOBAL)
    for entity in mirror.entities():
        say("entity", entity)
        print_entity(mirror, entity)
    for position, key in enumerate(KEYS):
        if found := mirror.find(key):
            say("uid", found, position)
        for entity in mirror.entities(key):
            say("tagged", entity, position)
    for label in ("Spot", "Numbers"):
        ids, values = mirror.column(label)
        for entity, row in zip(ids.tolist(), values.tolist(), strict=True):
            say("row", entity, label, plain(row))
    say("tick", mirror.tick, mirror.entity or 0)


way, source = sys.argv[1:]
with (
    tickwire.connect(source, "ann", join={"number": 7})
    if way == "live"
    else tickwire.open_replay(source) as opened
):
    for _ in opened.ticks():
        print_tick(opened)
