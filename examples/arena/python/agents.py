"""Four agents step together, as they would in training. Usage: agents.py MODULE [RECORDING]

Each sees only what its player would be sent. The last episode can be recorded.
"""

import sys
from typing import Any

import numpy as np
import tickwire
from numpy.typing import NDArray

EPISODES = 3
HILL = np.array([19.5, 9.5])


def policy(seen: tickwire.Column, noise: np.random.Generator) -> NDArray[Any]:
    """A stand-in for a model: towards the hill, and away from the others in sight."""
    own = seen.values[:, 0]
    away = (own[:, None] - seen.values) * (seen.ids != 0)[..., None]
    moves: NDArray[Any] = (HILL - own) / 4 + away.sum(axis=1) / 8 + noise.normal(0, 1, own.shape)
    return moves


def main(module: str, recording: str | None = None) -> None:
    game = tickwire.Game(module, settings={"opponents": 0, "rounds": 1, "round_seconds": 20})
    for episode in range(EPISODES):
        noise = np.random.default_rng(episode)
        game.reset(seed=episode, record=recording if episode == EPISODES - 1 else None)
        agents = tickwire.Agents(game.join(f"agent {number}") for number in range(4))
        while game.tick():
            seen = agents.column("Body", most=8)
            agents.send("Move", policy(seen, noise))
        score = game.get(tickwire.GLOBAL, "Match")
        print(f"episode {episode}: red {score['red']}, blue {score['blue']}")
    game.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
