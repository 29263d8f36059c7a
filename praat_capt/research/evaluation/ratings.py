"""A user's table of ratings, with a row per recording or per speaker."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import SOUND_SUFFIXES, Row
from praat_capt.research.evaluation.answer_files import csv_rows
from praat_capt.research.evaluation.tokens import Token

Cells = Sequence[tuple[Hashable, float | str] | None]
"""For each token, what was rated and its rating."""

ANY_RATING = ("rating", "nativeness", "intelligibility")
"""These names stand for whatever was rated, unless a column has the name."""

_NOT_RATINGS = {"file", "speaker", "group", "sex", "tier", "channel", "listener", "rater"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "--undefined--"}


@dataclass(frozen=True)
class Ratings:
    path: Path
    keys: tuple[str, ...]
    """`file`, `speaker`, or both."""
    columns: tuple[str, ...]
    rows: Sequence[Row]

    @classmethod
    def read(cls, path: Path) -> "Ratings":
        try:
            rows = csv_rows(path, ("file", "speaker"))
        except CaptError as error:
            raise UsageError(str(error)) from None
        columns = tuple(name for row in rows[:1] for name in row if name not in _NOT_RATINGS)
        if not columns:
            raise UsageError(f"{path} has no ratings. Add a column of them, and a row each.")
        return cls(path, tuple(key for key in ("file", "speaker") if key in rows[0]), columns, rows)

    def cells(self, tokens: Sequence[Token], wanted: str) -> Cells:
        """A column's value for each token. Several raters' numbers are averaged."""
        column = self._column(wanted)
        # Where a file has several speakers, its rows must say which one they rate.
        speakers = {(token.file, token.speaker) for token in tokens}
        shared_files = len(speakers) > len({file for file, _ in speakers})
        keys = self.keys if shared_files else self.keys[:1]
        values = self._values(keys, column)
        files = _file_keys({token.file for token in tokens}, {name[0] for name in values})
        names = (
            tuple(files[t.file] if key == "file" else _key(t.speaker) for key in keys)
            for t in tokens
        )
        cells = [(name, values[name]) if name in values else None for name in names]
        if tokens and not any(cells):
            hint = ", or use --speaker-from-folder or the like" if keys[0] == "speaker" else ""
            raise UsageError(
                f"{self.path}: no row has a {column} for any of the recordings. "
                f"In its {keys[0]} column, write names like {getattr(tokens[0], keys[0])}{hint}."
            )
        return cells

    def _column(self, wanted: str) -> str:
        if wanted in self.columns:
            return wanted
        # Beside a column of remarks, the one with numbers is meant.
        numeric = [c for c in self.columns if any(number(row[c]) is not None for row in self.rows)]
        if wanted in ANY_RATING and len(numeric or self.columns) == 1:
            return (numeric or self.columns)[0]
        raise UsageError(
            f"{self.path} has no column {wanted}, but {', '.join(self.columns)}. "
            "Name one with --levels-from, or leave only one."
        )

    def _values(self, keys: Sequence[str], column: str) -> dict[tuple[str, ...], float | str]:
        rows = [row for row in self.rows if row[column].lower() not in _MISSING]
        numeric = any(number(row[column]) is not None for row in rows)
        # 1.200 is a plain number, unless commas mark this table's decimals.
        marks = ",." if any("," in row[column] for row in rows) else ","
        texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for row in rows:
            name, text = tuple(_key(row[key]) for key in keys), row[column]
            place = f'{self.path}, line {row.line}: the {column} "{text}"'
            if numeric and (
                number(text) is None or re.fullmatch(rf"[1-9]\d{{0,2}}[{marks}]\d{{3}}", text)
            ):
                raise UsageError(f"{place} is not a plain number. Write it like 3.5 or 1200.")
            if not numeric and texts[name] not in ([], [text]):
                raise UsageError(f"{place} contradicts an earlier row. Keep one of them.")
            texts[name] = [*texts[name], text] if numeric else [text]
        return {
            name: statistics.fmean(number(text) or 0 for text in found) if numeric else found[0]
            for name, found in texts.items()
        }


def number(text: str) -> float | None:
    """A rating as people type it: 3.5, 3,5 or 85%."""
    try:
        value = float(text.removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _key(name: str) -> str:
    """Without what spreadsheets and typists change: case, slashes, extensions and leading zeros."""
    name = name.casefold().replace("\\", "/").removeprefix("./")
    suffix = PurePosixPath(name).suffix
    name = name.removesuffix(suffix) if suffix in (*SOUND_SUFFIXES, ".textgrid") else name
    return str(int(name)) if name.isdecimal() else name


def _file_keys(files: set[str], listed: set[str]) -> dict[str, str]:
    """A file is listed by its path, or by its bare name if no other file has that name."""
    by_name = defaultdict(list)
    for file in files:
        by_name[_key(PurePosixPath(file).name)].append(file)
    return {
        file: name if len(namesakes) == 1 and _key(file) not in listed else _key(file)
        for name, namesakes in by_name.items()
        for file in namesakes
    }
