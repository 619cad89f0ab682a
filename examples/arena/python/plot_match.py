"""Plots where each archer went, and the score. Usage: plot_match.py RECORDING PICTURE"""

import sys

import numpy as np
import tickwire
from matplotlib.figure import Figure


def main(file: str, picture: str) -> None:
    with tickwire.open_replay(file) as recording:
        bodies = recording.series("Body", ["x", "y"], dtype=np.float64)
        archers = recording.series("Archer", ["side"], every=10)
        match = recording.series("Match")
        sides = {number: name for name, number in recording.schema()["enums"]["Side"].items()}
        seconds = match.ticks / recording.tick_rate

    figure = Figure(figsize=(8, 6), layout="constrained")
    field, score = figure.subplots(2, height_ratios=[3, 1])
    for archer, side in dict(zip(archers.ids, archers.values["side"], strict=True)).items():
        path = bodies.of(archer).values
        # A fallen archer comes back in its camp, and has not walked there.
        path[1:][np.hypot(*np.diff(path, axis=0).T) > 2] = np.nan
        field.plot(*path.T, color=sides[side], linewidth=0.8)
    field.set(xlim=(0, 39), ylim=(19, 0), aspect="equal", title="Where the archers went")
    for name in sides.values():
        score.step(seconds, match.values[name], where="post", color=name)
    score.set(xlabel="seconds", ylabel="points")
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
