"""A results folder's tables, put together one recording at a time, so that memory stays flat.

Earlier runs' recordings keep their rows. A failed one has none, whatever it once had.
"""

import contextlib
import itertools
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from praat_capt.batch.finding import RecordingFiles, lone_grids
from praat_capt.batch.folder import FORMAT, ResultsFolder, StoredState
from praat_capt.batch.plan import RunPlan, digest_of
from praat_capt.errors import UsageError
from praat_capt.files import file_hash, same_file, stamp, write_atomically
from praat_capt.output.speakers import SPEAKER_COLUMNS, session_rows, speaker_row
from praat_capt.output.tables import cell, read_table, writing_table
from praat_capt.output.vowel_summary import SUMMARY_COLUMNS, VowelSummary
from praat_capt.tasks import table

TABLES = (
    *table.TABLES,
    "errors",
    "recordings",
    "speakers",
    "sessions",
    "vowel_summary",
    "problems",
)

_LONE = (
    "belongs to no recording, so nothing in it is in the tables; "
    "give it the name of its sound, or of the result that it stands for"
)

Layout = dict[str, list[str]]
"""Each table's columns."""
_Rows = Iterator[tuple[str, dict[str, str]]]
"""Each with the name of its table."""
_Spoken = dict[str, list[str]]
"""Each speaker's summaries, one for each recording, in JSON since that takes least room."""


@dataclass(frozen=True)
class TablesUpdate:
    is_new: bool
    has_rows: bool
    lone_grids: list[Path]
    """TextGrids that belong to no recording."""


def check_tables(run: RunPlan) -> None:
    """Refuse to write a table over an input."""
    for given in run.inputs.speakers, run.settings.label_map:
        if any(same_file(given, path) for path in _tables(run.folder)):
            raise UsageError(
                f"{given} is an input, and a table of results would replace it.",
                "Rename it, or choose another folder with {-o}.",
            )


def update_tables(
    run: RunPlan,
    recordings: Sequence[RecordingFiles],
    failures: Mapping[str, str],
    unreadable: Mapping[str, str],
) -> TablesUpdate:
    """Write the tables if anything has changed. `failures` holds reasons, by recording."""
    folder = run.folder
    ledger, states = _read(folder.private / "tables.json"), list(folder.states())
    for name, content in ledger.get("hashes", {}).items():  # release 0.1.0 kept its receipts here
        folder.outputs.claim(name, content)
    sounds = {files.file: folder.relative(files.sound) for files in recordings}
    known_sounds = set(sounds.values())
    failed = {
        file: failure
        for file, failure in ledger.get("failures", {}).items()
        if file not in sounds and failure["sound"] not in known_sounds
        if folder.locate(failure["sound"]).exists()
    } | {file: {"sound": sounds[file], "reason": reason} for file, reason in failures.items()}
    notes = [*((file, failure["reason"]) for file, failure in failed.items()), *unreadable.items()]
    listed: dict[str, Layout] = {}
    layouts: dict[str, Layout] = {}
    for state in (state for state in states if state.file not in failed):
        stays, note = (True, "") if state.file in sounds else _standing(state, run)
        if stays:
            listed[state.file] = layouts.setdefault(str(state.columns), state.columns)
        notes += [(state.file, note)] * bool(note)
    known_sounds |= {path for state in states for path in (state.sound, state.decoded) if path}
    stateless = _stateless(folder, {*failed, *(state.file for state in states)}, known_sounds)
    used = {path for state in states for path in (state.textgrid, *state.companions)}
    used |= {folder.relative(files.grid) for files in recordings if files.grid}
    used |= {folder.relative(folder.result(file)) for file in failed}
    lone = _unused_grids(run, used | {row["textgrid"] for row in stateless})
    notes = sorted([*notes, *((path.stem, f"{folder.relative(path)} {_LONE}") for path in lone)])
    sources = list(map(stamp, folder.state_files())), len(listed), notes
    is_new = ledger.get("tables") != digest_of(sources, _table_stamps(folder))
    if is_new:
        _write(folder, dict(sorted(listed.items())), notes, stateless)
        made = digest_of(sources, _table_stamps(folder))
        ledger = {"format": FORMAT, "failures": failed, "tables": made}
        write_atomically(folder.private / "tables.json", json.dumps(ledger).encode())
    return TablesUpdate(is_new, bool(listed), lone)


def _unused_grids(run: RunPlan, used: Collection[str]) -> list[Path]:
    inputs = run.inputs
    is_whole = inputs.textgrids and all(path.is_dir() for path in inputs.paths)
    folders = [*inputs.paths, run.folder.path, *([inputs.textgrids] if is_whole else [])]
    found = {run.folder.relative(path): path for path in lone_grids(filter(None, folders))}
    return [path for relative, path in found.items() if relative not in used]


def _stateless(
    folder: ResultsFolder, files: Collection[str], sounds: Collection[str]
) -> list[dict[str, str]]:
    """The rows of recordings.csv for recordings that only the tables still know of."""
    return [
        row
        for row in _on_disk(folder, "recordings")
        if row.keys() >= {"file", "speaker", "audio", "textgrid"}
        if row["file"] not in files and row["audio"] not in sounds
        if folder.locate(row["textgrid"]).exists()
        # A sound that has left its folder may have come back under another name.
        if (audio := folder.locate(row["audio"])).exists() or not audio.parent.exists()
    ]


