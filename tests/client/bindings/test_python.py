"""The installed Python package, against real servers and their recordings."""

# mypy: allow-untyped-defs, allow-untyped-calls

import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import tickwire
from medley import SEEDS, check_mirror
from programs import BUILD, PREFIX, SERVER, SOURCE, TRANSPORTS, arena_on, released, run, served


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    file = tmp_path_factory.mktemp("match") / "arena.twr"
    run(
        SERVER,
        "run",
        "arena",
        "--fast",
        "--ticks",
        "400",
        "--record",
        file,
        "--listen",
        "off",
        "--http",
        "off",
    )
    return file


def test_it_is_installed_outside_the_checkout_and_is_typed():
    folder = Path(tickwire.__file__).parent
    assert SOURCE not in folder.parents and (folder / "py.typed").exists()


def test_protocs_modules_of_the_same_name_can_still_be_imported(tmp_path):
    (tmp_path / "tickwire/v1").mkdir(parents=True)
    (tmp_path / "tickwire/v1/key_pb2.py").write_text("print('found')")
    assert run(sys.executable, "-c", "from tickwire.v1 import key_pb2", cwd=tmp_path) == "found\n"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mirror_equals_the_cpp_one(seed, tmp_path):
    check_mirror([sys.executable, Path(__file__).with_name("print_medley.py")], seed, tmp_path)


@pytest.mark.parametrize("scheme", TRANSPORTS)
def test_it_plays_and_records_on_each_transport(scheme, tmp_path):
    file = tmp_path / "ann.twr"
    with (
        arena_on(scheme, tmp_path) as (address, ca),
        tickwire.connect(address, "Zoë", ca=ca, record=file, watch=["Quiver"]) as ann,
    ):
        assert (ann.transport, ann.get(ann.entity, "Archer")["name"]) == (scheme, "Zoë")
        shot = ann.send("Shoot", {"angle": np.float32(0)})
        ann.wait_until(lambda: ann.acked == shot, timeout=60)
        assert [each.value for each in ann.notices() if each.kind == "set"] == [{"arrows": 4}]
        tick, bodies = ann.tick, ann.column("Body")
    with tickwire.open_replay(file) as recording:
        recording.seek(tick)
        assert len(bodies.ids) == 2 and sorted(recording.column("Body").values.tolist()) == sorted(
            bodies.values.tolist()
        )


def test_the_example_plays_a_round():
    flags = ["--set", "rounds=1", "round_seconds=2", "--wait-for", "1"]
    with served(SERVER, "run", "arena", *flags) as (address, _):
        assert "round 1" in run(sys.executable, SOURCE / "examples/arena/python/archer.py", address)


def test_a_server_that_is_not_there_is_an_error_with_its_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(tickwire.Error, match=f"{address}.*refused"):
            tickwire.connect(address)


def test_other_threads_run_while_it_waits(tmp_path):
    """A room that waits for two sends no tick until the other thread has joined."""
    with (
        served(SERVER, "run", "arena", "--wait-for", "2") as (address, _),
        tickwire.connect(address) as first,
    ):
        refusals: list[str] = []

        def join_once_it_is_inside_the_library():
            while not refusals:
                try:
                    first.pause(False)
                except tickwire.Error as error:
                    refusals.append(str(error))
            second.append(tickwire.connect(address))

        second: list[tickwire.Client] = []
        thread = threading.Thread(target=join_once_it_is_inside_the_library, daemon=True)
        thread.start()
        while True:
            try:
                assert first.step(60)
                break
            except tickwire.Error as error:
                assert "another thread" in str(error)
        thread.join()
        assert "another thread" in refusals[0] and first.tick == 1


