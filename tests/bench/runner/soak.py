"""Runs good and bad clients against one server on loopback, and judges how the good ones fared."""

import argparse
import asyncio
import json
import logging
import resource
import secrets
import ssl
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

from misbehaving import HABITS, Target, misbehave
from misbehaving_udp import PACKETS, send_packets, vanish
from programs import ROOT, BenchError, Json, Program, served, started

PROGRAMS = ROOT / "build/release/bin"
# With more of either, 400 mirrors need more than one of two slow cores.
TICK_RATE = 30
ENTITIES = 1000
RAMP_UP_SECONDS = 5
# Two grace periods, so that dropped players have begun to expire.
WARM_UP_SECONDS = 60
# ngtcp2 remembers the last gaps among a connection's packets, and this loss makes them slowly.
QUIC_WARM_UP_SECONDS = 360
FLAT_MEMORY = 1.05
QUIC_LOSS = 0.02
PROVOKED = [
    "protocol",
    "hello_bytes",
    "message_bytes",
    "token_invalid",
    "byte_rate",
    "command_rate",
    "handshake_time",
    "idle_time",
]


def _warm_up_seconds(quic: bool) -> int:
    return QUIC_WARM_UP_SECONDS if quic else WARM_UP_SECONDS


def _output(*command: object) -> bytes:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True).stdout.strip()


def _make_certificate(folder: Path) -> tuple[Path, Path]:
    certificate, key = folder / "server.pem", folder / "server.key"
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=soak"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    _output(*words.split(), *names, "-out", certificate, "-keyout", key)
    return certificate, key


def _metrics(port: int, tls: ssl.SSLContext | None) -> dict[str, float]:
    host = f"127.0.0.1:{port}"
    link = (
        HTTPSConnection(host, context=tls, timeout=60) if tls else HTTPConnection(host, timeout=60)
    )
    link.request("GET", "/metrics")
    lines = link.getresponse().read().decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


async def _trouble(
    server: Program, target: Target, clients: int, seconds: int, quic_bots: list[str | Path]
) -> tuple[list[float], Counter[str]]:
    """Returns the server's memory at each second, and the connections of each habit."""
    visits: Counter[str] = Counter()
    memory = []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(misbehave(target, number, visits)) for number in range(clients)]
        if quic_bots:
            tasks += [group.create_task(send_packets(target.port, p, visits)) for p in PACKETS]
            tasks.append(group.create_task(vanish(quic_bots, visits)))
        for _ in range(seconds):
            await asyncio.sleep(1)
            memory.append(server.memory_mb("VmRSS"))
        for task in tasks:
            task.cancel()
    return memory, visits


