"""Follow a reader through a text of any length, a window of sound at a time."""

import bisect
import functools
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from praat_capt.alignment import recognition, search
from praat_capt.alignment.evidence import ANY, Stretch, class_of
from praat_capt.alignment.search import SpokenWord
from praat_capt.languages.words import TextToken

WINDOW = 1500
_UNSETTLED = 150
"""The last rows of a window, where the path depends on what comes next."""
_ROWS_PER_PHONE = 6
"""In the fastest speech."""
_SPARE_PHONES = 50
_ANCHOR_MARGIN = 30.0
"""Consecutive words that beat chance by this much were surely said."""
_JUMP_MARGIN, _JUMP_TOKENS = 110.0, 4
"""After a skip it takes more, since a word or a phrase may stand in several places."""
_TOKENS_BEFORE_JUMP = 12
_TAIL = 100
"""So many rows of speech after the last word found may come from further on in the text."""


def follow(stretch: Stretch, tokens: Sequence[TextToken]) -> list[SpokenWord]:
    """The words that were said, in time order. Each window starts at the last sure word."""
    text = _Text(tokens)
    words: list[SpokenWord] = []
    row = token = 0
    while row < len(stretch):
        final = len(stretch) - row <= 1.5 * WINDOW
        window = stretch[row : None if final else row + WINDOW]
        settled = len(window) if final else WINDOW - _UNSETTLED
        ahead = text.ahead(token, window, generous=final)
        found = search.find(window, tokens, ahead)
        sure = _up_to_last_anchor(found, token, settled)
        if not sure and len(ahead) < len(tokens):
            there = text.sounding_like(window, token)
            here = [index for index in ahead[:_TOKENS_BEFORE_JUMP] if index not in there]
            elsewhere = search.find(window, tokens, [*here, *there])
            sure = _up_to_last_anchor(elsewhere, token, settled)
            # A recording of one short line from a long text may hold no anchor at all.
            if sure or (final and not words and _gain(elsewhere) > _gain(found)):
                found = elsewhere
        if final and (not sure or window.speech[found[-1].end :].sum() < _TAIL):
            return words + [word.shifted(row) for word in found]
        words += [word.shifted(row) for word in sure]
        row, token = (words[-1].end, words[-1].token + 1) if sure else (row + WINDOW // 2, token)
    return words


def follow_blindly(stretch: Stretch, tokens: Sequence[TextToken], which: range) -> list[SpokenWord]:
    """For speech too unclear to give anchors, where the tokens are known from those round it."""
    text = _Text(tokens)
    words: list[SpokenWord] = []
    row, token = 0, which.start
    while row < len(stretch):
        window = stretch[row : row + 2 * WINDOW]
        ahead = range(token, min(text.ahead(token, window).stop, which.stop))
        found = search.find(window, tokens, ahead)
        last = max((word.token for word in found if word.end <= WINDOW), default=None)
        if last is None:
            row += WINDOW // 2
        else:
            words += [word.shifted(row) for word in found if word.token <= last]
            row, token = words[-1].end, last + 1
    return words


def _up_to_last_anchor(words: list[SpokenWord], expected: int, settled: int) -> list[SpokenWord]:
    """An anchor is a clear word in a clear run, and not its last: a skip may begin there."""
    count = 0
    runs = zip(pairwise(words), search.run_margins(words), strict=False)
    for index, ((word, following), (margin, first)) in enumerate(runs):
        landed = word.token - first >= _JUMP_TOKENS - 1 and margin >= _JUMP_MARGIN
        in_place = first == expected or landed
        clear = margin >= _ANCHOR_MARGIN and word.margin > 0 and following.margin > 0
        if clear and in_place and following.token == word.token + 1 and word.end <= settled:
            count = index + 1
    return words[:count]


def _gain(words: list[SpokenWord]) -> float:
    return sum(word.gain for word in words)


class _Text:
    """Says which tokens a window should be searched for."""

    def __init__(self, tokens: Sequence[TextToken]) -> None:
        self._tokens = tokens
        self._first_phones = [0, *accumulate(len(token.phones) for token in tokens)]

    def ahead(self, token: int, window: Stretch, generous: bool = False) -> range:
        """As many tokens as the window's speech could hold, and some more for skipped ones."""
        phones = window.speech.sum() // _ROWS_PER_PHONE + _SPARE_PHONES * (6 if generous else 1)
        stop = bisect.bisect(self._first_phones, self._first_phones[token] + phones)
        return range(token, min(stop, len(self._tokens)))

    def sounding_like(self, window: Stretch, expected: int) -> range:
        """The part of the text that shares most triples of phones with what is heard."""
        triples, rarity = self._triples
        heard = _triples([column for column, _, _ in recognition.heard(window)])
        if not len(heard) or not len(triples):
            return range(0)
        votes = np.cumsum(np.isin(triples, heard, kind="table") * rarity)
        span = min(len(heard), len(votes) - 1)
        matches = votes[span:] - votes[: len(votes) - span]
        # Of places that match about equally, a reader goes on to the next.
        places = np.flatnonzero(matches >= 0.9 * matches.max())
        phone = places[np.searchsorted(places, self._first_phones[expected]) % len(places)]
        first = bisect.bisect_left(self._first_phones, phone - _SPARE_PHONES)
        return self.ahead(first, window, generous=True)

    @functools.cached_property
    def _triples(self) -> tuple[np.ndarray, np.ndarray]:
        triples = _triples([class_of(phone) for token in self._tokens for phone in token.phones])
        return triples, np.log1p(len(triples) / np.bincount(triples)[triples])


def _triples(columns: list[int]) -> np.ndarray:
    phones = np.array(columns, int)
    return (phones[:-2] * ANY + phones[1:-1]) * ANY + phones[2:]