def _standing(state: StoredState, run: RunPlan) -> tuple[bool, str]:
    """Whether the rows of a recording that this run did not include stay, and what to say of it."""
    sound, result = run.folder.locate(state.sound), run.folder.locate(state.textgrid)
    if not sound.exists():
        # Anywhere else, it may only be on a disk that is not there today.
        if not any(sound.is_relative_to(path.resolve()) for path in run.inputs.paths):
            return result.exists() or not result.parent.exists(), ""
        is_left = result.exists()
        return False, "its sound is gone from the input, so its rows were left out" * is_left
    if not result.exists():
        return False, "its result was removed, so its rows were left out"
    hashes = {state.textgrid: state.textgrid_hash, **state.companions}
    is_same = all(file_hash(run.folder.locate(path)) == old for path, old in hashes.items())
    if not is_same or stamp(sound)[:2] != state.sound_stamp[:2]:
        return True, "its files have changed since its rows were made; annotate it again"
    return True, ""


def _write(
    folder: ResultsFolder,
    layouts: Mapping[str, Layout],
    notes: Sequence[tuple[str, str]],
    stateless: Sequence[Mapping[str, str]],
) -> None:
    """Write the rows of the recordings in `layouts`. `notes` are problems of whole recordings."""
    columns = _columns(folder, list(layouts.values()), has_stateless=bool(stateless))
    spoken: _Spoken = {}
    rows = itertools.chain(
        (("problems", {"file": cell(file), "reason": cell(reason)}) for file, reason in notes),
        (row for file in layouts for row in _rows_of(folder, file, layouts[file], spoken)),
        _speaker_rows(spoken),
        _kept_rows(folder, stateless, spoken) if stateless else (),
    )
    with contextlib.ExitStack() as stack:
        add = {
            name: stack.enter_context(writing_table(folder.outputs, name, names))
            for name, names in columns.items()
        }
        for name, row in _with_vowel_summary(rows):
            add[name](row)
        for writer in add.values():  # so that a full disk replaces none of the tables, not some
            writer.flush()
    if "tracks" not in columns:
        folder.outputs.remove("tracks.csv")


def _with_vowel_summary(rows: _Rows) -> _Rows:
    summary = VowelSummary()
    for name, row in rows:
        if name == "vowels":
            summary.add(row)
        yield name, row
    yield from (("vowel_summary", row) for row in summary.rows())


def _columns(
    folder: ResultsFolder, layouts: list[Layout], has_stateless: bool
) -> dict[str, list[str]]:
    """Of all the recordings together, since another release may have done some of them."""
    if not layouts:
        from praat_capt.output.records import tables

        empty = tables([], "").items()
        layouts.append({name: list(made.columns) for name, made in empty if name != "tracks"})
    layouts.append({"speakers": list(SPEAKER_COLUMNS), "vowel_summary": list(SUMMARY_COLUMNS)})
    if has_stateless:
        firsts = {name: next(_on_disk(folder, name), None) for name in TABLES}
        layouts.append({name: list(row) for name, row in firsts.items() if row})
    merged: dict[str, dict[str, None]] = {}
    for layout in layouts:
        for name, columns in layout.items():
            merged.setdefault(name, {}).update(dict.fromkeys(columns))
    merged["sessions"] = dict.fromkeys(["speaker", "session", *merged["speakers"]])
    return {name: list(columns) for name, columns in merged.items()}


def _rows_of(folder: ResultsFolder, file: str, layout: Layout, spoken: _Spoken) -> _Rows:
    """A recording's rows. Its speakers' summaries are added to `spoken`."""
    body = folder.body(file)
    if body is None:
        folder.forget(file)
        reason = "its record in .capt was damaged; annotate it again"
        yield "problems", {"file": cell(file), "reason": reason}
        return
    for entry in body.speakers:
        spoken.setdefault(entry["speaker"], []).append(json.dumps(entry))
    for name, rows in body.rows.items():
        yield from ((name, dict(zip(layout[name], row, strict=True))) for row in rows)


def _speaker_rows(spoken: _Spoken) -> _Rows:
    for _, stored in sorted(spoken.items()):
        entries = list(map(json.loads, stored))
        yield "speakers", speaker_row(entries)
        yield from (("sessions", row) for row in session_rows(entries))


def _kept_rows(
    folder: ResultsFolder, stateless: Sequence[Mapping[str, str]], spoken: _Spoken
) -> _Rows:
    """Those of earlier recordings that only the tables still know of."""
    files = {row["file"] for row in stateless}
    speakers = {row["speaker"] for row in stateless} - spoken.keys()
    for name in TABLES:
        is_pooled = name in ("speakers", "sessions")
        column, wanted = ("speaker", speakers) if is_pooled else ("file", files)
        yield from ((name, row) for row in _on_disk(folder, name) if row.get(column) in wanted)


def _on_disk(folder: ResultsFolder, name: str) -> Iterator[dict[str, str]]:
    return read_table(folder.path, name) if (folder.path / f"{name}.csv").exists() else iter(())


def _read(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return {}


def _tables(folder: ResultsFolder) -> list[Path]:
    return [folder.path / f"{name}.csv" for name in TABLES]


def _table_stamps(folder: ResultsFolder) -> list[list[int] | None]:
    return [stamp(path) if path.exists() else None for path in _tables(folder)]
