"""Tables of answers: Praat's ResultsMFC and Table objects in any of its formats, and CSV files."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from praat_capt.errors import CaptError
from praat_capt.files import (
    MAX_TEXT_BYTES,
    Row,
    check_file,
    name_for_praat,
    praat_reason,
    read_table,
)

_SUFFIXES = (".resultsmfc", ".table", ".csv", ".tsv", ".txt", "")
_PRAAT_OBJECT = re.compile(rb'(?:ooTextFile[^"]*"[^"]*"|ooBinaryFile.)([A-Za-z]+)', re.DOTALL)


def answer_files(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.iterdir())
        if file.is_file() and file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")
    ]


def read_rows(path: Path, items: Sequence[str]) -> list[Row]:
    """The rows of a table that has one of the columns `items`."""
    check_file(path, MAX_TEXT_BYTES)
    with path.open("rb") as file:
        opening = file.read(200).replace(b"\0", b"")  # it may be UTF-16
    kind = _PRAAT_OBJECT.search(opening)
    if kind and kind[1] not in (b"ResultsMFC", b"Table"):
        raise CaptError(
            f"{path} holds a Praat {kind[1].decode()}, not answers. "
            "After an experiment, click Extract results and save that object."
        )
    rows = _praat_rows(path) if kind else csv_rows(path, items)
    if not rows or not set(items) & set(rows[0]):
        raise CaptError(f"{path} holds no answers under a {items[0]} column or the like. Check it.")
    for row in rows:
        if "stimulus" in row:  # Praat appends the words that were on the buttons
            row["stimulus"] = row["stimulus"].partition("|")[0]
        if row.get("response") == "?":  # and writes this for no answer
            row["response"] = ""
    return rows


def csv_rows(path: Path, items: Sequence[str]) -> list[Row]:
    """Under a header with any one of the columns `items`."""
    errors = []
    for column in items:
        try:
            return read_table(path, [column])
        except CaptError as error:
            errors.append(error)
    raise next((error for error in errors if "no header row" not in str(error)), errors[0])


def _praat_rows(path: Path) -> list[Row]:
    try:
        with (
            warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning),
            name_for_praat(path) as name,
        ):
            table = parselmouth.read(name)
        if table.class_name == "ResultsMFC":
            table = call(table, "Collect to Table")
    except parselmouth.PraatError as error:
        raise CaptError(f"{path} is damaged ({praat_reason(error)}). Save it again.") from None
    columns = range(1, call(table, "Get number of columns") + 1)
    header = [call(table, "Get column label", column) for column in columns]
    rows = []
    for line in range(1, call(table, "Get number of rows") + 1):
        rows.append(Row({name.lower(): call(table, "Get value", line, name) for name in header}))
        rows[-1].line = line
    return rows
