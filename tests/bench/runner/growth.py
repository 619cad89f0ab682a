"""Each dimension of a game, at a usual size and at ten times that."""

from pathlib import Path

from programs import results_of
from rows import Row, count_text

TENFOLD_LIMIT = 15
RUNS = 3
# Below this, a process's memory shows the allocator more than the load.
LEAST_MB = 1.0


def growth_rows(programs: Path) -> list[Row]:
    program = programs / "bench_growth"
    rows = []
    for load in results_of(program):
        name, sizes = load["name"], (load["size"], 10 * load["size"])
        runs = [[results_of(program, name, size)[0] for size in sizes] for _ in range(RUNS)]
        usual, larger = map(count_text, sizes)
        for key, figure, unit, least in (
            ("ms", "CPU", "ms", 0.0),
            ("mb", "memory", "MB", LEAST_MB),
        ):
            small, large = (max(min(run[i][key] for run in runs), least) for i in (0, 1))
            label = f"{load['label']}, {larger}: {figure}"
            rows.append(Row(f"{name}_{key}", label, large, unit, small, usual, TENFOLD_LIMIT))
    return rows
