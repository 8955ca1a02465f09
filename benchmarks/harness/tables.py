"""Figures beside others, as Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Row:
    """With `at_most` the ratio is figure / other. With `faster` it is other / figure, and must reach that."""

    work: str
    figure: float
    beside: str
    other: float
    at_most: float | None = None
    faster: float | None = None
    unit: Literal["s", "ms", "MB"] = "s"

    @property
    def ratio(self) -> float:
        return self.other / self.figure if self.faster else self.figure / self.other

    @property
    def verdict(self) -> str:
        if self.faster:
            return f"{self.faster:g}× faster: {'met' if self.ratio >= self.faster else '**missed**'}"
        if self.at_most:
            return f"at most {self.at_most:g}×: {'met' if self.ratio <= self.at_most else '**missed**'}"
        return ""


def table(rows: Iterable[Row]) -> str:
    lines = ["| Work | Figure | Beside | Ratio | Target |", "|---|---|---|---|---|"]
    for row in rows:
        beside = f"{row.beside}: {_number(row.other)} {row.unit}"
        ratio = f"{_number(row.ratio)}×{' faster' if row.faster else ''}"
        lines.append(
            f"| {row.work} | {_number(row.figure)} {row.unit} | {beside} | {ratio} | {row.verdict} |"
        )
    return "\n".join(lines)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