def soak(folder: Path, clients: int, seconds: int, encrypted: bool, quic: bool) -> Json:
    key = folder / "auth.key"
    key.write_text(secrets.token_hex(32))
    hosting = ["run", "swarm", "--tick-rate", TICK_RATE, "--auth-key", key]
    hosting += ["--set", f"entities={ENTITIES}", "view=512"]
    bad = clients // 5
    playing = ["--count", clients - bad, "--json"]
    entering: list[str | Path] = ["--auth-key", key]
    playing += ["--ramp-up", RAMP_UP_SECONDS, "--duration", seconds - RAMP_UP_SECONDS]
    tls = None
    if encrypted:
        certificate, private_key = _make_certificate(folder)
        hosting += ["--tls-cert", certificate, "--tls-key", private_key]
        entering += ["--ca", certificate]
        tls = ssl.create_default_context(cafile=certificate)
    scheme = "tls" if tls else "tcp"
    if quic:
        scheme = "quic" if tls else "udp"
        hosting.append("--quic")
        playing += ["--loss", QUIC_LOSS]
    signing = [PROGRAMS / "tickwire-server", "token", "--auth-key", key, "--name", "rogue"]
    signing += ["--lifetime", 2 * seconds]
    tokens = [_output(*signing, "--role", role) for role in ("player", "spectator")]

    with served(PROGRAMS, *hosting, http=True) as (server, port):
        http_port = server.next_port()
        if quic:
            server.next_port()
        address = f"{scheme}://127.0.0.1:{port}"
        command: list[str | Path] = [PROGRAMS / "tickwire-client", "bots", address, *entering]
        with started(*command, *playing) as bots:
            target = Target(port, tls, tokens[0], tokens[1])
            memory, visits = asyncio.run(
                _trouble(server, target, bad, seconds, command if quic else [])
            )
            good = bots.results()[-1]
        metrics = _metrics(http_port, tls)
        cores = server.cpu_ms() / seconds / 1000
        server.process.terminate()
        if server.process.wait(60) != 0:
            raise server.failure("did not stop cleanly")

    settled = memory[_warm_up_seconds(quic) :]
    third = len(settled) // 3
    minutes = [memory[start : start + 60] for start in range(0, len(memory), 60)]
    refusals = {name: metrics[f'tickwire_refusals_total{{reason="{name}"}}'] for name in PROVOKED}
    return {
        "good_clients": good,
        "bad_connections": visits,
        "refusals": refusals,
        "resyncs": metrics["tickwire_resyncs_total"],
        "dropped_packets": metrics["tickwire_dropped_packets_total"],
        "server_cores": round(cores, 2),
        "memory_mb": {
            "early": round(statistics.mean(settled[:third]), 1),
            "middle": round(statistics.mean(settled[third:-third]), 1),
            "late": round(statistics.mean(settled[-third:]), 1),
            "peak": round(max(memory), 1),
            "by_minute": [round(statistics.mean(minute), 1) for minute in minutes],
        },
    }


def failures(report: Json, quic: bool) -> list[str]:
    """The bots have already failed the run if one of them had a desync or a disconnect."""
    found = [f"nobody was refused for {name}" for name, n in report["refusals"].items() if n == 0]
    if len(report["bad_connections"]) != len(HABITS) + (len(PACKETS) + 1 if quic else 0):
        found.append("not every habit had a connection")
    if quic and report["good_clients"]["on_quic"] < 0.97 * report["good_clients"]["connected"]:
        found.append("more than 3% of the good clients fell back to TCP")
    if quic and report["dropped_packets"] == 0:
        found.append("no garbage was counted")
    if report["good_clients"]["tick_gap_ms"]["p99"] >= 2 * 1000 / TICK_RATE:
        found.append("the good clients' p99 tick gap is two ticks or more")
    if report["memory_mb"]["late"] > FLAT_MEMORY * report["memory_mb"]["early"]:
        found.append("the server's memory grew after the warm-up")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak")
    parser.add_argument("--clients", type=int)
    parser.add_argument("--seconds", type=int)
    parser.add_argument("--tls", action="store_true")
    parser.add_argument("--quic", action="store_true")
    flags = parser.parse_args()
    if flags.clients is None:
        # A QUIC client takes about three times the CPU, at both ends.
        flags.clients = 200 if flags.quic else 500
    if flags.seconds is None:
        flags.seconds = _warm_up_seconds(flags.quic) + 540
    fewest, shortest = 5 * len(HABITS), _warm_up_seconds(flags.quic) + 30
    if not (fewest <= flags.clients <= 5000 and shortest <= flags.seconds <= 86_400):
        parser.error(f"it takes {fewest} to 5,000 clients, for {shortest} to 86,400 seconds")
    # asyncio warns of each write to a connection that the server has dropped.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    try:
        with tempfile.TemporaryDirectory() as folder:
            report = soak(Path(folder), flags.clients, flags.seconds, flags.tls, flags.quic)
    except BenchError as error:
        print(f"scripts/soak: {error}", file=sys.stderr)
        return 1
    print(json.dumps(report, indent=2))
    found = failures(report, flags.quic)
    for failure in found:
        print(f"scripts/soak: {failure}", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
