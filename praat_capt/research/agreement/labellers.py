"""Labellers, read from TextGrids, tables and listeners' result files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from praat_capt.batch.speakers import listed
from praat_capt.errors import CaptError, UsageError
from praat_capt.files import Row, composed, key_of
from praat_capt.intervals import Interval
from praat_capt.phones import detect_phone_set, is_pause, parse
from praat_capt.research.evaluation.answer_files import answer_files, read_rows
from praat_capt.research.evaluation.ratings import number
from praat_capt.textgrid import Grid, Tier, read_grid
from praat_capt.textgrid.roles import split_name

Key = tuple[str, str]
"""A file or an item, and its speaker where it has several."""

_ITEM_COLUMNS = ("stimulus", "item", "token", "id", "file", "speaker")
_LABELLER_COLUMNS = ("listener", "subject", "rater", "labeller")
_LABEL_COLUMNS = ("response", "heard", "label", "rating")
_OTHER_COLUMNS = ("group", "sex", "word", "start", "end")
_MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "--undefined--")
_DECIMAL = re.compile(r"-?[0-9]+[.,][0-9]+")

_Grids = Mapping[str, Grid]


@dataclass(frozen=True)
class Labeller:
    """A label without times, such as a listener's answer, is an interval from 0 to 0."""

    name: str
    marks: Mapping[Key, Sequence[Interval]]
    timed: bool = True
    groups: Mapping[Key, str] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return [mark.label for marks in self.marks.values() for mark in marks]


def read_labellers(paths: Sequence[Path], tiers: Sequence[str]) -> dict[str, list[Labeller]]:
    """The labellers to compare. With no tier named, one comparison for each tier in common."""
    if len(paths) == 1 and len(tiers) > 1:
        paths = list(paths) * len(tiers)
    if len(tiers) not in (0, 1, len(paths)):
        raise UsageError("Give --tier once for all the inputs, or once for each of them.")
    grids = {path: _grids(path) for path in dict.fromkeys(paths)}
    if all(own and path.is_file() for path, own in grids.items()):
        # Two labellers' grids of one recording need not have the same name.
        grids = {path: {paths[0].stem: own[path.stem]} for path, own in grids.items()}
    if tiers or not any(grids.values()):
        chosen = tiers if len(tiers) > 1 else [*tiers, ""][:1] * len(paths)
        return {"": _comparison(paths, chosen, grids)}
    common = _common_tiers([own for own in grids.values() if own])
    if len(paths) < 2 or not common or not all(grids.values()):
        raise UsageError("Say which tiers to compare, as in --tier capt-vowel --tier checked.")
    return {tier: _comparison(paths, [tier] * len(paths), grids) for tier in common}


def read_groups(labellers: Sequence[Labeller], speakers: Path | None) -> dict[Key, str]:
    """Each file's or item's speaker group: from a speakers table, or else from the inputs."""
    if speakers is None:
        return {key: group for one in labellers for key, group in one.groups.items() if group}
    keys = {key for labeller in labellers for key in labeller.marks}
    casts = listed(speakers, {file: Path(f"{file}.wav") for file, _ in sorted(keys)})
    groups = {
        (file, prefix): speaker.group
        for file, prefix in keys
        if (speaker := casts.get(file, {}).get(prefix) or casts.get(file, {}).get(""))
        if speaker.group
    }
    if not groups:
        raise UsageError(f"{speakers} gives no recording a group. Add a group column.")
    return groups


def _comparison(
    paths: Sequence[Path], tiers: Sequence[str], grids: Mapping[Path, _Grids]
) -> list[Labeller]:
    labellers: list[Labeller] = []
    for path, tier, name in zip(paths, tiers, _names(paths, tiers), strict=True):
        if grids[path]:
            labellers.append(_from_grids(path, grids[path], tier, name))
        elif path.is_dir():
            files = answer_files(path)
            labellers += (one for file in files for one in _from_table(file, tier, file.stem))
        else:
            labellers += _from_table(path, tier, name)
    if len(labellers) < 2:
        raise UsageError(
            f"{paths[0]} holds fewer than two sets of labels. Give a second input or --tier."
        )
    if len({labeller.timed for labeller in labellers}) > 1:
        raise UsageError("Only some of the inputs have times. Give every table start and end.")
    return labellers


