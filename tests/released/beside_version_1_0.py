"""Today's programs and library beside a real Tickwire 1.0. scripts/check-release builds both."""

# mypy: allow-untyped-defs, allow-untyped-calls

import json
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCE_1_0 = ROOT / "build/versions/1.0"
OLD, NEW = SOURCE_1_0 / "build/release/bin", ROOT / "build/release/bin"
GAMES: dict[str, list[str]] = {
    "archery": [],
    "arena": [],
    "orbits": [],
    "swarm": ["--set", "entities=300"],
}
OFFLINE = ["--listen", "off", "--http", "off", "--fast"]

both_ways = pytest.mark.parametrize(
    ("host", "guest"), [(NEW, OLD), (OLD, NEW)], ids=["old-client", "old-server"]
)


def run(*command, **options):
    """Returns what the command printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@contextmanager
def started(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def served(programs, *arguments):
    """Yields the addresses for TCP and for WebSocket."""
    ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    command = programs / "tickwire-server", *arguments, *ports
    with started(*command, stdout=subprocess.PIPE) as server:
        tcp, http = (server.stdout.readline().split()[-1] for _ in range(2))
        yield tcp, http.replace("http", "ws", 1)


def test_they_are_two_versions():
    assert run(OLD / "tickwire-client", "--version") == "tickwire-client 1.0.0\n"
    assert "1.0.0" not in run(NEW / "tickwire-client", "--version")


@both_ways
@pytest.mark.parametrize("game", GAMES)
def test_a_spectator_sees_what_the_servers_own_client_sees(host, guest, game, tmp_path):
    flags = *GAMES[game], "--fast", "--wait-for", "4", "--ticks", "300"
    with served(host, "run", game, *flags) as (tcp, ws), ExitStack() as stack:
        ways = [(host, tcp, "packed"), (guest, tcp, "packed"), (guest, tcp, "plain")]
        watchers = []
        for number, (programs, address, encoding) in enumerate([*ways, (guest, ws, "packed")]):
            watch = programs / "tickwire-client", "watch", address, "--json", "--encoding", encoding
            output = stack.enter_context((tmp_path / str(number)).open("w"))
            watchers.append(stack.enter_context(started(*watch, stdout=output)))
        assert [watcher.wait(timeout=120) for watcher in watchers] == [0] * 4
    printed = {file.read_text() for file in tmp_path.iterdir()}
    assert [len(text.splitlines()) for text in printed] == [301]


@both_ways
def test_a_player_with_a_token_plays_over_tls_as_the_servers_own_client_does(host, guest, tmp_path):
    cert, key, secret = tmp_path / "cert", tmp_path / "key", tmp_path / "secret"
    secret.write_text("a key for this test, and nothing else")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    run("openssl", *request.split(), "-keyout", key, "-out", cert)
    sign = "token", "--auth-key", secret, "--name", "ann", "--role", "player"
    commands = '{"Move": {"x": 1}, "tick": 5}\n{"Shoot": {"angle": 1}, "tick": 9}\n{"tick": 60}\n'

    def play(programs):
        flags = "--tls-cert", cert, "--tls-key", key, "--auth-key", secret
        with served(host, "run", "arena", *flags, "--lockstep", "--wait-for", "1") as (tls, _):
            token = run(programs / "tickwire-server", *sign).strip()
            watch = "watch", tls, "--json", "--name", "ann", "--commands", "-", "--ticks", "50"
            trust = "--ca", cert, "--token", token
            return run(programs / "tickwire-client", *watch, *trust, input=commands)

    seen = play(guest)
    assert seen == play(host) and json.loads(seen.splitlines()[-1])["acked"] == 2


@both_ways
def test_bots_resume_after_cuts(host, guest):
    with served(host, "run", "arena") as (tcp, _):
        flags = "--count", "10", "--duration", "3", "--cut-every", "1", "--json"
        report = json.loads(run(guest / "tickwire-client", "bots", tcp, *flags))
    assert report["passed"] and report["cuts"] > 0 and report["accepted"] > 0


@both_ways
def test_a_save_goes_on_in_the_other_version(host, guest, tmp_path):
    def state_after(first, second, name):
        save, recording = tmp_path / f"{name}.save", tmp_path / f"{name}.tickwire"
        game = "run", "orbits", *OFFLINE, "--save", save
        run(first / "tickwire-server", *game, "--ticks", "100")
        run(second / "tickwire-server", *game, "--ticks", "200", "--record", recording)
        return json.loads(run(NEW / "tickwire-client", "state", recording))

    assert state_after(host, guest, "mixed") == state_after(host, host, "same")


@pytest.mark.parametrize("game", GAMES)
def test_its_recordings_print_as_they_did_and_verify(game, tmp_path):
    file = tmp_path / "match.tickwire"
    flags = *GAMES[game], *OFFLINE, "--ticks", "700", "--record", file
    run(OLD / "tickwire-server", "run", game, *flags)
    replay = "replay", file, "--json", "--inputs"
    assert run(NEW / "tickwire-client", *replay) == run(OLD / "tickwire-client", *replay)
    # Arena's rules have changed.
    if game != "arena":
        run(NEW / "tickwire-server", "verify", file)


def test_its_tutorial_builds_unchanged_and_passes_its_tests(tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    run("cmake", "--install", NEW.parent, "--prefix", prefix)
    game = SOURCE_1_0 / "examples/eights"
    run("cmake", "-S", game, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build, "--parallel", "2")
    assert "[  PASSED  ]" in run(build / "eights-test")
