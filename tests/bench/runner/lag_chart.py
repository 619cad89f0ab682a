"""An SVG line chart of how far a client is behind, with and without a limit on lag."""

import math

from links import MAX_LAG
from svg import box, document, keyed_line, text

WIDTH, HEIGHT = 760, 340
LEFT, RIGHT, TOP, BOTTOM = 56, 740, 70, 296
# As in bench_links.
SAMPLES_PER_SECOND = 2
THIN_FROM, THIN_UNTIL = 10, 100
# The axis is logarithmic. A client that has the room's last tick is drawn at its foot.
LEVELS = (0.05, 0.1, 0.5, 1, 5, 10, 50)


def lag_svg(thinned: list[float], unlimited: list[float]) -> str:
    seconds = len(thinned) / SAMPLES_PER_SECOND

    def x(time: float) -> float:
        return LEFT + (RIGHT - LEFT) * time / seconds

    def y(lag: float) -> float:
        height = math.log(min(max(lag, LEVELS[0]), LEVELS[-1]) / LEVELS[0])
        return BOTTOM - (BOTTOM - TOP) * height / math.log(LEVELS[-1] / LEVELS[0])

    parts = [
        box(x(THIN_FROM), TOP, x(THIN_UNTIL) - x(THIN_FROM), BOTTOM - TOP, "#f3f4f6"),
        text(x(THIN_FROM) + 8, BOTTOM - 8, "the link carries two thirds of the stream"),
        text((LEFT + RIGHT) / 2, HEIGHT - 8, "seconds", 'text-anchor="middle"'),
    ]
    for level in LEVELS:
        parts.append(box(LEFT, round(y(level)), RIGHT - LEFT, 1, "#ddd"))
        parts.append(text(LEFT - 6, y(level) + 4, f"{level:g} s", 'text-anchor="end"'))
    for time in range(0, math.ceil(seconds), 10):
        parts.append(text(x(time), BOTTOM + 16, str(time), 'text-anchor="middle"'))
    lines = (("no limit", unlimited), (f"--max-lag {MAX_LAG}", thinned))
    for index, (label, course) in enumerate(lines):
        points = [(x(i / SAMPLES_PER_SECOND), y(lag)) for i, lag in enumerate(course)]
        parts += keyed_line(index, label, points)
    title = "How far a player of the war is behind, at worst in each half second"
    return document(WIDTH, HEIGHT, title, parts)