def _names(paths: Sequence[Path], tiers: Sequence[str]) -> Sequence[str]:
    """The shortest names that tell the labellers apart."""
    stems = [path.resolve().stem for path in paths]
    for names in (tiers, stems, [str(path) for path in paths]):
        if len(set(names)) == len(names) and all(names):
            return names
    return [f"{stem}-{place}" for place, stem in enumerate(stems, 1)]


def _grids(path: Path) -> _Grids:
    """Nothing for a table, or a folder of tables."""
    if not path.exists():
        raise CaptError(f"{path} does not exist. Check the name.")
    if not path.is_dir():
        return {path.stem: read_grid(path)} if path.suffix.lower() == ".textgrid" else {}
    grids = {
        file.with_suffix("").as_posix(): read_grid(path / file)
        for file in sorted(found.relative_to(path) for found in path.rglob("*"))
        if file.suffix.lower() == ".textgrid" and not any(p.startswith(".") for p in file.parts)
    }
    if not grids and not answer_files(path):
        raise UsageError(f"{path} has no TextGrids, tables or listeners' results. Check the name.")
    return grids


def _common_tiers(sources: Sequence[_Grids]) -> list[str]:
    """Their names, without any speaker's."""
    first, *others = (
        [_without_speaker(t.name) for grid in own.values() for t in grid.tiers if t.labelled]
        for own in sources
    )
    common = set(first).intersection(*others)
    return [name for name in dict.fromkeys(first) if name in common and name]


def _without_speaker(name: str) -> str:
    parts = split_name(name)
    return parts.keyword if parts else name.strip().lower()


def _from_grids(path: Path, grids: _Grids, wanted: str, name: str) -> Labeller:
    marks = {
        _key(file, speaker): [replace(mark, label=_label(mark.label)) for mark in tier.labelled]
        for file, grid in grids.items()
        for speaker, tier in _tiers(grid, wanted).items()
    }
    if not marks:
        names = dict.fromkeys(tier.name for grid in grids.values() for tier in grid.tiers)
        raise UsageError(
            f'{path} has no tier "{wanted}". Choose among {", ".join(list(names)[:12])}.'
        )
    return Labeller(name, marks)


def _tiers(grid: Grid, wanted: str) -> dict[str, Tier]:
    """The tier of that name or number; else each speaker's, as in `Ana - capt-vowel`."""
    found = [("", tier) for tier in grid.tiers if _key(tier.name) == _key(wanted)]
    if not found and wanted.isdecimal() and int(wanted):
        found = [("", tier) for tier in grid.tiers[int(wanted) - 1 : int(wanted)]]
    if not found:
        names = (split_name(tier.name, {"other": re.escape(wanted)}) for tier in grid.tiers)
        found = [(name.speaker, t) for name, t in zip(names, grid.tiers, strict=True) if name]
    if len(dict(found)) < len(found):
        raise UsageError(f'{grid.name} has two tiers "{wanted}". Give --tier a tier\'s number.')
    return {"": found[0][1]} if len(found) == 1 else dict(found)


