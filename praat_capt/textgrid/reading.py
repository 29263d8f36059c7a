"""Reading TextGrids. Praat reads the files, once they are known not to crash it."""

import contextlib
import functools
import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import parselmouth

from praat_capt.errors import CaptError, Problem, UsageError
from praat_capt.files import check_file, decoded_text, name_for_praat, praat_reason, scratch_file
from praat_capt.intervals import TOLERANCE_S, Interval, in_order
from praat_capt.textgrid.grid import Grid, Tier, with_gaps_filled

MAX_FILE_BYTES = 250_000_000
MAX_INTERVALS = 2_000_000

_STRING = r'"[^"]*(?:""[^"]*)*"'
_SHORT_FORMAT_VALUE = re.compile(rf"{_STRING}|\S+")
_STRING_FLAG_OR_COMMENT = re.compile(rf"(?<!\S)(?:{_STRING}|<\w+>|!.*)")
_NUMBER_OR_OTHER_VALUE = re.compile(rf"{_STRING_FLAG_OR_COMMENT.pattern}|(?<!\S)[-+\d]\S*")
_CLASS_NAMES = ("TextGrid", "IntervalTier", "TextTier")
_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_BINARY_HEADER = b"ooBinaryFile\x08TextGrid"
_BINARY_FLAG = len(_BINARY_HEADER) + 16  # after the start and end times


def read_grid(source: Any) -> Grid:
    """Read a path, a parselmouth.TextGrid or a tgt.TextGrid, which is left as it is."""
    if isinstance(source, Grid):
        return source
    if isinstance(source, str | Path):
        return _from_file(Path(source))
    if isinstance(source, parselmouth.TextGrid):
        return _savable(_from_parselmouth(source, source.name or Grid.name))
    import tgt

    if isinstance(source, tgt.TextGrid):
        return _savable(_from_tgt(source))
    raise UsageError(
        f"A {type(source).__name__} is not a TextGrid. "
        "Give a path, a parselmouth.TextGrid or a tgt.TextGrid."
    )


def _from_file(path: Path) -> Grid:
    check_file(path, MAX_FILE_BYTES)
    text = _text_of(path)
    strings = [] if text is None else _strings_in(text, path)
    try:
        praat_grid = _read_by_praat(path, text)
    except parselmouth.PraatError as error:
        raise CaptError(
            f"{path} is truncated, damaged or not a TextGrid ({praat_reason(error)}). "
            "Save it again from the program that made it."
        ) from None
    if not isinstance(praat_grid, parselmouth.TextGrid):
        raise CaptError(f"{path} holds something other than a TextGrid. Save the TextGrid alone.")
    grid = _from_parselmouth(praat_grid, str(path))
    if strings[:1] == [_CHRONOLOGICAL]:
        _check_complete(grid)
    elif text and any(map(_instants, grid.tiers)):
        grid = _as_written(text, grid)
    lost = Counter(strings[1:])
    lost.subtract(Counter(item.label for tier in grid.tiers for item in tier.intervals))
    lost.subtract(tier.name for tier in grid.tiers)
    for label, count in lost.items():
        if count > 0 and label.strip() and label not in _CLASS_NAMES:
            raise _would_drop(grid.name, label)
    return _savable(grid)


def _as_written(text: str, read: Grid) -> Grid:
    """With the intervals that Praat loses, each of which follows one without duration."""
    found = (value for value in _NUMBER_OR_OTHER_VALUE.findall(text) if value[0] != "!")
    values = itertools.dropwhile(lambda value: value[0] != "<", found)
    with contextlib.suppress(ValueError):  # times such as 1/2 and 50%, which only Praat reads
        _, count = itertools.islice(values, 2)
        tiers = (_tier(values) for _ in range(int(count)))
        ordered = (replace(t, intervals=tuple(in_order(t.intervals))) for t in tiers)
        pairs = zip(ordered, read.tiers, strict=True)
        return replace(read, tiers=tuple(new if _instants(old) else old for new, old in pairs))
    return read


def _instants(tier: Tier) -> list[Interval]:
    return [] if tier.is_points else [item for item in tier.intervals if item.start == item.end]


def _read_by_praat(path: Path, text: str | None) -> parselmouth.Data:
    """Praat's own decoding depends on the system, so it gets a copy in the one that does not."""
    if text is None or (text.isascii() and len(text) == path.stat().st_size):
        with name_for_praat(path) as name:
            return parselmouth.read(name)
    with scratch_file(path) as copy:
        copy.write_text(text, "ascii" if text.isascii() else "utf-16")
        return parselmouth.read(str(copy))


def _text_of(path: Path) -> str | None:
    """None for a binary file. Refuses one that would crash Praat."""
    with path.open("rb") as file:
        head = file.read(_BINARY_FLAG + 1)
    if head.startswith(b"ooBinaryFile"):
        if head.startswith(_BINARY_HEADER) and head[_BINARY_FLAG:] == b"\0":
            raise _no_tiers(path)
        return None
    return decoded_text(path)


