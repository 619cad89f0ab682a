"""A game that Python steps in its own process."""

# mypy: allow-untyped-defs, allow-untyped-calls

import os
import shutil
import signal
import sys

import numpy as np
import pytest
import tickwire
from programs import BUILD, LIBRARY, PREFIX, SERVER, SOURCE, run

ARENA = BUILD / "lib/arena_game.so"
EXAMPLES = SOURCE / "examples/arena/python"


@pytest.fixture
def game():
    with tickwire.Game(ARENA, settings={"opponents": 0}) as opened:
        yield opened


def play(game, seed, **options):
    game.reset(seed, **options)
    players = [game.join(name) for name in ("ann", "bob")]
    moves = np.random.default_rng(0).uniform(-1, 1, (200, 2, 2))
    views = []
    for pair in moves:
        for player, (x, y) in zip(players, pair, strict=True):
            player.send("Move", {"x": x, "y": y})
            player.send("Shoot", {"angle": x})
        game.tick()
        views.append([player.column("Body").values.tolist() for player in players])
    return views


def test_a_seed_gives_the_same_game_again_and_its_recording_verifies(tmp_path):
    with tickwire.Game(ARENA) as game:
        views = play(game, 5, record=tmp_path / "five.twr")
        assert views != play(game, 6) and views == play(game, 5)
    run(SERVER, "verify", tmp_path / "five.twr")
    with tickwire.open_replay(tmp_path / "five.twr", "bob") as recording:
        recording.seek(recording.recorded_ticks[1])
        assert sorted(recording.column("Body").values.tolist()) == sorted(views[-1][1])


def test_agents_send_and_see_as_single_clients_do():
    single, batched = tickwire.Game(ARENA), tickwire.Game(ARENA)
    players = [single.join(name) for name in "abcd"]
    agents = tickwire.Agents(batched.join(name) for name in "abcd")
    ways = np.random.default_rng(1).normal([[1, 0], [-1, 0]] * 2, 1, (400, 4, 2))
    # The first stands still and fells the second, whose row is then empty.
    ways[:100, :2], fallen = 0, 0
    for each in (single, batched):
        each.set(players[0].entity, "Body", {"x": 2.5, "y": 6.5})
        each.set(players[1].entity, "Body", {"x": 6.5, "y": 6.5})
    for moves in ways:
        for shooter in (players[0], agents.clients[0]):
            shooter.send("Shoot", {"angle": 0})
        agents.send("Move", moves)
        for player, (x, y) in zip(players, moves, strict=True):
            player.send("Move", {"x": x, "y": y})
        single.tick()
        batched.tick()
        for player, ids, values in zip(players, *agents.column("Body", most=40), strict=True):
            own = player.column("Body", dtype=np.float32)
            expected = dict(zip(own.ids.tolist(), own.values.tolist(), strict=True))
            assert dict(zip(ids.tolist(), values.tolist(), strict=True)) == expected | {0: [0, 0]}
            assert ids[0] == (player.entity if player.entity in expected else 0)
            fallen += ids[0] == 0
    assert fallen


def test_agents_refuse_what_does_not_fit_and_then_send_nothing(game):
    agents = tickwire.Agents(game.join(name) for name in "abc")
    with pytest.raises(ValueError, match="3 rows"):
        agents.send("Shoot", [[0], [0]])
    with pytest.raises(tickwire.Error, match='"Shoot" has 1 numbers, and each row has 2'):
        agents.send("Shoot", np.zeros((3, 2)))
    with pytest.raises(tickwire.Error, match='"angle".*NaN'):
        agents.send("Shoot", [[0.0], [0.0], [np.nan]])
    with pytest.raises(tickwire.Error, match="2 entities, and room for 1"):
        agents.column("Body", most=1)
    assert [client.sent for client in agents.clients] == [0, 0, 0]
    agents.clients[1].close()
    with pytest.raises(tickwire.Error, match="closed"):
        agents.column("Body", most=4)


def test_an_input_acts_in_the_very_next_tick(game):
    ann = game.join("ann")
    for way in [1, -1, 0, 1, -1] * 100:
        x = ann.get(ann.entity, "Body")["x"]
        ann.send("Move", {"x": way / 8})
        game.tick()
        assert ann.get(ann.entity, "Body")["x"] == x + way / 64


