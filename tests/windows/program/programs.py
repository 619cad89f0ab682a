"""Runs Windows programs under Wine, and Linux servers for them on loopback."""

import os
import subprocess
import tempfile
import threading
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import IO

LINUX = Path(os.environ["LINUX_PROGRAMS"])
WINDOWS = Path(os.environ["WINDOWS_PROGRAMS"])
SOURCE = Path(__file__).resolve().parents[3]
RELEASED = SOURCE / "tests/data/v1"
AUTHORITY = "autorité 世界"
PATIENCE_SECONDS = 120

ON_WINDOWS = ("wine", str(WINDOWS / "tickwire-client.exe"))
ON_LINUX = (str(LINUX / "tickwire-client"),)


@dataclass
class Finished:
    status: int
    out: str
    err: str


class Process:
    """A running program. It is killed when its time is up, which ends every wait for it."""

    def __init__(self, words: tuple[str, ...], folder: Path, variables: dict[str, str]) -> None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TICKWIRE_")}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - `stop` closes it.
        self._child = subprocess.Popen(
            words,
            cwd=folder,
            env=inherited | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        assert self._child.stdin and self._child.stdout
        self.input: IO[bytes] = self._child.stdin
        self.output: IO[bytes] = self._child.stdout
        self._deadline = threading.Timer(PATIENCE_SECONDS, self._child.kill)
        self._deadline.start()

    def write(self, text: str) -> None:
        self.input.write(text.encode())
        self.input.flush()

    def read_line(self) -> str:
        line = self.output.readline().decode()
        assert line, f"the output ended: {self.wait()}"
        return line

    def signal(self, number: int) -> None:
        self._child.send_signal(number)

    def wait(self) -> Finished:
        """Its input stays open. Line ends are as it wrote them, and all must be UTF-8."""
        out = b"" if self.output.closed else self.output.read()
        status = self._child.wait()
        self._errors.seek(0)
        return Finished(status, out.decode(), self._errors.read().decode())

    def stop(self) -> None:
        self._deadline.cancel()
        self._child.kill()
        self._child.wait()
        for stream in (self.input, self.output, self._errors):
            stream.close()


@dataclass
class Server:
    process: Process
    port: str
    http_port: str

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"


class ProgramTest(unittest.TestCase):
    """Gives each test a folder, in which its programs run."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tickwire-")))

    def start(self, *words: str, **variables: str) -> Process:
        process = Process(words, self.folder, variables)
        self.addCleanup(process.stop)
        return process

    def output_of(self, *words: str, **variables: str) -> str:
        """Runs a program, which must succeed."""
        finished = self.start(*words, **variables).wait()
        self.assertEqual(finished.status, 0, finished.out[-4000:] + finished.err)
        return finished.out

    def assert_fails(self, words: tuple[str, ...], status: int, cause: str) -> None:
        finished = self.start(*words).wait()
        self.assertEqual(finished.status, status, finished.err)
        self.assertIn(cause, finished.err)
        self.assertRegex(finished.err, r"\A[^\r\n]*\n\Z")

    def serve(self, *words: str, port: str = "0") -> Server:
        ports = ("--listen", f"127.0.0.1:{port}", "--http", "127.0.0.1:0")
        process = self.start(str(LINUX / "tickwire-server"), "run", *words, *ports)
        first, second = (process.read_line().strip().rpartition(":")[2] for _ in range(2))
        return Server(process, first, second)

    def issue(self, name: str, *options: str, issuer: str | None = None) -> None:
        """Writes NAME.pem and NAME.key. Without an issuer it signs itself."""
        signer = ("-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key") if issuer else ()
        self.output_of(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-utf8"),
            *("-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"),
            *signer,
            *options,
        )

    def serve_with_tls(self, *words: str, use: str = "serverAuth") -> Server:
        """Its certificate is for 127.0.0.1 alone, and leads to AUTHORITY through another."""
        if not (self.folder / f"{AUTHORITY}.pem").exists():
            self.issue(AUTHORITY)
            self.issue("middle", issuer=AUTHORITY)
        extensions = ("subjectAltName=IP:127.0.0.1", f"extendedKeyUsage={use}")
        self.issue("server", *(w for e in extensions for w in ("-addext", e)), issuer="middle")
        chain = [(self.folder / f"{name}.pem").read_text() for name in ("server", "middle")]
        (self.folder / "chain.pem").write_text("".join(chain))
        return self.serve(*words, "--tls-cert", "chain.pem", "--tls-key", "server.key")
