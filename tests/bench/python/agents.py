"""Usage: agents.py GAME MODULE, or agents.py GAME CLIENT ADDRESS

Four agents play pond or arena, in this process or through the pipes of four clients.
In each step each
agent gets the bodies that it sees, and sends a move. It prints the time of a step.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Any

import numpy as np
import tickwire

NAMES = ("ann", "bob", "cy", "di")
ROUNDS = 5
GAMES: dict[str, tuple[str, dict[str, int]]] = {
    "pond": ("Steer", {}),
    "arena": ("Move", {"opponents": 0}),
}
COMMAND, SETTINGS = GAMES[sys.argv[1]]
MOVES = np.random.default_rng(1).normal(0, 1, (64, len(NAMES), 2)).repeat(16, axis=0)
MOVE_DICTS = [[{"x": x, "y": y} for x, y in moves] for moves in MOVES.tolist()]


def median_us(run: Callable[[int], object], count: int) -> float:
    times = []
    for done in range(ROUNDS):
        start = time.perf_counter()
        for number in range(done * count, (done + 1) * count):
            run(number)
        times.append((time.perf_counter() - start) / count * 1e6)
    return statistics.median(times)


def in_process(module: str) -> dict[str, float]:
    game = tickwire.Game(module, settings=SETTINGS)

    def reset(seed: int) -> tickwire.Agents:
        game.reset(seed)
        agents = tickwire.Agents(game.join(name) for name in NAMES)
        agents.column("Body", most=len(NAMES))
        return agents

    def step_together(number: int) -> None:
        assert agents.column("Body", most=len(NAMES)).ids[-1, 1]
        agents.send(COMMAND, MOVES[number % len(MOVES)])
        game.tick()

    def step_each(number: int) -> None:
        for client, move in zip(agents.clients, MOVE_DICTS[number % len(MOVES)], strict=True):
            assert len(client.column("Body").ids) >= 2
            client.send(COMMAND, move)
        game.tick()

    reset_us = median_us(reset, 100)
    agents = reset(1)
    return {
        "reset_us": reset_us,
        "step_us": median_us(step_together, 5000),
        "each_us": median_us(step_each, 5000),
    }


class PipedAgent:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.commands: IO[str] = process.stdin
        self.lines: IO[str] = process.stdout
        self.bodies: dict[int, Any] = {}

    def step(self, command: dict[str, float]) -> None:
        line = json.loads(self.lines.readline())
        for gone in line.get("removed", []) + line.get("hidden", []):
            self.bodies.pop(gone, None)
        for entity in line.get("created", []) + line.get("changed", []):
            if body := entity.get("components", {}).get("Body"):
                self.bodies[entity["id"]] = body
        self.commands.write(f'{json.dumps({COMMAND: command})}\n{{"tick": {line["tick"] + 1}}}\n')
        self.commands.flush()


def through_pipes(client: str, address: str) -> dict[str, float]:
    with ExitStack() as stack:
        agents = []
        for name in NAMES:
            command = [client, "watch", address, "--json", "--name", name, "--commands", "-"]
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            agents.append(PipedAgent(process))

        def step(number: int) -> None:
            for agent, move in zip(agents, MOVE_DICTS[number % len(MOVES)], strict=True):
                agent.step(move)
                assert len(agent.bodies) >= 2 or number == 0

        step_us = median_us(step, 1000)
    return {"step_us": step_us}


print(json.dumps(in_process(sys.argv[2]) if len(sys.argv) == 3 else through_pipes(*sys.argv[2:])))
