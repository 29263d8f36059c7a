"""The three tasks' records as tables. A record's fields are its table's columns."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from praat_capt.errors import Problem
from praat_capt.output.tables import Table, cell
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.proficiency import PhoneScore, Summary, Utterance, WordScore, pool
from praat_capt.tasks.proficiency.fluency import Fluency, Sums
from praat_capt.tasks.vowels import TrackPoint, Vowel

_RECORDS = {
    "vowels": Vowel,
    "tracks": TrackPoint,
    "stops": Stop,
    "phones": PhoneScore,
    "words": WordScore,
    "utterances": Utterance,
}


@dataclass(frozen=True)
class Records:
    """One speaker in one recording. A task that was not run has none."""

    vowels: tuple[Vowel, ...] = ()
    tracks: tuple[TrackPoint, ...] = ()
    stops: tuple[Stop, ...] = ()
    phones: tuple[PhoneScore, ...] = ()
    words: tuple[WordScore, ...] = ()
    utterances: tuple[Utterance, ...] = ()
    problems: tuple[Problem, ...] = ()
    summary: Summary | None = None


@dataclass(frozen=True)
class Spoken:
    """Records, and what the tables say of where they come from."""

    file: str
    speaker: str
    records: Records
    details: Mapping[str, object]
    """The last columns of recordings.csv."""


def tables(parts: Sequence[Spoken]) -> dict[str, Table]:
    """Every table but the speakers', which may span more recordings than these."""
    made = {
        name: Table(
            ["file", "speaker", *_columns(kind)],
            [
                [cell(part.file), cell(part.speaker), *_cells(record, kind)]
                for part in parts
                for record in getattr(part.records, name)
            ],
        )
        for name, kind in _RECORDS.items()
    }
    made["recordings"] = Table(
        ["file", "speaker", *summary_cells(None), *(parts[0].details if parts else ())],
        [_recording_row(part) for part in parts],
    )
    made["problems"] = Table(
        ["file", *_columns(Problem), "speaker"],
        [
            [cell(part.file), *_cells(problem, Problem), cell(part.speaker)]
            for part in parts
            for problem in part.records.problems
        ],
    )
    return made


def bare_columns() -> dict[str, list[str]]:
    """The header rows of a folder without results."""
    empty = tables([Spoken("", "", Records(), {"alignment": ""})])
    columns = {name: list(table.columns) for name, table in empty.items() if name != "tracks"}
    return columns | {"speakers": ["speaker", *summary_cells(None)]}


def summary_cells(summary: Summary | None) -> dict[str, str]:
    """The columns that recordings.csv and speakers.csv share."""
    columns = [*_columns(Summary), *_columns(Fluency)]
    if summary is None:
        return dict.fromkeys(columns, "")
    cells = _cells(summary, Summary) + _cells(summary.timing, Fluency)
    return dict(zip(columns, cells, strict=True))


def pooled_cells(stored: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The same for several summaries, each as `asdict` gave it."""
    summaries = [
        Summary(**{**item, "timing": Fluency(sums=Sums(**item["timing"]["sums"]))})
        for item in stored
    ]
    return summary_cells(pool(summaries) if summaries else None)


def _recording_row(part: Spoken) -> list[str]:
    summary: Iterable[str] = summary_cells(part.records.summary).values()
    return [cell(part.file), cell(part.speaker), *summary, *map(cell, part.details.values())]


@functools.cache
def _columns(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.metadata.get("column", True))


def _cells(record: object, kind: type) -> list[str]:
    return [cell(getattr(record, column)) for column in _columns(kind)]
