"""Lines with a start and an end: FAVE's, Audacity's, HTK's, Whisper's and ELAN's export."""

import csv
import re
from collections.abc import Sequence

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.transcripts.tiers import TranscriptTier, of_speech
from praat_capt.transcripts.transcript import Transcript, seconds

_TIME = re.compile(r"(\d+:){0,2}(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")
_SPACED = re.compile(r"\s*([\d.,:]+)\s+([\d.,:]+)(?:\s+(.*?))??(?:\s-\d+\.\d+)?\s*")
"""HTK may end a line with a log likelihood."""
_DECIMAL = re.compile(r"[\d:]+\.\d+")
_LONGEST_LINE = 10_000
_NO_TIER = re.compile(r"file( path)?|(begin|end) time.*|duration.*", re.I)
_WHO = re.compile(r"speaker.*|participant|name", re.I)


def read_columns(text: str) -> Transcript | None:
    """None for any other text. A spreadsheet may have saved it with semicolons or commas."""
    found = (_read(text, separator) for separator in ("\t" if "\t" in text else " ;,"))
    return next(filter(None, found), None)


def _read(text: str, separator: str) -> Transcript | None:
    # Audacity gives a label's frequencies on a line that starts with a backslash.
    lines = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line[:1] not in "\\#")
    table = {n: row for n, line in lines if any(row := _cells(line, separator))}
    timed = {n: row for n, row in table.items() if _has_times(row)}
    if not timed or len(table) > 2 * len(timed) + 2:
        return None
    first = min(timed)
    header = table.get(first - 1, [])
    rows = _of_one_width(list(timed.values()), len(header), separator)
    width = len(rows[0])
    times = [n for n in range(width - 1) if all(_TIME.fullmatch(row[n]) for row in rows)]
    if len(times) < 2:
        _check_columns(timed)
        return None
    start, end = _start_and_end(times, rows)
    if not _are_times(rows, start, end, has_tabs=separator == "\t"):
        return None
    for n, row in table.items():
        is_like_a_row = len(row) >= width and any(map(_TIME.fullmatch, row))
        if n not in timed and (is_like_a_row or (n > first and row != header)):
            raise CaptError(f"line {n} has no start and end time. Give it them, or remove it.")
    after = [n for n in range(end + 1, width) if n not in times]
    return of_speech(_tiers(rows, header + [""] * width, start, end, after))


def _check_columns(timed: dict[int, list[str]]) -> None:
    """Times in seconds that stray from their columns would be read as words."""
    places = {
        n: [k for k, cell in enumerate(row) if _DECIMAL.fullmatch(cell)] for n, row in timed.items()
    }
    first, *_ = places.values()
    stray = next((n for n, own in places.items() if own != first), None)
    if stray and all(len(own) >= 2 for own in places.values()):
        raise CaptError(
            f"line {stray} has its times in other columns than the first. Line them up."
        )


def _cells(line: str, separator: str) -> list[str]:
    if separator == "\t":
        return [" ".join(cell.split()).strip('"') for cell in line.split("\t")]
    if len(line) > _LONGEST_LINE:
        return [line]
    if separator != " ":
        return next(csv.reader([line], delimiter=separator))
    return list(spaced.groups("")) if (spaced := _SPACED.fullmatch(line)) else [line.strip()]


def _of_one_width(rows: list[list[str]], named: int, separator: str) -> list[list[str]]:
    """Cells beyond the header's, or the shortest row's, are parts of a text with a separator."""
    with_text = [len(row) for row in rows if not _TIME.fullmatch(row[-1])] or map(len, rows)
    width = max(named, min(with_text), 3)
    padded = (row + [""] * (width - len(row)) for row in rows)
    return [[*row[: width - 1], separator.join(row[width - 1 :])] for row in padded]


def _has_times(row: Sequence[str]) -> bool:
    return sum(bool(_TIME.fullmatch(cell)) for cell in row) >= 2


def _are_times(rows: Sequence[Sequence[str]], start: int, end: int, has_tabs: bool) -> bool:
    """Rather than numbers that are to be read out, or that count the items."""
    if 2 * sum(seconds(row[end]) < seconds(row[start]) for row in rows) > len(rows):
        return False
    if not has_tabs and not any(map(str.isalpha, "".join(row[-1] for row in rows))):
        return False
    last = rows[-1][end]
    is_whole = all(row[n].isdecimal() for row in rows for n in (start, end))
    return not is_whole or start > 1 or int(last) >= (500 if has_tabs else 10_000)


def _start_and_end(times: Sequence[int], rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """ELAN may give each time in several ways, and a speaker's name may be a number."""
    for marks in ":", ".,":
        alike = [n for n in times if any(mark in row[n] for row in rows for mark in marks)]
        if len(alike) >= 2:
            return alike[0], alike[1]
    first, second, third = (seconds(rows[-1][n]) for n in [times[0], *times][-3:])
    has_duration = len(times) > 2 and abs(second - first - third) < 0.002
    return (times[-3], times[-2]) if has_duration else (times[-2], times[-1])


def _tiers(
    rows: Sequence[Sequence[str]], header: Sequence[str], start: int, end: int, after: Sequence[int]
) -> list[TranscriptTier]:
    """A tier and a speaker may come before the times. After them, each column may be a tier."""
    after = [n for n in after if not (_NO_TIER.fullmatch(header[n]) or ".eaf" in rows[0][n])]
    after = [n for n in after if any(row[n] for row in rows)]
    texts = [n for n in after if header[n] and not _WHO.fullmatch(header[n])] or after[-1:]
    names = [*range(start), *(n for n in after if n not in texts)]
    tiers: dict[tuple[str, str], list[Interval]] = {}
    for row in rows:
        tier, *people = [row[n] for n in names if row[n]] or [""]
        for n in texts:
            key = header[n] if len(texts) > 1 else tier, people[-1] if people else ""
            span = Interval(seconds(row[start]), seconds(row[end]), row[n])
            tiers.setdefault(key, []).append(span)
    return [TranscriptTier(*key, spans) for key, spans in tiers.items()]
