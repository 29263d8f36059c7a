"""A result as a table, for the terminal or a CSV file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.research.evaluation.metrics import Estimate

Cell = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    name: str
    """Of its file, without the extension."""
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def text(self) -> str:
        lines = [list(self.columns), *([_shown(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.title, *aligned])


def _shown(cell: Cell) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else str(cell)
