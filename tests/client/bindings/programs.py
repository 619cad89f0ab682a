"""Runs the installed programs, and those of the build."""

# mypy: allow-untyped-defs, allow-untyped-calls

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["BUILD"])
PREFIX = Path(os.environ["PREFIX"])
LIBRARY = Path(os.environ["LIBRARY"])
SERVER = PREFIX / "bin/tickwire-server"
CLIENT = PREFIX / "bin/tickwire-client"
TRANSPORTS = os.environ.get("TRANSPORTS", "tcp").split(",")


def run(*command, status=0, **options):
    """Returns what the command printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout if status == 0 else done.stderr


def released(name):
    """The lines of a list of names that version 1.1 had."""
    lines = set((SOURCE / "tests/data/v1.1" / name).read_text().splitlines())
    assert len(lines) > 30
    return lines


@contextmanager
def served(*command, listen=("--listen", "127.0.0.1:0", "--http", "off"), lines=1):
    """Yields the address that a server prints last, and its process."""
    with subprocess.Popen([*command, *listen], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            printed = [server.stdout.readline() for _ in range(lines)]
            assert printed[-1].startswith("listening on "), printed
            yield printed[-1].split()[-1], server
        finally:
            server.kill()


@contextmanager
def arena_on(scheme, folder):
    """Yields the address of an arena without opponents, and the authority to trust or ""."""
    flags, ca = [], ""
    if scheme in ("tls", "wss", "quic"):
        ca, key = str(folder / "cert.pem"), folder / "key.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        run(
            "openssl",
            *request.split(),
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            key,
            "-out",
            ca,
        )
        flags = ["--tls-cert", ca, "--tls-key", key]
    on_http, on_quic = scheme in ("ws", "wss"), scheme in ("udp", "quic")
    listen = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0" if on_http else "off"]
    listen += ["--quic"] if on_quic else []
    command = [SERVER, "run", "arena", "--set", "opponents=0", *flags]
    with served(*command, listen=listen, lines=1 + on_http + on_quic) as (address, _):
        yield f"{scheme}://127.0.0.1:{address.rstrip('/').rpartition(':')[2]}", ca
