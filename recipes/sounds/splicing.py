"""Speech joined from diphones, in which no word helps to guess a sound.

A diphone runs from the middle of a phone to the middle of the next, so every transition is real.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from praat_capt.phones import ALIKE_PHONES, CONSONANTS, VOWELS
from recipes.sounds.spectra import LONGEST_PAUSE, Label, Spectrum

Way = Literal["as said", "misread", "shuffled"]
_Diphone = tuple[Spectrum, int]
"""With the number of its first phone."""

_JUMP = 0.45
"""In shuffled speech, the chance of leaving a recording at each phone."""
_EVENNESS = 0.7
"""At 1, each phone would be as likely as any other to come next."""
_CHANGE = 0.4
"""In misread speech, the chance of trying to change each phone."""
_CHANGES = {"same": 3, "alike": 6, "other": 1, "omitted": 1, "added": 1}
"""A phone is also replaced by itself, so that a join is no sign of an error."""
_TRIES = 3
_ADDED = ("AX", "AX", "IH", "IY", "UW", "EH")


class Splicer:
    def __init__(self, spectra: Sequence[Spectrum]) -> None:
        self.spectra = spectra
        self._by_length = list(accumulate(len(spectrum.labels) for spectrum in spectra))
        self._from: dict[tuple[str, str], list[_Diphone]] = defaultdict(list)
        self._between: dict[tuple[str, str, str], list[_Diphone]] = defaultdict(list)
        pairs: Counter[tuple[str, ...]] = Counter()
        for spectrum in spectra:
            for n, (label, following) in enumerate(pairwise(spectrum.labels)):
                self._from[spectrum.speaker, label].append((spectrum, n))
                key = spectrum.speaker, _plain(label), _plain(following)
                self._between[key].append((spectrum, n))
                pairs[label, following] += 1
        self._weights = {
            key: list(accumulate((pairs[*s.labels[n : n + 2]] + 20) ** -_EVENNESS for s, n in own))
            for key, own in self._from.items()
        }

    def stretch(self, rows: int, way: Way, draw: random.Random) -> tuple[np.ndarray, list[Label]]:
        """That many log-mel rows, and the label of each."""
        parts, labels = [], list[Label]()
        while len(labels) < rows:
            for spectrum, n in self._diphones(way, draw):
                start, edge, end = spectrum.edges[n : n + 3]
                back, on = (min(x // 2, LONGEST_PAUSE // 2) for x in (edge - start + 1, end - edge))
                parts.append(spectrum.mel[edge - back : edge + on])
                labels += [spectrum.label(n)] * back + [spectrum.label(n + 1)] * on
                if len(labels) >= rows:
                    break
        return np.concatenate(parts)[:rows], labels[:rows]

    def _diphones(self, way: Way, draw: random.Random) -> Iterator[_Diphone]:
        """Of one speaker."""
        spectrum = draw.choices(self.spectra, cum_weights=self._by_length)[0]
        n = draw.randrange(len(spectrum.labels) - 1)
        while True:
            key, left = (spectrum.speaker, spectrum.labels[n]), len(spectrum.labels) - 1 - n
            if not left and key not in self._from:
                return
            if not left or (way == "shuffled" and draw.random() < _JUMP):
                spectrum, n = draw.choices(self._from[key], cum_weights=self._weights[key])[0]
            elif way == "misread" and left > 1 and (changed := self._changed(spectrum, n, draw)):
                yield from changed
                n += 2
                continue
            yield spectrum, n
            n += 1

    def _changed(self, spectrum: Spectrum, n: int, draw: random.Random) -> list[_Diphone]:
        """In place of the two diphones round phone n + 1, if the speaker has the ones it needs."""
        before, phone, after = map(_plain, spectrum.labels[n : n + 3])
        for _ in range(_TRIES * (phone != "SIL" and draw.random() < _CHANGE)):
            said = pairwise([before, *_misread(phone, after, draw), after])
            choices = [self._between.get((spectrum.speaker, *pair), []) for pair in said]
            if all(choices):
                return [draw.choice(own) for own in choices]
        return []


def _plain(label: str) -> str:
    return label.partition("|")[0]


def _misread(phone: str, after: str, draw: random.Random) -> list[str]:
    change = draw.choices(list(_CHANGES), list(_CHANGES.values()))[0]
    kind = VOWELS if phone in VOWELS else CONSONANTS
    if change == "alike":
        alike = [x for group in ALIKE_PHONES if phone in group for x in group if x in kind]
        return [draw.choice(alike or kind)]
    if change == "other":
        return [draw.choice(kind)]
    if change == "omitted" and kind is CONSONANTS:
        return []
    if change == "added" and kind is CONSONANTS and after not in VOWELS:
        return [phone, draw.choice(_ADDED)]
    return [phone]
