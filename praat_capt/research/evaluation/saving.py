"""Tables of results as CSV files."""

from collections.abc import Iterable
from pathlib import Path

from praat_capt.output.tables import cell, writing
from praat_capt.research.evaluation.tables import Table


def save_tables(tables: Iterable[Table], folder: Path) -> None:
    for table in tables:
        columns = _distinct(table.columns)
        with writing(folder / f"{table.name}.csv", columns) as add:
            for row in table.rows:
                add(dict(zip(columns, map(cell, row), strict=True)))


def _distinct(columns: Iterable[str]) -> list[str]:
    """Users' labels and names serve as columns, and may repeat another column's name."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names
