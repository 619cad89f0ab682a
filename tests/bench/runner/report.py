"""The results of a run, as JSON, as text and as Markdown."""

import json
import math
import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jobs import SECTIONS
from programs import BenchError
from rows import Row

HEADINGS = ["Figure", "Tickwire", "Peer", "Unit", "Ratio", "Target", "Result"]


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{models[0] if models else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB, Linux {platform.release().partition('-')[0]}"
    )


def number_text(value: float) -> str:
    """Three significant digits, without an exponent."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:,.{max(decimals, 0)}f}"


def ratio_text(ratio: float) -> str:
    return f"1/{1 / ratio:,.0f}" if 0 < ratio < 0.1 else f"{ratio:.2f}"


def _result(row: Row) -> str:
    if row.met is None:
        return "" if row.target is None else "unknown"
    return "met" if row.met else "MISSED"


def _cells(row: Row) -> list[str]:
    peer = target = ""
    if row.peer_name is not None:
        peer = f"{'missing' if row.peer is None else number_text(row.peer)} ({row.peer_name})"
    if row.target is not None and row.bound == "max_ratio":
        target = f"ratio <= {ratio_text(row.target)}"
    elif row.target is not None:
        target = f"{'>=' if row.bound == 'min' else '<='} {row.target:g}"
    ratio = "" if row.ratio is None else ratio_text(row.ratio)
    return [row.label, number_text(row.tickwire), peer, row.unit, ratio, target, _result(row)]


@dataclass
class Report:
    """`sections` holds rows by section and then by name; `failures` holds errors by job."""

    machine: str
    sections: dict[str, dict[str, Row]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def add(self, section: str, rows: list[Row]) -> None:
        self.sections.setdefault(section, {}).update((row.row, row) for row in rows)

    def by_section(self) -> Iterator[tuple[str, list[Row]]]:
        """Each section that has rows, with its title."""
        for section, title in SECTIONS.items():
            if section in self.sections:
                yield title, list(self.sections[section].values())

    def summary(self) -> str:
        rows = [row for _, section in self.by_section() for row in section]
        results = [row.met for row in rows if row.target is not None]
        text = f"{results.count(True)} of {len(results)} targets met."
        if missing := sorted({str(row.peer_name) for row in rows if row.peer_is_missing}):
            text += f" Missing peers: {'; '.join(missing)}."
        if self.failures:
            text += f" Failed to run: {', '.join(self.failures)}."
        return text

    def text(self) -> str:
        lines = []
        for title, rows in self.by_section():
            table = [HEADINGS, *map(_cells, rows)]
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            lines += [title, *("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)]
            lines.append("")
        return "\n".join([*lines, self.machine, self.summary()])

    def markdown(self) -> str:
        lines = []
        for title, rows in self.by_section():
            table = [HEADINGS, ["---"] * len(HEADINGS), *map(_cells, rows)]
            lines += [f"### {title}", "", *(f"| {' | '.join(line)} |" for line in table), ""]
        return "\n".join(lines)

    def to_json(self) -> str:
        rows = [
            {"section": section} | row.to_json()
            for section, rows in self.sections.items()
            for row in rows.values()
        ]
        whole = {"machine": self.machine, "rows": rows, "failures": self.failures}
        return json.dumps(whole, indent=1)


def load_reports(paths: list[Path]) -> Report:
    """Joins files that --json wrote. A later file's row replaces an earlier one's."""
    report = Report("")
    for path in paths:
        try:
            saved = json.loads(path.read_bytes())
            if report.machine not in ("", saved["machine"]):
                raise BenchError(f"{path}: measured on another machine than {paths[0]}")
            report.machine = saved["machine"]
            for fields in saved["rows"]:
                report.add(fields.pop("section"), [Row.from_json(fields)])
            report.failures |= saved["failures"]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise BenchError(f"{path}: not the output of scripts/bench --json") from None
    return report
