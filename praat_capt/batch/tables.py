"""The folder's tables, put together one recording at a time, so that memory stays flat."""

import contextlib
import itertools
import json
from collections.abc import Collection, Iterator, Mapping, Sequence

from praat_capt.batch.folder import ResultsFolder
from praat_capt.output.speakers import SPEAKER_COLUMNS, speaker_row
from praat_capt.output.tables import Table, cell, read_table, writing
from praat_capt.tasks import table

TABLES = (*table.TABLES, "recordings", "speakers", "problems")

Layout = dict[str, list[str]]
"""Each table's columns."""
_Rows = Iterator[tuple[str, dict[str, str]]]
"""Each with the name of its table."""
_Spoken = dict[str, list[str]]
"""Each speaker's summaries, one for each recording, in JSON since that takes least room."""


def write_tables(
    folder: ResultsFolder,
    layouts: Mapping[str, Layout],
    notes: Sequence[tuple[str, str]],
    known: Collection[str],
) -> None:
    """Write the rows of the recordings in `layouts`, and keep those of any that is not `known`.

    `notes` are problems of whole recordings.
    """
    stateless = {
        (row["file"], row["speaker"])
        for row in _on_disk(folder, "recordings")
        if row.keys() >= {"file", "speaker", "textgrid"} and row["file"] not in known
        if folder.locate(row["textgrid"]).exists()
    }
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
            name: stack.enter_context(writing(folder.path / f"{name}.csv", names))
            for name, names in columns.items()
        }
        for name, row in rows:
            add[name](row)
        for writer in add.values():  # so that a full disk replaces none of the tables, not some
            writer.flush()
    if "tracks" not in columns:
        (folder.path / "tracks.csv").unlink(missing_ok=True)


def _columns(
    folder: ResultsFolder, layouts: list[Layout], has_stateless: bool
) -> dict[str, list[str]]:
    """Of all the recordings together, since another release may have done some of them."""
    if not layouts:
        from praat_capt.output.records import tables

        empty = tables([], "").items()
        layouts.append({name: list(made.columns) for name, made in empty if name != "tracks"})
    layouts.append({"speakers": list(SPEAKER_COLUMNS)})
    if has_stateless:
        firsts = {name: next(_on_disk(folder, name), None) for name in TABLES}
        layouts.append({name: list(row) for name, row in firsts.items() if row})
    merged: dict[str, dict[str, None]] = {}
    for layout in layouts:
        for name, columns in layout.items():
            merged.setdefault(name, {}).update(dict.fromkeys(columns))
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
        yield from ((name, row) for row in Table(layout[name], rows).dicts())


def _speaker_rows(spoken: _Spoken) -> _Rows:
    for _, stored in sorted(spoken.items()):
        yield "speakers", speaker_row(list(map(json.loads, stored)))


def _kept_rows(folder: ResultsFolder, stateless: set[tuple[str, str]], spoken: _Spoken) -> _Rows:
    """Those of earlier recordings that only the tables still know of."""
    files, speakers = map(set, zip(*stateless, strict=True))
    speakers -= spoken.keys()
    for name in TABLES:
        column, wanted = ("speaker", speakers) if name == "speakers" else ("file", files)
        yield from ((name, row) for row in _on_disk(folder, name) if row.get(column) in wanted)


def _on_disk(folder: ResultsFolder, name: str) -> Iterator[dict[str, str]]:
    return read_table(folder.path, name) if (folder.path / f"{name}.csv").exists() else iter(())
