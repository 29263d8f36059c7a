"""CSV files that R, pandas, spreadsheets and Praat all read as they are meant."""

import contextlib
import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from praat_capt.ownership import OutputFolder

# A bare @ or @U is X-SAMPA, and does nothing in a spreadsheet.
_FORMULA = re.compile(r"'*\s*(=|[+-](?!(\d+(\.\d*)?([eE][+-]?\d+)?)?$)|@.*[(|!=+])")
_FORMULA_STARTS = frozenset("'=+-@ \t")
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Callable[[], Iterable[Sequence[str]]]
    """Makes them as they are needed: as text, they take far more memory than their records."""

    def dicts(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows())


def cell(value: object) -> str:
    """A value as text on one line. Numbers lose no digits, and a missing one is empty."""
    if value is None:
        return ""
    if isinstance(value, float):
        return float.__repr__(value) if math.isfinite(value) else ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    text = str(value)
    return text if text.isprintable() else _LINE_BREAK.sub(" ", text)


class RowWriter:
    """Call it with a row to add that."""

    def __init__(self, file: TextIO, columns: Sequence[str]) -> None:
        self.flush = file.flush
        self._columns = columns
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(map(_inert, columns))

    def __call__(self, row: Mapping[str, str]) -> None:
        self._writer.writerow([_inert(row.get(column, "")) for column in self._columns])


@contextlib.contextmanager
def writing_table(folder: OutputFolder, name: str, columns: Sequence[str]) -> Iterator[RowWriter]:
    """NAME.csv, which appears only once it is complete."""
    with folder.replacing(f"{name}.csv") as file:
        text = io.TextIOWrapper(file, "utf-8", errors="backslashreplace", newline="")
        yield RowWriter(text, columns)
        text.detach()


def read_table(folder: Path, name: str) -> Iterator[dict[str, str]]:
    """The rows of one of a results folder's tables, with their text as it was."""
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = csv.reader(file)
        columns = list(map(_plain, next(lines, ())))
        for cells in filter(None, lines):
            cells += [""] * (len(columns) - len(cells))
            texts = map(_plain, cells) if "'" in "".join(cells) else cells
            yield dict(zip(columns, texts, strict=False))


def _inert(text: str) -> str:
    return f"'{text}" if text[:1] in _FORMULA_STARTS and _FORMULA.match(text) else text


def _plain(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
