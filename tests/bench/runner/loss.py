"""QUIC beside TCP: on a real lossy link, and in what a client costs the server."""

from contextlib import ExitStack
from pathlib import Path

from loopback import played_cost
from programs import started
from rows import Row

ROUND_TRIP_MS = 100
TICK_BYTES = 420
LARGE_TICK_BYTES = 6000
PERCENTS = (0, 1, 2, 5, 10)
TARGET_PERCENT = 5
SECONDS = 60
CLIENTS = 200
CHARTED_ROW = f"loss_delay_{TICK_BYTES}_{TARGET_PERCENT}"


def delay_rows(programs: Path) -> list[Row]:
    trials = [*((TICK_BYTES, percent) for percent in PERCENTS), (LARGE_TICK_BYTES, TARGET_PERCENT)]
    # They mostly wait, so they run at the same time.
    with ExitStack() as stack:
        running = [
            stack.enter_context(
                started(programs / "bench_loss", size, ROUND_TRIP_MS, percent / 100, SECONDS)
            )
            for size, percent in trials
        ]
        results = [program.results()[0] for program in running]
    courses = [[result[kind] for result in results[: len(PERCENTS)]] for kind in ("quic", "tcp")]
    rows = []
    for (size, percent), result in zip(trials, results, strict=True):
        name = f"loss_delay_{size}_{percent}"
        label = f"{size:,} bytes a tick, {percent}% loss: delay, p99"
        tcp = result["tcp"], f"TCP with {result['tcp_algorithm'].upper()}"
        target = 1 / 3 if percent == TARGET_PERCENT else None
        charted = courses if name == CHARTED_ROW else None
        rows.append(Row(name, label, result["quic"], "ms", *tcp, target, courses=charted))
    # The first tick comes two round trips after the client has turned to TCP.
    waited = results[0]["first_tick_with_udp_blocked"]
    label = "UDP is blocked: first tick over TCP after"
    return [*rows, Row("loss_fallback", label, waited, "ms", target=1000, bound="max")]


def cpu_rows(programs: Path) -> list[Row]:
    alone = played_cost(programs, 1)[0].cpu_ms_per_tick

    def per_client(scheme: str, *link: object) -> float:
        cost, _ = played_cost(programs, CLIENTS, scheme, *link)
        return 1000 * (cost.cpu_ms_per_tick - alone) / (CLIENTS - 1)

    slow = "--latency", ROUND_TRIP_MS
    tcp = "µs a tick", per_client("tcp", *slow), "TCP"
    lossy = per_client("udp", *slow, "--loss", TARGET_PERCENT / 100)
    return [
        Row("loss_cpu_clean", "The server's CPU for each client", per_client("udp", *slow), *tcp),
        Row("loss_cpu_lossy", f"The same, with {TARGET_PERCENT}% loss on QUIC", lossy, *tcp),
    ]
