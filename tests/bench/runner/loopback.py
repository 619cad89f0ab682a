"""The whole server on loopback: real processes, watched through /proc."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from probe import PLAYER_HELLO, SPECTATOR_HELLO, tick_numbers
from programs import BenchError, Program, results_of, served, started
from rows import Row

RAMP_UP_SECONDS = 2
WARM_UP_SECONDS = 3
WINDOW_SECONDS = 8
# A window is timed by arrivals, so a server that never falls behind still reads a little off.
HOLDS_RATE = 0.99
TENFOLD_LIMIT = 13


@dataclass(frozen=True)
class Cost:
    """What a server did and used over a steady window."""

    ticks_per_second: float
    cpu_ms_per_tick: float
    peak_mb: float
    room_thread_ms_per_tick: float


def _swarm(
    programs: Path, tick_rate: int, *settings: str
) -> AbstractContextManager[tuple[Program, int]]:
    return served(programs, "run", "swarm", "--tick-rate", tick_rate, "--set", *settings)


def _follow(ticks: Iterator[int], seconds: float) -> list[int]:
    end = time.monotonic() + seconds
    seen = [next(ticks)]
    while time.monotonic() < end:
        seen.append(next(ticks))
    return seen


def steady_cost(server: Program, ticks: Iterator[int]) -> Cost:
    first = _follow(ticks, WARM_UP_SECONDS)[-1]
    # A server's one room runs on its first thread.
    room = server.process.pid
    start, cpu_before, room_before = time.monotonic(), server.cpu_ms(), server.cpu_ms(room)
    seen = _follow(ticks, WINDOW_SECONDS)
    elapsed, cpu = time.monotonic() - start, server.cpu_ms() - cpu_before
    room_cpu = server.cpu_ms(room) - room_before
    # Ticks that the client was skipped past were run, but do not count as delivered.
    ran = seen[-1] - first
    return Cost(len(seen) / elapsed, cpu / ran, server.memory_mb("VmHWM"), room_cpu / ran)


def watched_cost(programs: Path, entities: int, motion: str, tick_rate: int) -> Cost:
    """The cost of a swarm that has one spectator."""
    with _swarm(programs, tick_rate, f"entities={entities}", f"motion={motion}") as (server, port):
        ticks = tick_numbers(port, SPECTATOR_HELLO)
        # A tick that follows the one before is a delta, so the snapshot has arrived.
        last = next(ticks)
        for tick, _ in zip(ticks, range(100), strict=False):
            if tick == last + 1:
                return steady_cost(server, ticks)
            last = tick
        raise server.failure("sent its spectator only snapshots")


def played_cost(
    programs: Path, clients: int, scheme: str = "tcp", *link: object
) -> tuple[Cost, float]:
    """The cost of 10,000 entities and `clients` bots, and the bytes per client-tick."""
    quic = scheme == "udp"
    settings = ["entities=10000", "view=512", *(["--quic"] if quic else [])]
    flags = ["--count", clients, "--mirrors", clients // 20, "--ramp-up", RAMP_UP_SECONDS]
    flags += ["--duration", WARM_UP_SECONDS + WINDOW_SECONDS + 1, "--json", *link]
    with (
        _swarm(programs, 60, *settings) as (server, port),
        started(
            programs / "tickwire-client", "bots", f"{scheme}://127.0.0.1:{port}", *flags
        ) as bots,
    ):
        pid = server.process.pid
        ticks = tick_numbers(port, PLAYER_HELLO)
        _follow(ticks, RAMP_UP_SECONDS)
        cost = steady_cost(server, ticks)
        descriptors = len(os.listdir(f"/proc/{pid}/fd"))
        report = bots.results()[-1]
    # With loss, one handshake in a hundred or so falls back to TCP.
    held = report["on_quic"] / 0.97 if quic else descriptors
    if report["connected"] != clients or held < clients:
        raise BenchError(f"not all {clients} bots were connected during the window")
    # The bots' own figure includes their joining, but would show if they alone fell behind.
    rate = min(cost.ticks_per_second, report["ticks_per_second"])
    return replace(cost, ticks_per_second=rate), report["bytes_per_client_tick"]


def _rate_row(name: str, load: str, cost: Cost, tick_rate: int) -> Row:
    label = f"{load}: holds {tick_rate} Hz"
    return Row(name, label, cost.ticks_per_second, "Hz", target=tick_rate * HOLDS_RATE, bound="min")


def _growth_rows(name: str, load: str, large: Cost, base: str, small: Cost) -> list[Row]:
    cpu = large.cpu_ms_per_tick, "ms a tick", small.cpu_ms_per_tick
    memory = large.peak_mb, "MB", small.peak_mb
    return [
        Row(f"{name}_growth_cpu", f"{load}: CPU", *cpu, base, TENFOLD_LIMIT),
        Row(f"{name}_growth_memory", f"{load}: peak RSS", *memory, base, TENFOLD_LIMIT),
    ]


def client_rows(programs: Path) -> list[Row]:
    cost, size = played_cost(programs, 1000)
    bare = results_of(programs / "bench_send", 1000, round(size), 60, WINDOW_SECONDS)[0]
    few, _ = played_cost(programs, 100)
    load = "1,000 clients"
    cpu = cost.cpu_ms_per_tick, "ms a tick", bare["cpu_ms_per_tick"]
    room_time = cost.room_thread_ms_per_tick, "ms a tick"
    return [
        _rate_row("clients_rate", load, cost, 60),
        Row("clients_cpu", f"{load}: CPU", *cpu, "bare send() loop", 1.25),
        Row("clients_room_thread", f"{load}: the room's thread", *room_time, target=3, bound="max"),
        Row("clients_memory", f"{load}: peak RSS", cost.peak_mb, "MB", target=150, bound="max"),
        Row("clients_bytes", f"{load}: traffic", size, "bytes per client-tick"),
        *_growth_rows("clients", "100 to 1,000 clients", cost, "100 clients", few),
    ]


def million_rows(programs: Path) -> list[Row]:
    busy = watched_cost(programs, 1_000_000, "all", 20)
    idle = watched_cost(programs, 1_000_000, "still", 20)
    load = "1M entities"
    memory = busy.peak_mb, "bytes per entity"
    idle_cpu = idle.cpu_ms_per_tick, "ms a tick", busy.cpu_ms_per_tick
    return [
        _rate_row("million_rate", load, busy, 20),
        Row("million_cpu", f"{load}: CPU", busy.cpu_ms_per_tick, "ms a tick"),
        Row("million_memory", f"{load}: peak RSS", *memory, target=250, bound="max"),
        Row("million_idle", f"{load}, nothing changing: CPU", *idle_cpu, "all moving", 0.01),
    ]


def growth_rows(programs: Path) -> list[Row]:
    small = watched_cost(programs, 10_000, "all", 60)
    large = watched_cost(programs, 100_000, "all", 60)
    return _growth_rows("entities", "10k to 100k entities", large, "10k entities", small)