@pytest.mark.parametrize(
    "wait",
    [
        "tickwire.connect(sys.argv[1]).step",
        "lambda game=tickwire.Game(sys.argv[2]): game.tick(10**12)",
    ],
)
def test_ctrl_c_ends_a_wait(wait):
    code = f"import sys, tickwire; wait = {wait}; print(flush=True); wait()"
    with served(SERVER, "run", "arena", "--wait-for", "2") as (address, _):
        command = [
            sys.executable,
            "-c",
            "import signal; signal.signal(2, signal.default_int_handler);" + code,
        ]
        with subprocess.Popen(
            [*command, address, BUILD / "lib/arena_game.so"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as child:
            assert child.stdout and child.stdout.readline()
            child.send_signal(signal.SIGINT)
            try:
                assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
            finally:
                child.kill()


def test_an_event_answers_to_its_former_name():
    with (
        served(BUILD / "bin/awkward-server") as (address, _),
        tickwire.connect(address, "ann") as ann,
    ):
        number = ann.send(
            "health", {"values": ["Class", "huge"], "corners": np.zeros((3, 2), [("x", "f4")])}
        )
        ann.wait_until(lambda: ann.acked == number, timeout=60)
        assert ann.events("Hit") == ann.events("Nook") == [{"x": 2}]


def test_it_steers_a_recording_that_a_server_replays(match):
    with served(SERVER, "replay", match) as (address, _), tickwire.connect(address) as client:
        assert client.recorded_ticks == (0, 400)
        client.pause()
        client.seek(333)
        client.wait_until(lambda: client.tick == 333, timeout=60)
        with tickwire.open_replay(match) as recording:
            recording.seek(333)
            assert client.entities() == recording.entities()
            assert all(
                client.describe(each) == recording.describe(each) for each in client.entities()
            )


def test_wait_until_keeps_the_notices_of_all_its_ticks(match):
    with tickwire.open_replay(match) as stepped, tickwire.open_replay(match) as waited:
        expected = [notice for tick in stepped.ticks() if tick > 0 for notice in stepped.notices()]
        waited.wait_until(lambda: waited.tick == 400, timeout=60)
        assert len(expected) > 10 and waited.notices() == expected


def test_a_history_has_the_column_of_each_tick(match):
    with tickwire.open_replay(match) as recording:
        expected: dict[tuple[int, int], tuple[float, float]] = {}
        for tick in recording.ticks():
            ids, bodies = recording.column("Body")
            expected |= {
                (tick, entity): row
                for entity, row in zip(ids.tolist(), bodies.tolist(), strict=True)
            }
        whole = recording.series("Body")
        assert (
            dict(
                zip(
                    zip(whole.ticks.tolist(), whole.ids.tolist(), strict=True),
                    whole.values.tolist(),
                    strict=True,
                )
            )
            == expected
        )

        some = recording.series("Body", ["y"], dtype=np.float32, first=100, last=125, every=10).of(
            1
        )
        assert some.ticks.tolist() == [100, 110, 120]
        assert some.values.tolist() == [[expected[tick, 1][1]] for tick in (100, 110, 120)]
        assert recording.series("Body", first=10**6).values.shape == (0,)


def test_a_recording_is_played_by_a_clock_and_glides(match):
    with tickwire.open_replay(match) as recording:
        recording.seek(100)
        before = recording.column("Body", dtype=float, smooth=True)
        assert recording.advance(1.5 / 60) and recording.render_time == pytest.approx(100.5)
        after, between = (
            recording.column("Body", dtype=float, smooth=smooth) for smooth in (False, True)
        )
        first, last, drawn = (each.values[each.ids == 1] for each in (before, after, between))
        assert (first != last).any() and drawn == pytest.approx((first + last) / 2)
        recording.set_speed(1000)
        while recording.wait():
            pass
        assert (recording.tick, recording.state) == (400, "closed")


def test_a_recording_that_is_cut_short_opens_and_says_so(match, tmp_path):
    cut = tmp_path / "cut.twr"
    cut.write_bytes(match.read_bytes()[: match.stat().st_size * 3 // 4])
    with tickwire.open_replay(cut) as recording:
        assert 0 < max(recording.ticks()) < 400
        assert "cut.twr" in recording.problems[0] and recording.close_reason is None


def test_the_recordings_of_version_1_open():
    files = sorted((SOURCE / "tests/data/v1").glob("*.tickwire"))
    assert files
    for file in files:
        with tickwire.open_replay(file) as recording:
            assert (
                list(recording.ticks())[-1] == recording.recorded_ticks[1]
                and not recording.problems
            )


def test_mistakes_raise_and_name_the_cause(match):
    with pytest.raises(tickwire.Error, match="nobody"):
        tickwire.open_replay(match, "nobody")
    with tickwire.open_replay(match) as recording:
        for call, kind, text in [
            (lambda: recording.column("Bdy"), tickwire.Error, 'unknown component "Bdy".*Body'),
            (lambda: recording.column("Body", ["z"]), tickwire.Error, 'unknown field "z"'),
            (lambda: recording.column("Archer", ["name"]), tickwire.Error, "cannot be in a column"),
            (lambda: recording.column("Body", dtype=int), tickwire.Error, "is a double"),
            (lambda: recording.column("Body", dtype=complex), TypeError, "complex"),
            (lambda: recording.column("Body", "xy"), TypeError, "list of names"),
            (lambda: recording.events("Hitt"), tickwire.Error, 'unknown event "Hitt"'),
            (lambda: recording.get(-1, "Body"), ValueError, "an entity"),
            (lambda: recording.get(1, "Body\0"), ValueError, "NUL"),
            (lambda: recording.wait(-1), tickwire.Error, "0 or more"),
            (lambda: recording.wait_until(bool), tickwire.Error, "ended before"),
        ]:
            with pytest.raises(kind, match=text):
                call()
        recording.column("Body")
    with pytest.raises(tickwire.Error, match="closed"):
        recording.column("Body")


def test_the_released_names_are_still_there():
    printed = run(sys.executable, Path(__file__).with_name("python_names.py"))
    assert released("python_names.txt") <= set(printed.splitlines())


def test_the_copy_that_cmake_installs_needs_no_pip(match):
    folder = PREFIX / "lib/python3/dist-packages"
    code = f"import tickwire; print(tickwire.__file__, tickwire.open_replay({str(match)!r}).state)"
    printed = run(sys.executable, "-c", code, env={"PYTHONPATH": str(folder)})
    assert printed == f"{folder}/tickwire/__init__.py connected\n"
