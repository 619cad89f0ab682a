"""Starts the measured programs, and makes sure that they end."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parents[3]
PATIENCE_SECONDS = 600

Json = dict[str, Any]


class BenchError(Exception):
    """A measurement that could not be made, or whose result was wrong."""


class Program:
    """A running child. Its log goes to a file, so a full pipe never stalls it."""

    def __init__(self, name: str, process: "subprocess.Popen[str]", log: IO[str]) -> None:
        self.name = name
        self.process = process
        self._log = log

    def failure(self, what: str) -> BenchError:
        """An error that ends with the last lines of the program's log."""
        self._log.seek(0)
        return BenchError("\n  ".join([f"{self.name} {what}", *self._log.read().splitlines()[-5:]]))

    def next_port(self) -> int:
        """The port in a server's next `listening on` line."""
        assert self.process.stdout
        address = re.fullmatch(r"listening on .*:(\d+)\n", self.process.stdout.readline())
        if not address:
            raise self.failure("did not start")
        return int(address[1])

    def memory_mb(self, kind: str) -> float:
        """`kind` is VmRSS for now, or VmHWM for the peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{kind}:")[1].split()[0]) * 1024 / 1e6

    def cpu_ms(self, thread_id: int | None = None) -> float:
        """Of one thread, or of all."""
        # stat counts hundredths of a second, which is more than an idle server uses in a window.
        threads = Path(f"/proc/{self.process.pid}/task").glob(f"{thread_id or '*'}/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6

    def results(self) -> list[Json]:
        """Waits for a clean exit, and returns the JSON lines that the program printed."""
        try:
            output, _ = self.process.communicate(timeout=PATIENCE_SECONDS)
            if self.process.returncode != 0:
                raise self.failure(f"exited with {self.process.returncode}")
            lines: list[Json] = [json.loads(line) for line in output.splitlines()]
        except subprocess.TimeoutExpired:
            raise self.failure(f"did not end in {PATIENCE_SECONDS} s") from None
        except json.JSONDecodeError as error:
            raise self.failure(f"printed a line that is not JSON: {error.doc!r}") from None
        if not lines:
            raise self.failure("printed nothing")
        return lines


@contextmanager
def started(*command: object) -> Iterator[Program]:
    """Runs a command until the block ends. TICKWIRE_* variables would change the workload."""
    words = [str(word) for word in command]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TICKWIRE_")}
    with (
        tempfile.TemporaryFile("a+", errors="replace") as log,
        subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment,
            text=True,
        ) as process,
    ):
        try:
            yield Program(Path(words[0]).name, process, log)
        finally:
            process.kill()


@contextmanager
def served(programs: Path, *words: object, http: bool = False) -> Iterator[tuple[Program, int]]:
    """Runs tickwire-server on a free loopback port, and yields it with that port."""
    flags = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0" if http else "off"]
    with started(programs / "tickwire-server", *words, *flags) as server:
        yield server, server.next_port()


def results_of(*command: object) -> list[Json]:
    """Runs a command to its end, and returns the JSON lines that it printed."""
    with started(*command) as program:
        return program.results()