def _strings_in(text: str, path: Path) -> list[str]:
    """The quoted strings of a text file. Refuses one that would crash Praat."""
    if '"' not in text or not re.search("ooTextFile|TextGrid", text[:200]):
        raise CaptError(f"{path} is not a TextGrid. Save one from Praat under this name.")
    if text.count('"') > 2 * MAX_INTERVALS:
        raise CaptError(f"{path} has over {MAX_INTERVALS:,} intervals, the limit. Split it.")
    values = _STRING_FLAG_OR_COMMENT.findall(text)
    if any(value.lower() == "<absent>" for value in values):
        raise _no_tiers(path)
    return [_unquoted(value) for value in values if value[0] == '"']


def _check_complete(grid: Grid) -> None:
    """A chronological file states no sizes, so only its times show that it was cut short."""
    for tier in grid.tiers:
        reached = tier.intervals[-1].end if tier.intervals else tier.start
        if not tier.is_points and reached < tier.end - TOLERANCE_S:
            raise CaptError(
                f'{grid.name} is truncated: tier "{tier.name}" stops at {reached:g} s of '
                f"{tier.end:g}. Copy it again, or save it from Praat as a text file."
            )


def _from_parselmouth(praat_grid: parselmouth.TextGrid, name: str) -> Grid:
    # Parsing Praat's own tidy output is far quicker than a call for each interval.
    with scratch_file(name) as path:
        try:
            praat_grid.save_as_short_text_file(str(path))
        except parselmouth.PraatError as error:
            raise OSError from error
        values = iter(_SHORT_FORMAT_VALUE.findall(decoded_text(path).partition("\n\n")[2]))
    try:
        start, end, _, count = itertools.islice(values, 4)
        return Grid(float(start), float(end), tuple(_tier(values) for _ in range(int(count))), name)
    except ValueError:
        raise CaptError(
            f"{name} has an undefined time, or a tier of neither intervals nor points. "
            "Correct it in a text editor."
        ) from None


def _tier(values: Iterator[str]) -> Tier:
    kind, name, start, end, count = itertools.islice(values, 5)
    width = ('"TextTier"', '"IntervalTier"').index(kind) + 2
    cells = list(itertools.islice(values, int(count) * width))
    time = functools.lru_cache(1)(float)  # an end and the next start share an object
    starts, ends = map(time, cells[::width]), map(time, cells[width - 2 :: width])
    intervals = map(Interval, starts, ends, map(_unquoted, cells[width - 1 :: width]))
    return Tier(_unquoted(name), float(start), float(end), tuple(intervals), width == 2)


def _from_tgt(source: Any) -> Grid:
    import tgt

    if not source.tiers:
        raise _no_tiers(Grid.name)
    start, end = float(source.start_time), float(source.end_time)
    tiers = []
    for tier in source.tiers:
        items = tuple(Interval(float(a.start_time), float(a.end_time), a.text) for a in tier)
        is_points = isinstance(tier, tgt.PointTier)
        # tgt leaves empty intervals out, and ends a tier with its last label.
        filled = items if is_points else with_gaps_filled(items, start, end)
        tiers.append(Tier(tier.name, start, end, filled, is_points))
    return Grid(start, end, tuple(tiers))


def _savable(grid: Grid) -> Grid:
    """Of two intervals with one start, Praat would read back only the first."""
    for n, tier in enumerate(grid.tiers):
        if instants := _instants(tier):
            kept = (item for item in tier.intervals if item.start != item.end)
            tier = replace(tier, intervals=with_gaps_filled(kept, tier.start, tier.end))
            notes = (_note_on_dropping(item, tier) for item in instants)
            grid = replace(grid.replaced(n, tier), dropped=(*grid.dropped, *notes))
        for before, item in itertools.pairwise(tier.intervals):
            if item.start == before.start and item.label:
                raise _would_drop(grid.name, item.label)
    return grid


def _note_on_dropping(item: Interval, tier: Tier) -> Problem:
    what = f'the zero-length interval "{item.label}" at {item.start:.10g} s'
    return Problem(item.start, item.end, f'tier "{tier.name}": {what} was dropped')


def _unquoted(value: str) -> str:
    return sys.intern(value[1:-1].replace('""', '"'))  # most labels come many times


def _no_tiers(name: str | Path) -> CaptError:
    return CaptError(f"{name} has no tiers. Align the recording again, or remove this TextGrid.")


def _would_drop(name: str, label: str) -> CaptError:
    return CaptError(
        f"{name}: Praat would drop the label {label[:40]!r}, which starts at the same time as "
        "another or lies beyond its tier's stated size. Correct that in a text editor."
    )
