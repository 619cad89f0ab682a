"""Arena's rules, for pytest. ARENA_GAME names the module, if scripts/build has not made it."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
import tickwire

MODULE = os.environ.get("ARENA_GAME", Path(__file__).parents[3] / "build/release/lib/arena_game.so")


@pytest.fixture
def game() -> Iterator[tickwire.Game]:
    with tickwire.Game(MODULE, settings={"opponents": 0}) as game:
        yield game


def join_at(game: tickwire.Game, name: str, x: float, y: float) -> tickwire.Client:
    player = game.join(name)
    game.set(player.entity, "Body", {"x": x, "y": y})
    game.tick()
    return player


def test_three_hits_fell_an_archer(game: tickwire.Game) -> None:
    ann, bob = join_at(game, "ann", 2.5, 6.5), join_at(game, "bob", 6.5, 6.5)
    for health in (2, 1, 0):
        ann.send("Shoot", {"angle": 0})
        game.tick(30)
        assert bob.events("Hit") == [{"target": bob.entity}]
        assert bob.get(bob.entity, "Archer")["health"] == health
    assert bob.events("Kill") == [{"archer": "ann", "victim": "bob"}]
    assert bob.get(tickwire.GLOBAL, "Match")["red"] == 3


def test_a_player_joins_the_smaller_team(game: tickwire.Game) -> None:
    players = [game.join(name) for name in ("ann", "bob", "cy")]
    assert [each.get(each.entity, "Archer")["side"] for each in players] == ["red", "blue", "red"]


def test_a_wall_stops_an_archer(game: tickwire.Game) -> None:
    ann = join_at(game, "ann", 2.5, 9.5)
    ann.send("Move", {"x": 1, "y": 0})
    game.tick(60)
    assert 4.8 < ann.get(ann.entity, "Body")["x"] < 5


def test_the_fog_hides_an_enemy_until_it_is_near(game: tickwire.Game) -> None:
    ann, bob = join_at(game, "ann", 2.5, 6.5), join_at(game, "bob", 12.5, 6.5)
    assert bob.entity not in ann.entities()
    bob.send("Move", {"x": -1, "y": 0})
    game.tick(20)
    assert bob.entity in ann.entities()


def test_only_its_owner_knows_a_quiver(game: tickwire.Game) -> None:
    ann, bob = join_at(game, "ann", 2.5, 6.5), join_at(game, "bob", 3.5, 6.5)
    assert ann.get(ann.entity, "Quiver") == {"arrows": 5}
    assert bob.get(ann.entity, "Archer") and bob.get(ann.entity, "Quiver") is None
