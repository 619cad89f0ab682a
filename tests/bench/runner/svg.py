"""The pieces of which the charts are made."""

from html import escape


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def keyed_line(index: int, label: str, points: list[tuple[float, float]]) -> list[str]:
    """A chart's first line is the worse one, in orange, and its second is blue."""
    colour = ("#d9541e", "#2b7bba")[index]
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return [
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
        box(12 + 100 * index, 41, 16, 3, colour),
        text(34 + 100 * index, 46, label),
    ]


def document(width: int, height: int, title: str, parts: list[str]) -> str:
    """A white page with a heading."""
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">',
        f"<title>{title}</title>",
        box(0, 0, width, height, "#fff"),
        text(12, 24, title, 'font-size="15" font-weight="bold"'),
    ]
    return "\n".join([*head, *parts, "</svg>\n"])
