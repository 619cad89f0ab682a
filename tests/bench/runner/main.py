"""Runs the benchmarks for scripts/bench, whose help describes the arguments."""

import argparse
import resource
import signal
import sys
import time
from pathlib import Path

from jobs import Job, select
from page import write_page
from programs import ROOT, BenchError
from report import Report, describe_machine, load_reports


def parse_arguments() -> tuple[argparse.Namespace, list[Job]]:
    parser = argparse.ArgumentParser("scripts/bench", add_help=False, allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--write-docs", action="store_true")
    parser.add_argument("--bin", type=Path, metavar="FOLDER")
    parser.add_argument("--load", type=Path, nargs="+", metavar="FILE")
    # Prints the peers and CMake targets that the run needs, for scripts/bench to provide.
    parser.add_argument("--needs", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    if arguments.names and (arguments.load or arguments.write_docs):
        parser.error("--load and --write-docs take no benchmark names")
    try:
        return arguments, [] if arguments.load else select(arguments.names)
    except ValueError as error:
        parser.error(str(error))


def needs(jobs: list[Job], builds: bool) -> set[str]:
    peers = {peer for job in jobs for peer in job.peers}
    # EnTT is compiled into its benchmark.
    return peers.union(*(job.programs for job in jobs)) if builds else peers - {"entt"}


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


def run(jobs: list[Job], programs: Path) -> Report:
    """Runs each job. One that fails is reported, and the others still run."""
    # bench_send has a thousand sockets in each of its processes.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    report = Report(describe_machine())
    start = time.monotonic()
    for number, job in enumerate(jobs, 1):
        show_progress(f"[{number}/{len(jobs)}] {job.name}, after {time.monotonic() - start:.0f} s")
        try:
            report.add(job.section, job.measure(programs))
        except (BenchError, OSError) as error:
            report.failures[job.name] = str(error)
            show_progress("")
            print(f"error: {job.name}: {error}", file=sys.stderr)
    show_progress("")
    return report


def main() -> int:
    arguments, jobs = parse_arguments()
    if arguments.needs:
        print(*sorted(needs(jobs, builds=arguments.bin is None)))
        return 0
    # So that SIGTERM too ends the servers that were started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if arguments.load:
            report = load_reports(arguments.load)
        else:
            report = run(jobs, (arguments.bin or ROOT / "build/release/bin").resolve())
        print(report.to_json() if arguments.json else report.text(), flush=True)
        if arguments.write_docs:
            write_page(report)
    except (BenchError, OSError, KeyboardInterrupt) as error:
        show_progress("")
        print(f"error: {str(error) or 'interrupted'}", file=sys.stderr)
        return 1
    return 1 if report.failures else 0


if __name__ == "__main__":
    sys.exit(main())
