"""One room on one thread and on two, and the spatial index."""

import math
import resource
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from library import VERSION_1_0
from programs import PATIENCE_SECONDS, ROOT, results_of, started
from rows import Row

# scripts/bench builds it.
SERVER_1_0 = ROOT / "build/versions/1.0/build/release/bin/tickwire-server"
RUNS = 3


@dataclass(frozen=True)
class Load:
    """A tick's time is the difference between a run of `long` ticks and one of `short`."""

    simulation: str
    setting: str
    short: int
    long: int


class Time(NamedTuple):
    """In ms. `cpu` is that of all threads."""

    wall: float
    cpu: float


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _time_of(*command: object) -> Time:
    start, cpu_before = time.monotonic(), _children_cpu()
    with started(*command) as program:
        if program.process.wait(PATIENCE_SECONDS) != 0:
            raise program.failure(f"exited with {program.process.returncode}")
    return Time(1000 * (time.monotonic() - start), 1000 * (_children_cpu() - cpu_before))


def _tick_times(load: Load, servers: list[list[object]], folder: Path) -> list[Time]:
    """Each server is a program and its flags, and leaves a recording under its number."""
    best = [[Time(math.inf, math.inf)] * 2 for _ in servers]
    for _ in range(RUNS):
        for number, (program, *flags) in enumerate(servers):
            words = ["run", load.simulation, "--set", load.setting, "--fast", "--overwrite", *flags]
            words += ["--listen", "off", "--http", "off", "--record", folder / str(number)]
            for i, ticks in enumerate((load.short, load.long)):
                best[number][i] = min(best[number][i], _time_of(program, *words, "--ticks", ticks))
    ticks = load.long - load.short
    return [Time((b.wall - a.wall) / ticks, (b.cpu - a.cpu) / ticks) for a, b in best]


def _on_one_and_two(programs: Path, load: Load, *peers: Path) -> list[Time]:
    """The tick times on one thread, on two, and of each peer. The histories must be the same."""
    server = programs / "tickwire-server"
    servers: list[list[object]] = [[server, "--threads", 1], [server, "--threads", 2]]
    servers += [[peer] for peer in peers]
    with tempfile.TemporaryDirectory() as folder:
        times = _tick_times(load, servers, Path(folder))
        _time_of(server, "verify", Path(folder) / "0", "--threads", 2)
    return times


def _serial_row(name: str, load: str, two: Time) -> Row:
    """The share of the work that is done while the other of two cores is idle."""
    return Row(f"{name}_serial", f"{load}: serial share", 200 * two.wall / two.cpu - 100, "%")


def flock_rows(programs: Path) -> list[Row]:
    one, two = _on_one_and_two(programs, Load("flock", "birds=100000", 10, 70))
    load = "Flock of 100k, recorded"
    peer = "ms a tick", one.wall, "one thread"
    return [
        Row("flock_threads", f"{load}: two threads", two.wall, *peer, 1 / 1.7),
        _serial_row("flock", load, two),
    ]


def million_rows(programs: Path) -> list[Row]:
    peers = [SERVER_1_0] if SERVER_1_0.exists() else []
    one, two, *old = _on_one_and_two(programs, Load("swarm", "entities=1000000", 20, 212), *peers)
    load = "1M, all, recorded"
    peer = "ms a tick", old[0].wall if old else None, VERSION_1_0
    return [
        Row("million_two", f"{load}: two threads", two.wall, *peer, 0.6),
        Row("million_one", f"{load}: one thread", one.wall, *peer, 1),
        _serial_row("million", load, two),
    ]


def nearby_rows(programs: Path) -> list[Row]:
    [times] = results_of(programs / "bench_nearby")
    own = "Nearby, 100k: keep up, and find 8 for each", times["tickwire"], "ms a tick"
    return [
        Row("nearby_rtree", *own, times["rtree"], "Boost's R-tree", 1),
        Row("nearby_nanoflann", *own, times["nanoflann"], "nanoflann", 1),
    ]