def _from_table(path: Path, column: str, name: str) -> Iterator[Labeller]:
    """One labeller; or one for each listener in a column; or one for each column."""
    rows = read_rows(path, _ITEM_COLUMNS)
    header = list(rows[0])
    column = column.lower() or next((known for known in _LABEL_COLUMNS if known in header), "")
    if column and column not in header:
        raise UsageError(f'{path} has no column "{column}". Choose among {", ".join(header[:20])}.')
    who = next((known for known in _LABELLER_COLUMNS if known in header), "")
    described = (*_ITEM_COLUMNS, *_LABELLER_COLUMNS, *_OTHER_COLUMNS)
    columns = [column] if column else [other for other in header if other not in described]
    if who and len(columns) != 1:
        raise UsageError(f"{path}: say with --tier which column holds the labels.")
    by_labeller = defaultdict(list)
    for row in rows:
        by_labeller[row.get(who, "")].append(row)
    for labeller, own in by_labeller.items():
        for chosen in columns:
            called = labeller if len(by_labeller) > 1 else chosen if len(columns) > 1 else name
            yield _from_rows(path, own, chosen, called)


def _from_rows(path: Path, rows: Sequence[Row], column: str, name: str) -> Labeller:
    item = next(known for known in _ITEM_COLUMNS if known in rows[0])
    timed = item == "file" and {"start", "end"} <= set(rows[0])
    speakers = defaultdict(set)
    for row in rows:
        speakers[row[item]].add(row.get("speaker", ""))
    marks: dict[Key, list[Interval]] = defaultdict(list)
    groups = {}
    for row in rows:
        key = _key(row[item], row["speaker"] if len(speakers[row[item]]) > 1 else "")
        groups[key] = row.get("group", "")
        if row[column] in _MISSING or not row[item] or (timed and not row["start"]):
            continue
        start, end = (number(row["start"]), number(row["end"])) if timed else (0.0, 0.0)
        if start is None or end is None:
            raise CaptError(f"{path}, line {row.line}: start and end must be seconds, as 1.25.")
        # An item that comes twice is paired by its turn.
        turn = 0 if timed else len(marks[key])
        marks[key].append(Interval(start + turn, end + turn, _label(row[column])))
    return Labeller(name, dict(marks), timed, groups)


def _key(name: str, speaker: str = "") -> Key:
    return key_of(name.strip()), key_of(speaker)


def _label(text: str) -> str:
    """A spreadsheet may write the rating 3 as 3.0, and 3.5 as 3,5."""
    if _DECIMAL.fullmatch(text := composed(" ".join(text.split()))):
        return text.replace(",", ".").rstrip("0").removesuffix(".")
    return text


def in_one_phone_set(labellers: Sequence[Labeller]) -> list[Labeller] | None:
    """ARPAbet without stress, if the labellers write English phones in different ways."""
    labels = [labeller.labels for labeller in labellers]
    sets = [detect_phone_set(own) for own in labels]
    phones = [_english_phones(own, name) for own, name in zip(labels, sets, strict=True)]
    if len(set(sets)) == 1 or not all(phones):
        return None
    if any("AH" in map(str.upper, own) and "AX" not in own.values() for own in phones):
        # Without stress marks, ARPAbet writes a schwa as AH.
        phones = [{k: "AH" if v == "AX" else v for k, v in own.items()} for own in phones]
    return [_relabelled(labeller, own) for labeller, own in zip(labellers, phones, strict=True)]


def _english_phones(labels: Sequence[str], phone_set: str) -> dict[str, str]:
    """Each spoken label's phone; nothing unless nearly all the labels are phones."""
    spoken = [label for label in labels if not is_pause(label, phone_set)]
    readings = {label: parse(label, phone_set) for label in set(spoken)}
    known = {label: found.target for label, found in readings.items() if found and found.target}
    recognised = sum(label in known for label in spoken)
    if all(map(str.isdecimal, spoken)) or recognised < 0.9 * len(spoken):
        return {}
    return {label: known.get(label, label) for label in readings}


def _relabelled(labeller: Labeller, phones: Mapping[str, str]) -> Labeller:
    marks = {
        key: [replace(mark, label=phones[mark.label]) for mark in own if mark.label in phones]
        for key, own in labeller.marks.items()
    }
    return replace(labeller, marks=marks)
