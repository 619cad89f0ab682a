"""An SVG bar chart of each figure's ratio to its peer, on a logarithmic axis."""

import math

from report import Report, ratio_text
from svg import box, document, text

WIDTH, LINE = 900, 20
AXIS_LEFT, AXIS_RIGHT, AXIS_TOP = 480, 820, 66
COLOURS = {True: "#2b7bba", False: "#d9541e", None: "#9aa4ad"}
LEGEND = {"target met": True, "target missed": False, "no target": None}


def chart_svg(report: Report) -> str:
    sections = [(title, [r for r in rows if r.ratio]) for title, rows in report.by_section()]
    sections = [(title, rows) for title, rows in sections if rows]
    ratios = [row.ratio or 1 for _, rows in sections for row in rows]
    targets = [r.target or 1 for _, rows in sections for r in rows if r.bound == "max_ratio"]
    low = math.floor(math.log10(min([0.1, *ratios, *targets])))
    high = math.ceil(math.log10(max([10, *ratios, *targets])))
    bottom = AXIS_TOP + LINE * (len(sections) + len(ratios)) + LINE // 2

    def place(ratio: float) -> float:
        return AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (math.log10(ratio) - low) / (high - low)

    title = "Tickwire's cost divided by its peer's: further left is better"
    parts = []
    for index, (meaning, met) in enumerate(LEGEND.items()):
        left = 12 + 115 * index
        parts += [box(left, 36, 12, 12, COLOURS[met]), text(left + 17, 46, meaning)]
    parts += [box(357, 34, 2, 16, "#000"), text(365, 46, "target")]
    for power in range(low, high + 1):
        x = place(10**power)
        label = f"1/{10**-power:,}" if power < 0 else f"{10**power:,}"
        parts.append(box(x, AXIS_TOP, 1, bottom - AXIS_TOP, "#ddd" if power else "#555"))
        parts.append(text(x, AXIS_TOP - 6, label, 'text-anchor="middle"'))

    y = AXIS_TOP
    for heading, rows in sections:
        y += LINE
        parts.append(text(12, y, heading, 'font-weight="bold"'))
        for row in rows:
            y += LINE
            ratio = row.ratio or 1
            start, end = sorted((place(ratio), place(1)))
            parts.append(text(24, y, f"{row.label} / {row.peer_name}"))
            parts.append(box(start, y - 10, max(end - start, 1), 12, COLOURS[row.met]))
            parts.append(text(WIDTH - 12, y, ratio_text(ratio), 'text-anchor="end"'))
            if row.target and row.peer:
                limit = row.target if row.bound == "max_ratio" else row.target / row.peer
                parts.append(box(place(limit) - 1, y - 12, 2, 16, "#000"))
    return document(WIDTH, bottom + 10, title, parts)
