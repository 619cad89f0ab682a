"""The benchmarks by name, and what each needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bindings
import cores
import growth
import library
import links
import loopback
import loss
import relays
import rooms
from rows import Row

SECTIONS = {
    "replication": "Replication",
    "server": "The whole server, on loopback",
    "cores": "Cores",
    "growth": "Growth: ten times the size",
    "links": "Thin links",
    "loss": "Lossy links: QUIC beside TCP",
    "recording": "Recordings",
    "bindings": "C, C# and Python",
    "ecs": "The ECS",
}


@dataclass(frozen=True)
class Job:
    """Rows that are measured together. `programs` are CMake targets."""

    name: str
    section: str
    measure: Callable[[Path], list[Row]]
    programs: tuple[str, ...]
    peers: tuple[str, ...] = ()


def _ecs(containing: str) -> Job:
    name = f"ecs:{containing}" if containing else "ecs"
    return Job(name, "ecs", partial(library.ecs_rows, containing), ("bench_ecs",), ("entt",))


def _replication(name: str, measure: Callable[[Path], list[Row]], *peers: str) -> Job:
    return Job(name, "replication", measure, ("bench_replication",), peers)


JOBS = (
    *(
        _replication(f"bytes_{motion}", partial(library.bytes_rows, motion), "colyseus")
        for motion in library.BYTES_TARGETS
    ),
    _replication("codec", library.codec_rows, "colyseus"),
    _replication("views", library.views_rows, "colyseus"),
    _replication("fog", library.fog_rows),
    _replication("wide", library.wide_rows),
    _replication("games", library.game_rows, "colyseus"),
    Job(
        "clients",
        "server",
        loopback.client_rows,
        ("tickwire-server", "tickwire-client", "bench_send"),
    ),
    Job("million", "server", loopback.million_rows, ("tickwire-server",)),
    Job("rooms", "server", rooms.room_rows, ("tickwire-server", "tickwire-client")),
    Job("relay", "server", relays.relay_rows, ("tickwire-server",)),
    Job("cores_flock", "cores", cores.flock_rows, ("tickwire-server",)),
    Job("cores_million", "cores", cores.million_rows, ("tickwire-server",), ("version_1_0",)),
    Job("cores_nearby", "cores", cores.nearby_rows, ("bench_nearby",)),
    Job("growth_entities", "growth", loopback.growth_rows, ("tickwire-server",)),
    Job("growth_games", "growth", growth.growth_rows, ("bench_growth",)),
    Job("links_war", "links", links.war_rows, ("bench_links",)),
    Job("links_swarm", "links", links.swarm_rows, ("bench_links",)),
    Job("links_strides", "links", library.strides_rows, ("bench_replication",)),
    Job("loss_delay", "loss", loss.delay_rows, ("bench_loss",)),
    Job("loss_cpu", "loss", loss.cpu_rows, ("tickwire-server", "tickwire-client")),
    Job("recording", "recording", library.recording_rows, ("bench_recording",)),
    Job(
        "bindings_follow",
        "bindings",
        bindings.follow_rows,
        ("tickwire-server", "bench_follow", "bench_follow_c"),
        ("csharp",),
    ),
    Job(
        "bindings_step",
        "bindings",
        bindings.step_rows,
        (
            "tickwire-server",
            "tickwire-client",
            "tickwire_c",
            "arena_game",
            "pond_game",
            "pond-server",
        ),
    ),
    _ecs(""),
)


def select(names: list[str]) -> list[Job]:
    """The jobs that `names` ask for, or all. Raises ValueError for a name that matches none."""
    chosen: dict[str, Job] = {}
    for name in names or [""]:
        if name.startswith("ecs:"):
            found = [_ecs(name.removeprefix("ecs:").lower())]
        else:
            found = [job for job in JOBS if job.name.startswith(name) or job.section == name]
        if not found:
            known = ", ".join(dict.fromkeys([*(job.name for job in JOBS), *SECTIONS]))
            raise ValueError(f'unknown benchmark "{name}" (known: {known})')
        chosen |= {job.name: job for job in found}
    return list(chosen.values())
