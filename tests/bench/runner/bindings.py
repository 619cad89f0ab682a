"""C, C# and Python beside the C++ client, and a game that Python steps in its own process."""

import math
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from programs import ROOT, BenchError, results_of, served, started
from rows import Row

ENTITIES = 10_000
# A follower copies the positions after each tick until the room ends. It prints its process's CPU
# time and the number of copies from FIRST_TICK on, and the sum of the last x's.
FIRST_TICK, LAST_TICK = 300, 1200
RUNS = 3
MOST_CPU = 1.3
PIPES_SLOWER_BY = 20
LONGEST_RESET_MS = 2


@contextmanager
def _python(programs: Path) -> Iterator[list[object]]:
    """The command of a Python that has the package, with the build's own library."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "client/python/src/tickwire", Path(folder, "tickwire"))
        shutil.copy(programs.parent / "lib/libtickwire.so", Path(folder, "tickwire"))
        yield ["env", f"PYTHONPATH={folder}", "/usr/bin/python3"]


def _follow(programs: Path, followers: dict[str, list[object]]) -> dict[str, float]:
    """They follow one room at once, so that they share the machine's good and bad moments."""
    flags = ["--set", f"entities={ENTITIES}", "--ticks", LAST_TICK, "--wait-for", len(followers)]
    with served(programs, "run", "swarm", *flags) as (_, port), ExitStack() as stack:
        running = {
            name: stack.enter_context(started(*command, f"127.0.0.1:{port}", FIRST_TICK))
            for name, command in followers.items()
        }
        results = {name: program.results()[0] for name, program in running.items()}
    ticks = LAST_TICK - FIRST_TICK
    for name, result in results.items():
        if not math.isclose(result["sum"], results["C++"]["sum"], rel_tol=1e-9):
            raise BenchError(f"{name} ended with other positions than C++")
        if result["copies"] < 0.9 * ticks:
            raise BenchError(
                f"{name} fell behind, and copied only {result['copies']} of {ticks} ticks"
            )
    return {name: result["seconds"] / ticks * 1e6 for name, result in results.items()}


def follow_rows(programs: Path) -> list[Row]:
    with _python(programs) as python:
        library_path = f"LD_LIBRARY_PATH={programs.parent / 'lib'}"
        followers: dict[str, list[object]] = {
            "C++": [programs / "bench_follow"],
            "C": [programs / "bench_follow_c"],
            "C#": ["env", library_path, "dotnet", ROOT / "build/peers/follow/Follow.dll"],
            "Python": [*python, ROOT / "tests/bench/python/follow.py"],
        }
        runs = [_follow(programs, followers) for _ in range(RUNS)]
    costs = {name: statistics.median(run[name] for run in runs) for name in followers}
    return [
        Row(
            f"follow_{row}",
            f"Follow 10k and copy their positions, from {name}",
            costs[name],
            "µs of CPU/tick",
            costs["C++"],
            "C++",
            MOST_CPU,
        )
        for row, name in {"c": "C", "csharp": "C#", "python": "Python"}.items()
    ]


def _steps(programs: Path, game: str, server: list[object]) -> dict[str, float]:
    """The median of each of the times that the script prints, and of a step through pipes."""
    flags = ["--lockstep", "--fast", "--wait-for", 4, "--listen", "127.0.0.1:0", "--http", "off"]
    runs = []
    with _python(programs) as python:
        script = [*python, ROOT / "tests/bench/python/agents.py", game]
        for _ in range(RUNS):
            with started(*server, *flags) as room:
                address = f"127.0.0.1:{room.next_port()}"
                piped = results_of(*script, programs / "tickwire-client", address)[0]
            own = results_of(*script, programs.parent / f"lib/{game}_game.so")[0]
            runs.append(own | {"pipes_us": piped["step_us"]})
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


def step_rows(programs: Path) -> list[Row]:
    servers: dict[str, list[object]] = {
        "pond": [programs / "pond-server"],
        "arena": [programs / "tickwire-server", "run", "arena", "--set", "opponents=0"],
    }
    rows = []
    for game, server in servers.items():
        times = _steps(programs, game, server)
        pipes, reset_ms = times["pipes_us"], times["reset_us"] / 1000
        target = 1 / PIPES_SLOWER_BY if game == "pond" else None
        rows += [
            Row(
                f"step_{game}",
                f"Python steps four agents in {game}",
                times["step_us"],
                "µs",
                pipes,
                "pipes",
                target,
            ),
            Row(
                f"step_{game}_dicts",
                f"{game}: with a call and a dict for each agent",
                times["each_us"],
                "µs",
                pipes,
                "pipes",
            ),
            Row(
                f"reset_{game}",
                f"{game}: a reset, four joins and their views",
                reset_ms,
                "ms",
                target=LONGEST_RESET_MS,
                bound="max",
            ),
        ]
    return rows
