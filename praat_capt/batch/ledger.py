"""Which recordings the tables hold, and whether the tables are up to date.

Earlier runs' recordings keep their rows. A failed one has none, whatever it once had.
"""

import contextlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from praat_capt.batch.folder import FORMAT, ResultsFolder, StoredState
from praat_capt.batch.plan import RunPlan, digest_of, same_file
from praat_capt.batch.tables import TABLES, Layout, write_tables
from praat_capt.errors import UsageError
from praat_capt.files import file_hash, stamp, write_atomically


@dataclass(frozen=True)
class Update:
    has_new_tables: bool = False
    has_rows: bool = False
    backups: tuple[Path, ...] = ()
    """Of the user's files that had a table's name, and of tables that the user changed."""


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
    current: Collection[str],
    failures: Mapping[str, Mapping[str, str]],
    unreadable: Mapping[str, str],
) -> Update:
    """Write the tables if anything has changed.

    `current` and `failures` are this run's recordings, each failure with its sound and reason.
    """
    folder = run.folder
    ledger = _read(folder.private / "tables.json")
    failed = {
        file: failure
        for file, failure in ledger.get("failures", {}).items()
        if file not in current and folder.locate(failure["sound"]).exists()
    } | dict(failures)
    notes = [*((file, failure["reason"]) for file, failure in failed.items()), *unreadable.items()]
    listed: dict[str, Layout] = {}
    layouts: dict[str, Layout] = {}
    known = set(failed)
    for state in folder.states():
        known.add(state.file)
        if state.file in failed:
            continue
        stays, note = (True, "") if state.file in current else _standing(state, run)
        if stays:
            listed[state.file] = layouts.setdefault(str(state.columns), state.columns)
        if note:
            notes.append((state.file, note))
    notes.sort()
    sources = list(map(stamp, folder.state_files())), len(listed), notes
    if ledger.get("tables") == digest_of(sources, _table_stamps(folder)):
        return Update(has_rows=bool(listed))
    copies = {
        path.name: folder.back_up(path, path.stem)
        for path in _tables(folder)
        if file_hash(path) not in (None, ledger.get("hashes", {}).get(path.name))
    }
    write_tables(folder, dict(sorted(listed.items())), notes, known)
    made = digest_of(sources, _table_stamps(folder))
    hashes = {path.name: file_hash(path) for path in _tables(folder)}
    ledger = {"format": FORMAT, "failures": failed, "tables": made, "hashes": hashes}
    write_atomically(folder.private / "tables.json", json.dumps(ledger).encode())
    for name, copy in copies.items():
        if file_hash(copy) == hashes[name]:  # a run was cut off, or `.capt` was lost
            copy.unlink()
    return Update(True, bool(listed), tuple(filter(Path.exists, copies.values())))


def _read(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return {}


def _tables(folder: ResultsFolder) -> list[Path]:
    return [folder.path / f"{name}.csv" for name in TABLES]


def _table_stamps(folder: ResultsFolder) -> list[list[int] | None]:
    return [stamp(path) if path.exists() else None for path in _tables(folder)]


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
