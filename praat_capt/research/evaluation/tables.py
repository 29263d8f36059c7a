"""A result as a table, for the terminal or a CSV file."""

import contextlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from praat_capt.output.tables import cell, writing_table
from praat_capt.ownership import OutputFolder

Cell = str | int | float | None

PLOT = "features.png"
_TABLES = {
    "evaluate": "summary runs classes confusions by_phone by_speaker predictions anova tukey",
    "agree": "summary pairs confusions boundaries groups chi_square items",
    "score": "speakers answers listeners accuracy vowels confusions chi_square models",
}
"""Every table that each command may write."""
_FILES = {command: [f"{name}.csv" for name in names.split()] for command, names in _TABLES.items()}
_FILES["evaluate"].append(PLOT)


@dataclass(frozen=True)
class StudyTable:
    name: str
    """Of its file, without the extension."""
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def text(self) -> str:
        lines = [list(self.columns), *(list(map(_shown, row)) for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.title, *aligned])

    def save(self, folder: OutputFolder) -> None:
        columns = _distinct(self.columns)
        with writing_table(folder, self.name, columns) as add:
            for row in self.rows:
                add(dict(zip(columns, map(cell, row), strict=True)))


def replace_tables(folder: OutputFolder, command: str, tables: Iterable[StudyTable]) -> None:
    """An earlier run's files go first, so that not even a full disk leaves two runs mixed."""
    # These two commands may have shared the folder, and `agree` has a subfolder for each tier.
    known = _FILES["evaluate"] + _FILES["agree"]
    earlier = [name for name in folder.written() if PurePath(name).name in known]
    for name in (*_FILES[command], *earlier):
        folder.remove(name)
        if subfolder := name.rpartition("/")[0]:
            with contextlib.suppress(OSError):  # it stays while anything is in it
                (folder.path / subfolder).rmdir()
    for table in tables:
        table.save(folder)


def _distinct(columns: Iterable[str]) -> list[str]:
    """Users' labels and names serve as columns, and may repeat another column's name."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names


def _shown(value: Cell) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else str(value)
