"""One measured figure, with its peer and its target."""

from dataclasses import asdict, dataclass
from typing import Literal

from programs import Json


@dataclass(frozen=True)
class Row:
    """`target` bounds the ratio to the peer, or Tickwire's own figure, as `bound` says."""

    row: str
    label: str
    tickwire: float
    unit: str
    peer: float | None = None
    peer_name: str | None = None
    target: float | None = None
    bound: Literal["max_ratio", "max", "min"] = "max_ratio"
    # For a chart: a series of Tickwire's figure, and then the peer's.
    courses: list[list[float]] | None = None

    @property
    def peer_is_missing(self) -> bool:
        return self.peer_name is not None and self.peer is None

    @property
    def ratio(self) -> float | None:
        return self.tickwire / self.peer if self.peer else None

    @property
    def met(self) -> bool | None:
        """None without a target, or without the peer that the target needs."""
        figure = self.ratio if self.bound == "max_ratio" else self.tickwire
        if self.target is None or figure is None:
            return None
        return figure >= self.target if self.bound == "min" else figure <= self.target

    def to_json(self) -> Json:
        return asdict(self) | {"ratio": self.ratio, "met": self.met}

    @staticmethod
    def from_json(fields: Json) -> "Row":
        return Row(**{key: value for key, value in fields.items() if key not in ("ratio", "met")})


def count_text(count: int) -> str:
    """10k for 10,000 and 1M for a million."""
    if count % 1_000_000 == 0:
        return f"{count // 1_000_000}M"
    return f"{count // 1000}k" if count % 1000 == 0 and count > 1000 else f"{count:,}"
