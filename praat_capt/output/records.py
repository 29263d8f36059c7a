"""Results as tables. A record's fields are its table's columns."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any

from praat_capt.errors import Problem
from praat_capt.output.tables import Table, cell
from praat_capt.pipeline import SpeakerResult
from praat_capt.tasks.feedback import Mispronunciation
from praat_capt.tasks.proficiency import Summary, pool
from praat_capt.tasks.proficiency.fluency import Fluency, Sums
from praat_capt.tasks.table import NO_COLUMN, TASKS

_SPEAKER_FACTS = ("sex", "group", "session")


def tables(takes: Sequence[SpeakerResult], language: str, **paths: str) -> dict[str, Table]:
    """The speakers' table has no rows yet, as it may span more recordings than these."""
    made = {}
    kinds = {
        name: getattr(task.steps, record)
        for task in TASKS.values()
        for name, record in task.records.items()
    }
    for name, kind in (kinds | {"errors": Mispronunciation}).items():
        rows = functools.partial(_rows, takes, name, kind)
        made[name] = Table(["file", "speaker", *_columns(kind)], rows)
    for task in (task for task in TASKS.values() if task.phone_kind):
        made[task.table] = _with_conditions(made[task.table], takes, task.table)
    summary = list(summary_cells(None))
    extras = [{"lag_s": take.lag_s or None, "session": take.speaker.session} for take in takes]
    used = [name for name in ("lag_s", "session") if any(extra[name] for extra in extras)]
    last = ["tiers_read", *used]
    made["recordings"] = Table(
        ["file", "speaker", *summary, "alignment", "language", "tier", "channel", *paths, *last],
        lambda: [
            _recording_row(take, language, paths.values()) + [cell(extra[name]) for name in used]
            for take, extra in zip(takes, extras, strict=True)
        ],
    )
    made["problems"] = Table(
        ["file", *_columns(Problem), "speaker"],
        lambda: [
            [cell(take.file), *_cells(problem, Problem), cell(take.speaker.name)]
            for take in takes
            for problem in take.problems
        ],
    )
    return made | {"speakers": Table(["speaker", *summary], list)}


def _rows(takes: Sequence[SpeakerResult], name: str, kind: type) -> Iterator[list[str]]:
    for take in takes:
        origin = _origin(take)
        yield from (origin + _cells(item, kind) for item in getattr(take, name))


def _with_conditions(table: Table, takes: Sequence[SpeakerResult], name: str) -> Table:
    """A table of tokens with what users analyse them by: who speaks, and their other tiers."""
    tiers = (column for take in takes for column in take.other_tiers)
    columns = [*_SPEAKER_FACTS, *dict.fromkeys(tiers)]

    def rows() -> Iterator[list[str]]:
        conditions = (
            {fact: getattr(take.speaker, fact) for fact in _SPEAKER_FACTS} | take.labels_of(token)
            for take in takes
            for token in getattr(take, name)
        )
        for row, own in zip(table.rows(), conditions, strict=True):
            yield [*row, *map(cell, map(own.get, columns))]

    return Table([*table.columns, *columns], rows)


def speaker_entry(take: SpeakerResult) -> dict[str, Any]:
    """What the speakers' table needs of one recording, in a form that can be stored."""
    return {
        "speaker": take.speaker.name,
        "sex": take.speaker.sex,
        "group": take.speaker.group,
        "session": take.speaker.session,
        "session_number": take.speaker.session_number,
        "cells": summary_cells(take.summary),
        "summary": take.summary and asdict(take.summary),
    }


def summary_cells(summary: Summary | None) -> dict[str, str]:
    """The columns that recordings.csv and speakers.csv share."""
    columns = [*_columns(Summary), *_columns(Fluency), "nativeness"]
    if summary is None:
        return dict.fromkeys(columns, "")
    cells = _cells(summary, Summary) + _cells(summary.timing, Fluency) + [cell(summary.nativeness)]
    return dict(zip(columns, cells, strict=True))


def pooled_cells(stored: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The same for several summaries, each as `asdict` gave it."""
    summaries = [
        Summary(**{**item, "timing": Fluency(sums=Sums(**item["timing"]["sums"]))})
        for item in stored
    ]
    return summary_cells(pool(summaries) if summaries else None)


def _origin(take: SpeakerResult) -> list[str]:
    return [cell(take.file), cell(take.speaker.name)]


def _recording_row(take: SpeakerResult, language: str, paths: Iterable[str]) -> list[str]:
    said = take.transcription
    source = "transcribed" if said.has_recognised_words else said.source
    details = source, language, take.prefix, take.channel, *paths, take.tiers_read
    return [*_origin(take), *summary_cells(take.summary).values(), *map(cell, details)]


@functools.cache
def _columns(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.metadata != NO_COLUMN)


def _cells(record: object, kind: type) -> list[str]:
    return list(map(cell, attrgetter(*_columns(kind))(record)))
