"""A published room, a real nats-server and a relay on loopback."""

import json
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from loopback import HOLDS_RATE, Cost, steady_cost, watched_cost
from probe import SPECTATOR_HELLO, tick_numbers
from programs import BenchError, served, started
from rows import Row

ENTITIES = 1000
TICK_RATE = 60
SPECTATORS = 1000
# The origin does the same work either way, but shares its cores and caches with a busier relay.
SAME_COST = 1.25


@contextmanager
def _nats() -> Iterator[str]:
    program = shutil.which("nats-server") or "/usr/sbin/nats-server"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-a", "127.0.0.1", "-p", "-1", "-js", "-sd", folder, "--ports_file_dir", folder]
        with started(program, *flags) as nats:
            ports = Path(folder, f"nats-server_{nats.process.pid}.ports")
            for _ in range(1000):
                with suppress(FileNotFoundError, json.JSONDecodeError):
                    url = json.loads(ports.read_text())["nats"][0]
                    break
                time.sleep(0.01)
            else:
                raise nats.failure("did not start")
            yield url


@contextmanager
def _crowd(port: int, count: int) -> Iterator[list[int]]:
    """Spectators that only read, ten times a second. Yields the bytes that each has read."""
    received = [0] * count
    done = threading.Event()
    with ExitStack() as stack:
        links = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in received
        ]

        def read() -> None:
            buffer = bytearray(1 << 20)
            while not done.wait(0.1):
                for number, link in enumerate(links):
                    with suppress(OSError):
                        received[number] += link.recv_into(buffer, 0, socket.MSG_DONTWAIT)

        for link in links:
            link.sendall(SPECTATOR_HELLO)
        reader = threading.Thread(target=read)
        reader.start()
        try:
            yield received
        finally:
            done.set()
            reader.join()


def _relayed_costs(programs: Path, spectators: int) -> tuple[Cost, Cost]:
    """The costs of the origin and of its relay, as one of the spectators sees them."""
    swarm = ["run", "swarm", "--tick-rate", TICK_RATE]
    swarm += ["--set", f"entities={ENTITIES}", "motion=all"]
    with (
        _nats() as url,
        served(programs, *swarm, "--publish", url) as (origin, _),
        served(programs, "relay", url) as (relay, port),
        _crowd(port, spectators - 1) as received,
    ):
        ticks = tick_numbers(port, SPECTATOR_HELLO)
        origin_cost = steady_cost(origin, ticks)
        before = received.copy()
        relay_cost = steady_cost(relay, ticks)
        gains = [now - then for now, then in zip(received, before, strict=True)]
    if gains and min(gains) <= 0.9 * max(gains):
        raise BenchError(f"not all {spectators} spectators kept up with the relay")
    return origin_cost, relay_cost


def relay_rows(programs: Path, spectators: int = SPECTATORS) -> list[Row]:
    direct = watched_cost(programs, ENTITIES, "all", TICK_RATE)
    alone, _ = _relayed_costs(programs, 1)
    origin, relay = _relayed_costs(programs, spectators)
    load = f"{spectators:,} relay spectators"
    crowded = origin.cpu_ms_per_tick, "ms a tick", alone.cpu_ms_per_tick, "1 relay spectator"
    published = alone.cpu_ms_per_tick, "ms a tick", direct.cpu_ms_per_tick, "1 direct spectator"
    rate = min(origin.ticks_per_second, relay.ticks_per_second), "Hz"
    least_rate = TICK_RATE * HOLDS_RATE
    return [
        Row("relay_origin_cpu", f"{load}: the origin's CPU", *crowded, SAME_COST),
        Row("relay_publishing_cpu", "1 relay spectator: the origin's CPU", *published),
        Row("relay_rate", f"{load}: holds {TICK_RATE} Hz", *rate, target=least_rate, bound="min"),
        Row("relay_cpu", f"{load}: the relay's CPU", relay.cpu_ms_per_tick, "ms a tick"),
        Row("relay_memory", f"{load}: the relay's peak RSS", relay.peak_mb, "MB"),
    ]
