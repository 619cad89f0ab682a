"""Each dimension of a game, at a usual size and at ten times that."""

from pathlib import Path
from statistics import fmean

from programs import results_of
from rows import Row, count_text

TENFOLD_LIMIT = 15
RUNS = 3
# Below this, a process's memory shows the allocator more than the load.
LEAST_MB = 1.0


def _at_both_sizes(program: Path, name: str, size: int) -> list[dict[str, float]]:
    """The usual size is repeated for as long as the larger took. On a shared machine, the best of a
    few short runs would find a quiet moment that no long one can."""
    [larger] = results_of(program, name, 10 * size)
    usual = results_of(program, name, size)
    while sum(run["ms"] for run in usual) < larger["ms"]:
        usual += results_of(program, name, size)
    return [{key: fmean(run[key] for run in usual) for key in larger}, larger]


def growth_rows(programs: Path) -> list[Row]:
    program = programs / "bench_growth"
    rows = []
    for load in results_of(program):
        name, sizes = load["name"], (load["size"], 10 * load["size"])
        runs = [_at_both_sizes(program, name, load["size"]) for _ in range(RUNS)]
        usual, larger = map(count_text, sizes)
        for key, figure, unit, least in (
            ("ms", "CPU", "ms", 0.0),
            ("mb", "memory", "MB", LEAST_MB),
        ):
            small, large = (max(min(run[i][key] for run in runs), least) for i in (0, 1))
            label = f"{load['label']}, {larger}: {figure}"
            rows.append(Row(f"{name}_{key}", label, large, unit, small, usual, TENFOLD_LIMIT))
    return rows
