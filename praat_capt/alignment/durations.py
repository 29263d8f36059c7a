"""A second pass for languages that the encoder does not know, in which phones have usual lengths.

The search knows only a phone's shortest length, so it squeezes any phone that it cannot hear.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from praat_capt.alignment.evidence import ANY, Stretch, is_foreign, scores_of
from praat_capt.alignment.search import SpokenWord
from praat_capt.phones import ipa

_MOVES = np.arange(-40, 41)
"""In rows."""
_BLOCK = 200
"""Words at a time."""
_FIRMNESS = 16.0
"""The cost of a phone that is e times longer or shorter than is usual at that pace."""
_FASTEST_PACE = 6
"""Rows a phone."""
_VOWEL, _TAP, _LONG, _COMPLEX = 1.2, 0.5, 1.6, 1.3
"""Lengths, against a plain consonant's."""
_BOUNDARY_WEIGHT = 2.5
"""The encoder hears where a foreign sound starts better than which it is."""


def with_usual_lengths(stretch: Stretch, words: Sequence[SpokenWord]) -> list[SpokenWord]:
    """The same words and phones, with other boundaries. English ones stay as they are."""
    if not any(is_foreign(word.phones[0]) for word in words):
        return list(words)
    moved: list[SpokenWord] = []
    for first in range(0, len(words), _BLOCK):
        start, stop = moved[-1].end if moved else 0, first + _BLOCK
        part = stretch[start : words[stop].start if stop < len(words) else None]
        block = [word.shifted(-start) for word in words[first:stop]]
        moved += [word.shifted(start) for word in _moved(part, block)]
    return moved


def _moved(stretch: Stretch, words: Sequence[SpokenWord]) -> list[SpokenWord]:
    edges, segments = [0], list[tuple[str, float]]()
    firsts = []
    for phrase in _phrases(words):
        phones = [phone for word in phrase for phone in word.phones]
        lengths = np.array([_length_of(phone) for phone in phones])
        pace = (phrase[-1].end - phrase[0].start) / lengths.sum()
        segments += [("", 0), *zip(phones, lengths * max(pace, _FASTEST_PACE), strict=True)]
        edges.append(phrase[0].start)
        for word in phrase:
            firsts.append(len(edges) - 1)
            edges += word.edges[1:]
    moved = _best_edges(stretch, [*edges, len(stretch)], [*segments, ("", 0)])
    return [
        replace(word, edges=tuple(moved[first : first + len(word.edges)]))
        for word, first in zip(words, firsts, strict=True)
    ]


def _phrases(words: Sequence[SpokenWord]) -> Iterator[Sequence[SpokenWord]]:
    breaks = [n for n in range(1, len(words)) if words[n].start > words[n - 1].end]
    return (words[first:stop] for first, stop in pairwise([0, *breaks, len(words)]))


@functools.cache
def _length_of(phone: str) -> float:
    symbol = ipa.tidy(phone)
    letters = ipa.letters_of(symbol) or ""
    length = _VOWEL if ipa.is_vowel(symbol) else _TAP if letters in ("ɾ", "ɽ") else 1.0
    return length * (_LONG if "ː" in symbol else _COMPLEX if len(letters) > 1 else 1)


def _best_edges(
    stretch: Stretch, edges: Sequence[int], segments: Sequence[tuple[str, float]]
) -> list[int]:
    """Each segment is a phone and its usual length, or a gap of any length."""
    places = (np.array(edges)[:, None] + _MOVES).clip(0, len(stretch))
    places[0], places[-1] = 0, len(stretch)
    starting = np.append(stretch.boundary_scores, [0.0]) * _BOUNDARY_WEIGHT
    totals, choices = np.zeros(len(_MOVES)), []
    for (starts, ends), (phone, usual) in zip(pairwise(places), segments, strict=True):
        first = min(starts[0], ends[0])
        rows = stretch.scores[first : ends[-1]]
        sums = np.append([0.0], (scores_of(phone, rows) if phone else rows[:, ANY]).cumsum())
        lengths = ends[:, None] - starts
        if phone:
            costs = _FIRMNESS * np.log(lengths.clip(1) / usual) ** 2 + 1e6 * (lengths < 1)
        else:
            costs = 1e6 * (lengths < 0)
        entered = totals - sums.take(starts - first, mode="clip") - costs
        choices.append(entered.argmax(axis=1).astype(np.uint8))
        totals = entered.max(axis=1) + sums[ends - first] + starting[ends]
    path = [0]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return places[np.arange(len(places)), path[::-1]].tolist()
