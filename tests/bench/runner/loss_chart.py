"""An SVG line chart of tick delay against loss, for QUIC and TCP."""

import math

from loss import PERCENTS, ROUND_TRIP_MS, TICK_BYTES
from svg import box, document, keyed_line, text

WIDTH, HEIGHT = 760, 340
LEFT, RIGHT, TOP, BOTTOM = 64, 730, 70, 296
STEP_MS = 100


def loss_svg(quic: list[float], tcp: list[float]) -> str:
    highest = STEP_MS * math.ceil(max(quic + tcp) / STEP_MS)

    def x(percent: float) -> float:
        return LEFT + (RIGHT - LEFT) * percent / PERCENTS[-1]

    def y(delay: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * delay / highest

    middle = 'text-anchor="middle"'
    parts = [text((LEFT + RIGHT) / 2, HEIGHT - 8, "packets lost, each way", middle)]
    for level in range(0, highest + 1, STEP_MS):
        parts.append(box(LEFT, round(y(level)), RIGHT - LEFT, 1, "#ddd"))
        parts.append(text(LEFT - 6, y(level) + 4, f"{level} ms", 'text-anchor="end"'))
    parts += [text(x(percent), BOTTOM + 16, f"{percent}%", middle) for percent in PERCENTS]
    for index, (label, delays) in enumerate((("TCP", tcp), ("QUIC", quic))):
        points = [(x(percent), y(delay)) for percent, delay in zip(PERCENTS, delays, strict=True)]
        parts += keyed_line(index, label, points)
    title = f"Delay beyond the trip, p99: {TICK_BYTES} bytes a tick, {ROUND_TRIP_MS} ms round trip"
    return document(WIDTH, HEIGHT, title, parts)