def test_the_room_shows_what_its_clients_cannot_see(game):
    ann = game.join("ann")
    game.set(ann.entity, "Bow", {"ready_in": 9.5})
    assert game.get(ann.entity, "Bow") == {"aim": None, "ready_in": 9.5, "next_arrow_in": 0}
    assert game.get(ann.entity, "Fallen") is None
    with pytest.raises(tickwire.Error, match='unknown component "Bow"'):
        ann.get(ann.entity, "Bow")
    with pytest.raises(tickwire.Error, match="no entity 99"):
        game.set(99, "Bow", {})
    with pytest.raises(tickwire.Error, match='component "Archer": field "side"'):
        game.set(ann.entity, "Archer", {"side": "green"})


@pytest.mark.parametrize("latency", [0, 0.05])
def test_a_client_that_closes_leaves_the_game(game, latency):
    watcher, ann = game.spectate(), game.join("ann", latency=latency)
    entity = ann.entity
    ann.close()
    game.tick(6)
    assert ("destroyed", entity) in [(each.kind, each.entity) for each in watcher.notices()]


@pytest.mark.parametrize("network", [{}, {"loss": 0.05, "transport": "quic"}])
def test_a_prediction_is_ahead_by_the_round_trip(game, network):
    presses: list[int] = []

    def walk(body, move, step):
        assert ann.entity in ann.column("Body").ids and step.seconds == 1 / ann.tick_rate
        body["x"] += move["x"] / 8
        if move["x"] != step.previous["x"] and not step.replayed:
            presses.append(step.tick)

    ann = game.join("ann", latency=0.05, **network)
    game.set(ann.entity, "Body", {"x": 2.5, "y": 6.5})
    game.tick(30)
    ann.predict(["Body"], "Move", walk)
    for _ in range(30):
        ann.send("Move", {"x": 1})
        game.tick()
    ids, drawn = ann.column("Body", smooth=True)
    ahead = drawn["x"][ids == ann.entity] - ann.get(ann.entity, "Body")["x"]
    assert ann.sent - ann.acked >= 5 and abs(ahead * 8 - (ann.sent - ann.acked)) <= 2
    assert len(presses) == 1 and ann.figures.corrections == 0 and ann.figures.render_delay > 0


@pytest.mark.parametrize(
    ("components", "command", "predictor", "error", "text"),
    [
        (["Body"], "Move", lambda *_: 1 / 0, ZeroDivisionError, "division"),
        (["Body"], "Move", lambda body, *_: body, TypeError, "returns nothing"),
        ("Body", "Move", print, TypeError, "a list of names"),
        (["Quiver"], "Move", print, tickwire.Error, r"predicted\(\)"),
        (["Body"], "Shoot", print, tickwire.Error, r"each_tick\(\)"),
    ],
)
def test_a_mistake_in_a_prediction_reaches_the_caller(
    game, components, command, predictor, error, text
):
    ann = game.join("ann")
    with pytest.raises(error, match=text):
        ann.predict(components, command, predictor)
        game.tick(3)


@pytest.mark.parametrize(
    "code",
    [
        "e = Env(); e.game = game",
        "e = Env(); e.game = game; e.e = e; del e, game, ann; gc.collect()",
        "late.append(lambda: ann.column('Body')); late.append(game.tick)",
        "other = copy.copy(game); game.close(); late.append(other.tick)",
    ],
)
def test_no_order_of_cleaning_up_crashes(code):
    start = f"""import atexit, copy, gc
late = []
class Env:
    def __del__(self): self.game.close()
@atexit.register
def use_late():
    for use in late:
        try: use()
        except tickwire.Error as error: print(error)
import tickwire
game = tickwire.Game({str(ARENA)!r}); ann = game.join("ann"); ann.column("Body")
"""
    assert run(sys.executable, "-c", start + code).count("closed") == code.count("late.append")


def test_ctrl_c_is_not_lost_in_a_prediction(game):
    ann = game.join("ann", latency=0.1)
    ann.predict(["Body"], "Move", lambda body, move, step: None)
    ann.send("Move")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(20):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.002)
                game.tick(50_000)
        assert game.tick_number < 50_000
    finally:
        signal.signal(signal.SIGVTALRM, before)


