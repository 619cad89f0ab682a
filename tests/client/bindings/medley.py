"""Holds another language's mirror against a typed C++ one, on seeded random worlds.

Each language has a program that takes `live ADDRESS` or `file RECORDING`, and prints JSON arrays.
They are those of tests/client/medley/oracle.cpp, in any order within a tick, and ["tick", ...] ends
each tick. A struct is an array of its fields. A real is "nan", or "r" and the bits of a double as a
signed number. A text is "t" and its bytes in hexadecimal, and a map is {"map": pairs}.

Live, it plays as "ann". It sends back each Everything that it reads, and prints ["sent", number,
value]. The room answers with the same value as an event, or rejects it for a NaN.
"""

# mypy: allow-untyped-defs, allow-untyped-calls

import json

from programs import BUILD, run, served

SEEDS = (1, 2, 3)
TICKS = 60


def ticks_in(text):
    def sorted_map(value):
        return {"map": sorted(value["map"], key=json.dumps)}

    ticks, sent = [[]], {}  # type: ignore[var-annotated]
    for line in text.splitlines():
        items = json.loads(line, object_hook=sorted_map)
        if items[0] == "sent":
            sent[items[1]] = items[2]
            continue
        ticks[-1].append(json.dumps(items))
        if items[0] == "tick":
            ticks.append([])
    return ticks[:-1], sent


def assert_equal(actual, expected):
    assert len(actual) == len(expected) >= TICKS - 1
    for mine, theirs in zip(actual, expected, strict=True):
        assert sorted(mine) == sorted(theirs), theirs[-1]


def check_mirror(command, seed, folder, lossy=False):
    recording = folder / "médley.twr"
    server = [BUILD / "bin/medley-server", "--seed", str(seed), "--record", recording, "--fast"]
    server += [
        "--lockstep",
        "--wait-for",
        "1",
        "--ticks",
        str(TICKS),
        "--set",
        "heirs=true",
        "offers=true",
        "entities=40",
    ]
    with served(*server) as (address, process):
        live, sent = ticks_in(run(*command, "live", address))
        assert process.wait(60) == 0

    def oracle(player):
        return ticks_in(run(BUILD / "bin/medley-oracle", recording, player, *["lossy"] * lossy))[0]

    assert_equal(live, oracle("ann"))
    whole = oracle("")
    assert_equal(ticks_in(run(*command, "file", recording))[0], whole)

    lines = [json.loads(line) for tick in live for line in tick]
    rejected = {items[1] for items in lines if items[0] == "rejected"}
    echoes = [items[1] for items in lines if items[0] == "event"]
    assert rejected and len(echoes) >= TICKS // 2
    assert (
        echoes == [value for number, value in sent.items() if number not in rejected][: len(echoes)]
    )

    seen = "".join(line for tick in whole for line in tick)
    for rare in (
        str(2**64 - 1),
        str(-(2**63)),
        '"nan"',
        "c3a9f09f9880",
        '"map": [[',
        '"target"',
        '"tagged"',
    ):
        assert rare in seen
