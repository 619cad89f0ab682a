"""Writes a report's figures and charts into docs/reference/performance.md."""

import links
import loss
from chart import chart_svg
from jobs import SECTIONS
from lag_chart import lag_svg
from loss_chart import loss_svg
from programs import ROOT, BenchError
from report import Report

PAGE = ROOT / "docs/reference/performance.md"
CHART = ROOT / "docs/images/performance.svg"
LAG_CHART = CHART.with_name("lag.svg")
LOSS_CHART = CHART.with_name("loss.svg")
BEGIN = "<!-- figures: written by scripts/bench --write-docs -->"
END = "<!-- end of figures -->"


def _courses(report: Report, section: str, name: str) -> list[list[float]]:
    row = report.sections[section].get(name)
    if not (row and row.courses):
        raise BenchError(f"{PAGE.name} is unchanged, for want of the row {name}")
    return row.courses


def write_page(report: Report) -> None:
    """Replaces what lies between the page's markers. Refuses a report with holes in it."""
    lacking = [*report.failures, *(name for name in SECTIONS if name not in report.sections)]
    if lacking:
        raise BenchError(f"{PAGE.name} is unchanged, for want of: {', '.join(lacking)}")
    before, _, rest = PAGE.read_text("utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchError(f'{PAGE}: needs the line "{BEGIN}" and then "{END}"')
    figures = [
        f"Hardware: {report.machine}. {report.summary()}",
        f"![Tickwire's cost divided by its peer's, for each figure below](../images/{CHART.name})",
        report.markdown(),
    ]
    lags = _courses(report, "links", links.CHARTED_ROW)
    delays = _courses(report, "loss", loss.CHARTED_ROW)
    LAG_CHART.write_text(lag_svg(*lags), "utf-8")
    LOSS_CHART.write_text(loss_svg(*delays), "utf-8")
    CHART.write_text(chart_svg(report), "utf-8")
    PAGE.write_text(before + "\n\n".join([BEGIN, *figures]) + f"\n{END}{after}", "utf-8")
