"""A results folder's tables, by speaker. Only the columns that the report shows are kept."""

import csv
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from praat_capt.errors import CaptError, UsageError
from praat_capt.output.tables import read_table

_Record = TypeVar("_Record")


@dataclass(frozen=True, slots=True)
class WordRow:
    word: str
    start: float | None
    end: float | None
    score: float | None
    flagged: bool
    feedback: str
    stress_expected: float | None
    stress_heard: float | None


@dataclass(frozen=True, slots=True)
class VowelRow:
    start: float
    end: float
    target: str
    stress: float | None
    heard: str
    overlap: bool
    f1_50: float | None
    f2_50: float | None
    f3_50: float | None


@dataclass(frozen=True, slots=True)
class ConsonantRow:
    start: float
    end: float
    target: str
    overlap: bool


@dataclass(frozen=True, slots=True)
class ErrorRow:
    word: str
    start: float
    end: float
    kind: str
    target: str
    heard: str
    confidence: float | None
    advice: str


@dataclass(frozen=True, slots=True)
class StopRow:
    start: float
    end: float
    label: str
    target: str
    expected: str
    overlap: bool
    vot_ms: float | None


@dataclass(frozen=True, slots=True)
class UtteranceRow:
    start: float
    end: float
    total: float | None
    accuracy: float | None
    fluency: float | None
    prosody: float | None


@dataclass(frozen=True, slots=True)
class RecordingRow:
    file: str
    audio: str
    channel: float | None
    language: str
    total: float | None
    lag_s: float | None
    session: str


@dataclass(frozen=True, slots=True)
class SpeakerRow:
    group: str
    session: str
    total: float | None
    accuracy: float | None
    fluency: float | None
    prosody: float | None
    completeness: float | None
    level: str
    wpm: float | None
    syllables_per_s: float | None
    pauses: float | None
    pause_s: float | None


@dataclass(frozen=True, slots=True)
class ProblemRow:
    file: str
    start: float | None
    reason: str


@dataclass(frozen=True, eq=False)
class RecordingRows:
    """One speaker in one recording."""

    recording: RecordingRow
    words: list[WordRow] = field(default_factory=list)
    vowels: list[VowelRow] = field(default_factory=list)
    consonants: list[ConsonantRow] = field(default_factory=list)
    stops: list[StopRow] = field(default_factory=list)
    errors: list[ErrorRow] = field(default_factory=list)
    utterances: list[UtteranceRow] = field(default_factory=list)
    others: list["RecordingRows"] = field(default_factory=list, repr=False)
    """The other speakers in the recording."""

    @property
    def spans(self) -> list[tuple[float, float]]:
        """Where the speaker speaks: their words, or else whatever was measured."""
        words = [(w.start, w.end) for w in self.words if w.start is not None and w.end is not None]
        tables = (self.utterances, self.vowels, self.stops)
        return words or sorted((token.start, token.end) for table in tables for token in table)


@dataclass(frozen=True)
class SpeakerRows:
    """A speaker, or one of their sessions."""

    name: str
    summary: SpeakerRow
    takes: list[RecordingRows] = field(default_factory=list)
    sessions: list["SpeakerRows"] = field(default_factory=list)

    @property
    def vowels(self) -> list[VowelRow]:
        return [vowel for take in self.takes for vowel in take.vowels]

    @property
    def stops(self) -> list[StopRow]:
        return [stop for take in self.takes for stop in take.stops]


_TOKEN_TABLES: dict[str, type[Any]] = {
    "words": WordRow,
    "vowels": VowelRow,
    "consonants": ConsonantRow,
    "stops": StopRow,
    "errors": ErrorRow,
    "utterances": UtteranceRow,
}
_OPTIONAL = dict.fromkeys(("lag_s", "session", "stress_expected", "stress_heard"), "")
"""Columns that only some folders have."""
_PARSERS: dict[Any, Callable[[str], Any]] = {
    str: sys.intern,
    float: float,
    float | None: lambda cell: float(cell) if cell else None,
    bool: lambda cell: cell.upper() == "TRUE",
}


def read_speakers(folder: Path) -> list[SpeakerRows]:
    if not (folder / "recordings.csv").is_file():
        raise UsageError(
            f"{folder} is not a results folder: it has no recordings.csv. "
            "Give the folder that `praat-capt annotate` wrote."
        )
    speakers = {
        name: SpeakerRows(name, row)
        for (_, name), row in _read(folder / "speakers.csv", SpeakerRow)
    }
    takes = {key: RecordingRows(row) for key, row in _read(folder / "recordings.csv", RecordingRow)}
    by_file: dict[str, list[RecordingRows]] = {}
    try:
        for (file, name), take in sorted(takes.items(), key=lambda item: _natural(item[0][0])):
            speakers[name].takes.append(take)
            for other in by_file.setdefault(file, []):
                other.others.append(take)
                take.others.append(other)
            by_file[file].append(take)
        for (_, name), row in _read(folder / "sessions.csv", SpeakerRow):
            if own := [t for t in speakers[name].takes if t.recording.session == row.session]:
                speakers[name].sessions.append(SpeakerRows(name, row, own))
        for table, record in _TOKEN_TABLES.items():
            for key, token in _read(folder / f"{table}.csv", record):
                getattr(takes[key], table).append(token)
    except KeyError:
        raise CaptError(
            f"The tables in {folder} do not list the same recordings and speakers. "
            "Run `praat-capt annotate` again to rebuild them."
        ) from None
    return [speakers[name] for name in sorted(speakers, key=_natural) if speakers[name].takes]


def _natural(name: str) -> list[Any]:
    """So that S2 comes before S10."""
    parts = re.split(r"([0-9]+)", unicodedata.normalize("NFD", name.casefold()))
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]


def read_problems(folder: Path) -> list[ProblemRow]:
    return [row for _, row in _read(folder / "problems.csv", ProblemRow)]


def _read(path: Path, record: type[_Record]) -> Iterator[tuple[tuple[str, str], _Record]]:
    """Each row's file and speaker, and its record. A corpus's rows do not fit in memory."""
    if not path.exists():  # its task was not run
        return
    parsers = [(column.name, _PARSERS[column.type]) for column in fields(record)]  # type: ignore[arg-type]
    try:
        for row in read_table(path.parent, path.stem):
            key = row.get("file", ""), row.get("speaker", "")
            cells = _OPTIONAL | row
            yield key, record(*(parse(cells[name]) for name, parse in parsers))
    except (KeyError, ValueError, csv.Error):
        raise CaptError(
            f"{path} is not as `praat-capt annotate` wrote it; a spreadsheet may have saved it. "
            "Run annotate again to rebuild the tables."
        ) from None