def test_a_reset_that_is_refused_leaves_the_room_running(game, tmp_path):
    agents = tickwire.Agents([game.join("ann")])
    (tmp_path / "taken").touch()
    with pytest.raises(tickwire.Error, match="already exists"):
        game.reset(record=tmp_path / "taken")
    assert game.tick() and agents.column("Body", most=1).ids.all()
    for _ in range(2):
        game.reset(record=tmp_path / "taken", overwrite=True)
    with pytest.raises(tickwire.Error, match="reset"):
        agents.send("Move", [[0, 0]])


def test_a_step_cannot_close_another_agent(game):
    ann, bob = game.join("ann"), game.join("bob")
    ann.predict(["Body"], "Move", lambda body, move, step: bob.close() if move["x"] else None)
    game.tick()
    with pytest.raises(tickwire.Error, match="predicting"):
        tickwire.Agents([ann, bob]).send("Move", [[1, 0], [1, 0]])
    assert bob.sent == 1


def test_its_end_reaches_the_clients_which_outlast_it():
    game = tickwire.Game(ARENA, settings={"rounds": 1, "round_seconds": 1.0})
    ann = game.join("ann", latency=0.05)
    assert not game.tick(1000) and game.tick_number == 60
    assert ann.events("RoundOver") == [{"round": 1, "red": 0, "blue": 0}]
    del game
    assert ann.close_reason and ann.close_reason.code == "finished"
    assert ann.get(tickwire.GLOBAL, "Match")["ends_at"] == 60


def test_mistakes_raise_and_name_the_cause(game):
    ann = game.join("ann")
    circle: list[object] = []
    circle.append(circle)
    for call, kind, text in [
        (lambda: tickwire.Game("missing.so"), tickwire.Error, "cannot load.*missing.so"),
        (lambda: tickwire.Game(LIBRARY), tickwire.Error, "tickwire_game_module"),
        (lambda: tickwire.Game(ARENA, settings={"foes": 1}), tickwire.Error, "foes.*opponents"),
        (lambda: game.reset(-1), ValueError, "the seed"),
        (lambda: game.join("bob", loss=2), tickwire.Error, "loss"),
        (lambda: game.join("bob", {"a": 1}), tickwire.Error, "no join data"),
        (lambda: ann.poll(), tickwire.Error, "tick the game"),
        (lambda: ann.send("Move", {"x": float("nan")}), tickwire.Error, 'input "Move"'),
        (lambda: ann.send("Move", {"x": object()}), TypeError, "object"),
        (lambda: ann.send("Move", {"x": 2**64}), OverflowError, "64 bits"),
        (lambda: ann.send("Move", circle), ValueError, "contains itself"),
    ]:
        with pytest.raises(kind, match=text):
            call()
    assert game.tick() and game.join("bob").entity


def test_one_cmake_call_builds_a_module_from_the_installation(tmp_path):
    shutil.copytree(SOURCE / "examples/pond", tmp_path / "pond")
    run(
        "cmake",
        "-S",
        tmp_path / "pond",
        "-B",
        tmp_path,
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={PREFIX}",
    )
    run("cmake", "--build", tmp_path, "--target", "pond_game")
    with tickwire.Game(tmp_path / "pond_game.so") as pond, tickwire.Game(ARENA) as arena:
        fish = pond.join("fish")
        fish.send("Steer", {"x": 2})
        pond.tick(3)
        assert fish.get(fish.entity, "Body") == {"x": 6, "y": 0, "radius": 5}
        assert arena.spectate().schema()["game"] == "arena"


def test_the_examples_run(tmp_path):
    environment = os.environ | {"ARENA_GAME": str(ARENA)}
    assert "5 passed" in run(
        sys.executable, "-m", "pytest", "-p", "no:cacheprovider", EXAMPLES, env=environment
    )
    assert "episode 2" in run(sys.executable, EXAMPLES / "agents.py", ARENA, tmp_path / "match.twr")
    pytest.importorskip("matplotlib")
    run(sys.executable, EXAMPLES / "plot_match.py", tmp_path / "match.twr", tmp_path / "match.png")
    assert (tmp_path / "match.png").read_bytes().startswith(b"\x89PNG")
