"""Games behind a proxy that buffers without limit, on loopback."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from programs import BenchError, Json, started
from rows import Row

MAX_LAG = 0.5
NO_LIMIT = "no limit on lag"
SWARM_LINK = 150_000
CHARTED_ROW = "links_war_two_thirds_median"


def _side_by_side(programs: Path, game: str, *trials: tuple[float, float]) -> list[Json]:
    """Each trial is a limit on lag and a link. They mostly wait, so they run at the same time."""
    with ExitStack() as stack:
        running = [stack.enter_context(started(programs / "bench_links", game, *t)) for t in trials]
        results = [program.results()[0] for program in running]
    for (max_lag, _), result in zip(trials, results, strict=True):
        if max_lag and (result["skips"] or result["lost_events"]):
            raise BenchError(f"a thinned client of the {game} was skipped, or lost events")
    return results


def _seconds(name: str, label: str, value: float, target: float) -> Row:
    return Row(f"links_{name}", label, value, "s", target=target, bound="max")


def _war_rows(name: str, label: str, thinned: Json, unlimited: Json) -> list[Row]:
    median = _seconds(f"{name}_median", f"{label}: behind, median", thinned["median"], 0.5)
    p99 = _seconds(f"{name}_p99", f"{label}: behind, p99", thinned["p99"], 1)
    rate = thinned["ticks_per_second"]
    return [
        replace(
            median,
            peer=unlimited["median"],
            peer_name=NO_LIMIT,
            courses=[thinned["course"], unlimited["course"]],
        ),
        replace(p99, peer=unlimited["p99"], peer_name=NO_LIMIT),
        Row(f"links_{name}_rate", f"{label}: ticks", rate, "Hz", target=4, bound="min"),
        _seconds(f"{name}_recovery", f"{label}: every tick again after", thinned["recovery"], 5),
    ]


def war_rows(programs: Path) -> list[Row]:
    trials = [(max_lag, share) for share in (2 / 3, 1 / 2) for max_lag in (MAX_LAG, 0)]
    results = _side_by_side(programs, "war", *trials)
    return [
        *_war_rows("war_two_thirds", "War on 2/3 of its stream", *results[:2]),
        *_war_rows("war_half", "War on 1/2 of its stream", *results[2:]),
    ]


def swarm_rows(programs: Path) -> list[Row]:
    thinned, unlimited = _side_by_side(programs, "swarm", (MAX_LAG, SWARM_LINK), (0, SWARM_LINK))
    label = f"10k, all, on {SWARM_LINK // 1000} kB/s"
    worst = _seconds("swarm_worst", f"{label}: behind, at most", thinned["worst"], 1)
    return [
        replace(worst, peer=unlimited["worst"], peer_name=NO_LIMIT),
        Row("links_swarm_rate", f"{label}: ticks", thinned["ticks_per_second"], "Hz"),
        _seconds("swarm_recovery", f"{label}: every tick again after", thinned["recovery"], 5),
    ]
