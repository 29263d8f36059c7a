"""The things most worth practising: a speaker's errors, word by word and counted as habits.

The records are the pipeline's or the rows of its tables, so Praat and the report say the same.
"""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from praat_capt.languages.english.spelling import Letters, letters_of, syllables_of
from praat_capt.phones import ASPIRATED, UNASPIRATED
from praat_capt.tasks.feedback.tips import Fault, Tips

_VOT = re.compile(r" \(-?\d+ ms\)$")
_UNCLEAR = "hard to recognise"

Spelling = list[tuple[str, bool]]
"""A word in pieces, each marked or not."""


@dataclass(frozen=True, slots=True, eq=False)
class SaidWord:
    row: Any
    sounds: dict[float, Any] = field(default_factory=dict)
    """Its vowels and consonants, by their starts."""
    faults: list[tuple[Fault, float]] = field(default_factory=list)
    """Each with its start."""

    @property
    def key(self) -> str:
        """The same for the same word in any text."""
        return re.sub(r"^\W+|\W+$", "", self.row.word.casefold().replace("’", "'"))

    @property
    def different_faults(self) -> list[Fault]:
        return list(dict.fromkeys(fault for fault, _ in self.faults))

    def could_have(self, fault: Fault) -> bool:
        if fault in self.different_faults:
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
        wanted = (pair for pair in self.faults if only in (None, pair[0]))
        return self._marked(self._letters(fault, start) for fault, start in wanted)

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

    def placed(tokens: Iterable[Any]) -> Iterator[tuple[SaidWord, Any]]:
        for token in tokens:
            middle = (token.start + token.end) / 2
            if (place := bisect.bisect(starts, middle)) and middle <= read[place - 1].row.end:
                yield read[place - 1], token

    # A stop is a consonant too, and its own row says more.
    for word, sound in placed([*records.vowels, *records.consonants, *records.stops]):
        word.sounds[sound.start] = sound
    for word, error in placed(e for e in records.errors if e.kind != "word"):
        word.faults.append((_fault(error, word), error.start))
    noted = {word for word, _ in placed(e for e in records.errors if e.kind == "word")}
    for word in read:
        if word.row.flagged and (word in noted or not word.faults):
            word.faults.extend((fault, word.row.start) for fault in _notes(word))
    return words


def _fault(error: Any, word: SaidWord) -> Fault:
    if error.kind == "aspiration":
        is_unwanted = getattr(word.sounds.get(error.start), "expected", None) == UNASPIRATED
        return Fault("unaspirated" if is_unwanted else "aspirated", error.target)
    if error.kind == "stress":
        return Fault("stress")
    kind = error.kind if error.kind in ("omitted", "added") else "replaced"
    return Fault(kind, error.target, error.heard)  # type: ignore[arg-type]


def _notes(word: SaidWord) -> Iterator[Fault]:
    """What the feedback tier says besides: a teacher's words, or those of release 0.1.0."""
    named = tuple(fault.symbols.split(" ")[0] for fault in word.different_faults if fault.symbols)
    for point in filter(None, map(str.strip, word.row.feedback.split(";"))):
        if point.startswith(_UNCLEAR):
            yield Fault("unclear")
        elif not point.startswith(named):
            yield Fault("note", note=_VOT.sub("", point))


def advice_on(fault: Fault, words: Sequence[SaidWord]) -> Advice:
    wrong = [word for word in words if fault in word.different_faults]
    can_be_counted = fault.target or fault.kind == "stress"
    chances = sum(word.could_have(fault) for word in words) if can_be_counted else None
    return Advice(fault, sorted(wrong, key=lambda word: word.row.score or 0), chances)


def most_worth_practising(words: Sequence[SaidWord], tips: Tips, count: int = 3) -> list[Advice]:
    """Habits come before single slips, and those that change a word's meaning before others."""
    scores = defaultdict(list)
    for word in words:
        for fault in word.different_faults:
            scores[fault].append(word.row.score or 0)

    def rank(fault: Fault) -> tuple[bool, bool, bool, int, float]:
        own = scores[fault]
        matters = bool(fault.note or tips.pairs(fault))
        return fault.kind == "unclear", len(own) == 1, not matters, -len(own), min(own)

    return [advice_on(fault, words) for fault in sorted(scores, key=rank)[:count]]
