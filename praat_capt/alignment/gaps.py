"""Explain the speech between the words that were found: a restart, or words said badly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from praat_capt.alignment import passage, search
from praat_capt.alignment.evidence import Stretch
from praat_capt.alignment.search import SpokenWord
from praat_capt.languages.words import TextToken, Word

_LONGEST_GAP = 2 * passage.WINDOW
"""The most rows to search at once."""
_FEWEST_ROWS = 12
"""Less speech than this is a breath or the tail of a word."""
_REPEAT_FIT = 1.5
"""The gain and doubt per row of speech that words from near by must reach to count as repeated."""
_WIDEST_REMAINDER = 80
"""More rows than this beside a wrong word are something added, not the rest of it."""
_SLIP = 3
"""So many words in a row that are their neighbours are no swapped pairs."""
_PACE_RANGE = (0.4, 5.0)
"""Speech stands for the missing words if it lasts this many times as long as they should."""


def fill(
    stretch: Stretch, tokens: Sequence[TextToken], words: list[SpokenWord]
) -> list[SpokenWord]:
    """The words, together with those that were repeated or that only their place gives away."""
    words = _one_for_one(stretch, tokens, words) or words
    phones = sum(len(word.phones) for word in words)
    pace = sum(word.end - word.start for word in words) / phones if phones else None
    for explain in (_unclear, _short):
        found = [
            word.shifted(rows.start)
            for rows, missing in _gaps(stretch, words, len(tokens))
            for word in explain(stretch[rows], tokens, missing, pace)
        ]
        words = sorted([*words, *found], key=lambda word: word.start)
    return _widened(stretch, words)


def added(stretch: Stretch, words: list[SpokenWord]) -> Iterator[tuple[int, int]]:
    """The first position and end of each run of speech that no word covers."""
    for rows, _ in _gaps(stretch, words, 0):
        positions = rows.start + np.flatnonzero(stretch.speech[rows])
        for run in np.split(positions, np.flatnonzero(np.diff(positions) > _FEWEST_ROWS) + 1):
            if len(run) >= _FEWEST_ROWS:
                yield int(run[0]), int(run[-1]) + 1


def _one_for_one(
    stretch: Stretch, tokens: Sequence[TextToken], words: list[SpokenWord]
) -> list[SpokenWord]:
    """A list with a pause after each word, whose minimal pairs may have been said the wrong way
    round. The search prefers to slip by a word there, which would hide the errors."""
    if [word.token for word in words] == list(range(len(tokens))):
        return []
    runs = list(added(stretch, []))
    if len(runs) != len(tokens):
        return []
    placed: list[SpokenWord] = []
    slips = []
    for n, (first, stop) in enumerate(runs):
        near = range(max(n - 1, 0), min(n + 2, len(tokens)))
        forced = {k: search.force(stretch[first:stop], tokens, range(k, k + 1)) for k in near}
        if not forced[n]:
            return []
        gain, best = max((sum(word.gain for word in own), k) for k, own in forced.items() if own)
        asked, said = set(tokens[n].phones), set(tokens[best].phones)
        slips.append(best - n)
        # A reader who skips one word and repeats another is out by one for a while.
        if 2 * len(asked & said) < len(asked) or abs(sum(slips[-_SLIP:])) == _SLIP:
            return []
        # With its partner's gain, which is what shows that this list is the one being read.
        placed += (replace(word.shifted(first), gain=gain / len(forced[n])) for word in forced[n])
    return placed


def _widened(stretch: Stretch, words: list[SpokenWord]) -> list[SpokenWord]:
    """A wrong word shrinks to the part that fits it best. Give it the rest, to be scored on all."""
    starts = {
        end: start for start, end in added(stretch, words) if end - start <= _WIDEST_REMAINDER
    }
    ends = {start: end for end, start in starts.items()}
    widened: list[SpokenWord] = []
    for word in words:
        start = max(starts.get(word.start, word.start), widened[-1].end if widened else 0)
        end = ends.get(word.end, word.end)
        if word.margin < 0 and (start, end) != (word.start, word.end):
            alone = TextToken(word.label, ((Word(word.label, (word.phones,)),),))
            (wide,) = search.force(stretch[start:end], [alone], range(1))
            word = replace(wide.shifted(start), token=word.token)
        widened.append(word)
    return widened


def _gaps(stretch: Stretch, words: list[SpokenWord], tokens: int) -> Iterator[tuple[slice, range]]:
    """The rows between two words, where there is speech, and the tokens that belong between."""
    after = [(0, 0), *((word.end, word.token + 1) for word in words)]
    before = [*((word.start, word.token) for word in words), (len(stretch), tokens)]
    for (first_row, first_token), (last_row, last_token) in zip(after, before, strict=True):
        if first_row < last_row and stretch.speech[first_row:last_row].sum() >= _FEWEST_ROWS:
            yield slice(first_row, last_row), range(first_token, last_token)


def _unclear(
    gap: Stretch, tokens: Sequence[TextToken], missing: range, pace: float | None
) -> list[SpokenWord]:
    if len(gap) > _LONGEST_GAP and _has_room(gap, tokens, missing, pace):
        return passage.follow_blindly(gap, tokens, missing)
    return []


def _short(
    gap: Stretch, tokens: Sequence[TextToken], missing: range, pace: float | None
) -> list[SpokenWord]:
    if len(gap) > _LONGEST_GAP:
        return []
    if _has_room(gap, tokens, missing, pace):
        return search.force(gap, tokens, missing)
    return _repeated(gap, tokens, missing)


def _has_room(
    gap: Stretch, tokens: Sequence[TextToken], missing: range, pace: float | None
) -> bool:
    """Whether the speech is about as long as the missing words, at `pace` rows a phone."""
    phones = sum(len(tokens[index].phones) for index in missing if not tokens[index].optional)
    if not 0 < phones * search.SHORTEST_PHONE <= len(gap):
        return False
    low, high = _PACE_RANGE
    return pace is None or low <= gap.speech.sum() / (phones * pace) <= high


def _repeated(gap: Stretch, tokens: Sequence[TextToken], missing: range) -> list[SpokenWord]:
    """A reader who restarts goes on for some words, jumps back, and comes up to the same place."""
    speech = int(gap.speech.sum())
    reach = 2 + speech // 15
    onward = range(missing.start, min(missing.start + reach, len(tokens)))
    again = range(max(missing.stop - reach, 0), missing.stop)
    words = search.find(gap, tokens, [*onward, *again])
    fit = sum(word.gain for word in words) + gap.doubt()
    return words if fit >= _REPEAT_FIT * speech else []
