"""The things most worth practising: a speaker's errors, word by word and counted as habits.

The records are the pipeline's or the rows of its tables, so Praat and the report say the same.
"""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from praat_capt.languages.english.spelling import Letters, letters_of, syllables_of
from praat_capt.phones import ASPIRATED, UNASPIRATED
from praat_capt.tasks.feedback.tips import Fault, Tips

_VOT = re.compile(r" \(-?\d+ ms\)$")

Spelling = list[tuple[str, bool]]
"""A word in pieces, each marked or not."""


@dataclass(frozen=True, slots=True, eq=False)
class SaidWord:
    row: Any
    sounds: dict[float, Any] = field(default_factory=dict)
    """Its vowels and consonants, by their starts."""
    faults: dict[Fault, list[float]] = field(default_factory=dict)
    """With the starts of the sounds that had each, the surest first."""
    confidences: dict[Fault, float] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """The same for the same word in any text."""
        return re.sub(r"^\W+|\W+$", "", self.row.word.casefold().replace("’", "'"))

    @property
    def surest(self) -> list[Fault]:
        """More than two would not be read. A teacher's own are all kept."""
        return [fault for n, fault in enumerate(self.faults) if n < 2 or fault.note]

    def could_have(self, fault: Fault) -> bool:
        if fault in self.faults:
            return True
        if fault.kind == "stress":
            return bool(getattr(self.row, "stress_heard", None))
        expected = fault.kind if fault.kind in (ASPIRATED, UNASPIRATED) else None
        return any(
            sound.target == fault.target and expected in (None, getattr(sound, "expected", None))
            for sound in self.sounds.values()
            if not sound.overlap
        )

    def spelling(self, only: Fault | None = None) -> Spelling:
        """With the letters marked that spell the wrong sounds, or the syllable to stress."""
        faults = [only] if only else self.surest
        return self._marked(self._letters(f, start) for f in faults for start in self.faults[f])

    def stressed_on(self, syllable: float | None) -> Spelling:
        """Syllables count from 1."""
        return self._marked([self._syllable(syllable)])

    def _marked(self, spans: Iterable[Letters | None]) -> Spelling:
        places = {place for span in spans if span for place in range(*span)}
        runs = itertools.groupby(enumerate(self.row.word), lambda letter: letter[0] in places)
        return [("".join(letter for _, letter in run), is_marked) for is_marked, run in runs]

    def _letters(self, fault: Fault, start: float) -> Letters | None:
        if fault.kind == "stress":
            return self._syllable(self.row.stress_expected)
        if not fault.target or start not in self.sounds:
            return None
        starts = sorted(self.sounds)
        phones = tuple(self.sounds[time].target or "" for time in starts)
        return letters_of(self.row.word, phones)[starts.index(start)]

    def _syllable(self, number: float | None) -> Letters | None:
        return dict(enumerate(syllables_of(self.row.word), 1)).get(int(number)) if number else None


@dataclass(frozen=True)
class Advice:
    fault: Fault
    words: list[SaidWord]
    """Those that had the fault, the lowest score first."""
    chances: int | None
    """How many words could have had it, where that can be told."""

    @property
    def examples(self) -> list[SaidWord]:
        """A few different words."""
        different: dict[str, SaidWord] = {}
        for word in self.words:
            different.setdefault(word.key, word)
        return list(different.values())[:5]

    def headline(self, tips: Tips) -> str:
        return f"{tips.what(self.fault)}, {tips.how_often(len(self.words), self.chances)}"


def said_words(records: Any) -> list[SaidWord]:
    """All the words of one speaker in one recording, read or not."""
    words = [SaidWord(row) for row in records.words]
    read = sorted((w for w in words if w.row.start is not None), key=lambda word: word.row.start)
    starts = [word.row.start for word in read]

    def place_of(token: Any) -> int:
        return bisect.bisect(starts, (token.start + token.end) / 2) - 1

    # A stop is a consonant too, and its own row says more.
    for sound in (*records.vowels, *records.consonants, *records.stops):
        if (place := place_of(sound)) >= 0 and sound.start < read[place].row.end:
            read[place].sounds[sound.start] = sound
    for error in sorted(records.errors, key=lambda error: -(error.confidence or 0)):
        # A vowel that is added may lie after its word's end.
        if near := read[max(place_of(error) - 1, 0) : place_of(error) + 1][::-1]:
            word = next((word for word in near if word.row.word == error.word), near[0])
            word.faults.setdefault(fault := _fault(error, word), []).append(error.start)
            word.confidences.setdefault(fault, error.confidence or 0)
    for word in (word for word in read if word.row.flagged and not word.faults):
        # The tables of release 0.1.0 have the feedback tier's points, and no errors.
        points = filter(None, map(str.strip, word.row.feedback.split(";")))
        word.faults.update({Fault("note", note=_VOT.sub("", point)): [] for point in points})
    return words


def _fault(error: Any, word: SaidWord) -> Fault:
    if error.kind == "aspiration":
        is_unwanted = getattr(word.sounds.get(error.start), "expected", None) == UNASPIRATED
        return Fault("unaspirated" if is_unwanted else "aspirated", error.target)
    if error.kind == "word":  # only the user's own advice stands in the tier as it is
        is_users = error.advice in word.row.feedback
        return Fault("note", note=error.advice) if is_users else Fault("unclear")
    if error.kind == "stress":
        return Fault("stress")
    is_replaced = error.kind in ("vowel", "consonant")
    return Fault("replaced" if is_replaced else error.kind, error.target, error.heard)


def advice_on(fault: Fault, words: Sequence[SaidWord]) -> Advice:
    wrong = [word for word in words if fault in word.faults]
    can_be_counted = fault.target or fault.kind == "stress"
    chances = sum(word.could_have(fault) for word in words) if can_be_counted else None
    return Advice(fault, sorted(wrong, key=lambda word: word.row.score or 0), chances)


def most_worth_practising(words: Sequence[SaidWord], tips: Tips, count: int = 3) -> list[Advice]:
    """Habits come before single slips, and those that change a word's meaning before others."""
    confidences = defaultdict(list)
    for word in words:
        for fault in word.faults:
            confidences[fault].append(word.confidences.get(fault, 0))

    def rank(fault: Fault) -> tuple[bool, bool, bool, int, float]:
        own = confidences[fault]
        matters = bool(fault.note or tips.pairs(fault))
        return fault.kind == "unclear", len(own) == 1, not matters, -len(own), -max(own)

    return [advice_on(fault, words) for fault in sorted(confidences, key=rank)[:count]]
