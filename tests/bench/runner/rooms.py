"""Many arena rooms in one process, on loopback."""

import json
import time
from http.client import HTTPConnection
from pathlib import Path

from loopback import HOLDS_RATE
from programs import BenchError, served, started
from rows import Row

ROOMS = 200
BOTS_PER_ROOM = 4
TICK_RATE = 30
SETTLING_SECONDS = 10
WINDOW_SECONDS = 30


def _ticks_by_room(http_port: int) -> dict[str, int]:
    """Only of the rooms that have all their bots."""
    link = HTTPConnection("127.0.0.1", http_port, timeout=60)
    link.request("GET", "/rooms")
    rooms = json.load(link.getresponse())["rooms"]
    return {room["name"]: room["ticks"] for room in rooms if room["clients"] == BOTS_PER_ROOM}


def room_rows(programs: Path) -> list[Row]:
    hosting = ["run", "arena", "--rooms", ROOMS, "--tick-rate", TICK_RATE]
    playing = ["--count", ROOMS * BOTS_PER_ROOM, "--rooms", ROOMS, "--json"]
    playing += ["--ramp-up", SETTLING_SECONDS / 2, "--duration", SETTLING_SECONDS + WINDOW_SECONDS]
    with (
        served(programs, *hosting, http=True) as (server, port),
        started(programs / "tickwire-client", "bots", f"127.0.0.1:{port}", *playing) as bots,
    ):
        http_port = server.next_port()
        time.sleep(SETTLING_SECONDS)
        before, start, cpu_before = _ticks_by_room(http_port), time.monotonic(), server.cpu_ms()
        time.sleep(WINDOW_SECONDS)
        after, seconds = _ticks_by_room(http_port), time.monotonic() - start
        cores = (server.cpu_ms() - cpu_before) / seconds / 1000
        peak_mb = server.memory_mb("VmHWM")
        report = bots.results()[-1]
    if len(before) != ROOMS or len(after) != ROOMS:
        raise BenchError(f"not all {ROOMS} rooms had their bots during the window")
    slowest = min(after[name] - before[name] for name in before) / seconds
    load = f"{ROOMS} arena rooms of {BOTS_PER_ROOM} bots"
    rate = min(slowest, report["ticks_per_second"]), "Hz"
    least_rate = TICK_RATE * HOLDS_RATE
    return [
        Row(
            "rooms_rate", f"{load}: all hold {TICK_RATE} Hz", *rate, target=least_rate, bound="min"
        ),
        Row("rooms_gap", f"{load}: p99 tick gap", report["tick_gap_ms"]["p99"], "ms"),
        Row("rooms_cpu", f"{load}: CPU", cores, "cores"),
        Row("rooms_memory", f"{load}: peak RSS", peak_mb, "MB"),
    ]
