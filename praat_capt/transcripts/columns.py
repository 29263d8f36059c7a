"""Lines with a start and an end: FAVE's, Audacity's, HTK's, Whisper's and ELAN's export."""

import re
from collections.abc import Sequence

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.transcripts.tiers import TextTier, of_speech
from praat_capt.transcripts.transcript import Transcript, seconds

_TIME = re.compile(r"(\d+:){0,2}(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")
_SPACED = re.compile(r"\s*([\d.,:]+)\s+([\d.,:]+)(?:\s+(.*?))??(?:\s-\d+\.\d+)?\s*")
"""HTK may end a line with a log likelihood."""
_NO_TIER = re.compile(r"file( path)?|(begin|end) time.*|duration.*", re.I)
_WHO = re.compile(r"speaker.*|participant|name", re.I)


def read_columns(text: str) -> Transcript | None:
    """None for any other text."""
    # Audacity gives a label's frequencies on a line that starts with a backslash.
    lines = enumerate(text.split("\n"), 1)
    table = {n: _cells(line) for n, line in lines if line.strip() and line[0] not in "\\#"}
    timed = {n: row for n, row in table.items() if _has_times(row)}
    if not timed or len(table) > 2 * len(timed) + 2:
        return None
    width = max(map(len, timed.values()))
    rows = [row + [""] * (width - len(row)) for row in timed.values()]
    times = [n for n in range(width - 1) if all(_TIME.fullmatch(row[n]) for row in rows)]
    if len(times) < 2:
        return None
    start, end = _start_and_end(times, rows)
    if not _are_times(rows, start, end, is_spaced="\t" not in text):
        return None
    header = table.get(min(timed) - 1, [])
    for n in table.keys() - timed.keys():
        if n > min(timed) and table[n] != header:
            raise CaptError(f"line {n} has no start and end time. Give it them, or remove it.")
    after = [n for n in range(end + 1, width) if n not in times]
    return of_speech(_tiers(rows, header + [""] * width, start, end, after))


def _cells(line: str) -> list[str]:
    if "\t" in line:
        return [cell.strip().strip('"') for cell in line.split("\t")]
    spaced = _SPACED.fullmatch(line) if len(line) < 10_000 else None
    return list(spaced.groups("")) if spaced else [line]


def _has_times(row: Sequence[str]) -> bool:
    return sum(bool(_TIME.fullmatch(cell)) for cell in row) >= 2


def _are_times(rows: Sequence[Sequence[str]], start: int, end: int, is_spaced: bool) -> bool:
    """Rather than numbers that are to be read out, or that count the items."""
    if 2 * sum(seconds(row[end]) < seconds(row[start]) for row in rows) > len(rows):
        return False
    if is_spaced and not any(map(str.isalpha, "".join(row[-1] for row in rows))):
        return False
    last = rows[-1][end]
    is_whole = all(row[n].isdecimal() for row in rows for n in (start, end))
    return not is_whole or start > 1 or int(last) >= (10_000 if is_spaced else 500)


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
) -> list[TextTier]:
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
    return [TextTier(*key, spans) for key, spans in tiers.items()]
