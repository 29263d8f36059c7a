"""Texts against which a native errs as a learner does. The sound stays, and the text changes."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from praat_capt.languages.english.confusions import is_common, usual_rate
from praat_capt.languages.norms import Norm
from praat_capt.phones import CONSONANTS, VOWELS, unstressed
from praat_capt.phones.english import NOTHING
from praat_capt.tasks.feedback.suspects import ADDITION, Sound, Suspect, suspects_in
from recipes.corpora.manifest import CorpusRecording

_ADDED_RATE = 0.3
"""Of the few weak vowels that stand where a learner would add one."""
_WEAK = ("AH0", "IH0", "IY0")
_MOST_OF_A_RARE_SOUND = 3


@dataclass(frozen=True)
class Miswritten:
    phones: tuple[str, ...]
    """What the text asks for."""
    target: str
    said: str


class Miswriter:
    def __init__(self, rows: Iterable[CorpusRecording]) -> None:
        words = [word.phones for row in rows for word in row.words]
        self._counts = Counter(unstressed(phone) for phones in words for phone in phones)
        self._endings = {x: n / len(words) for x, n in Counter(w[-1] for w in words).items()}

    def words(self, row: CorpusRecording, draw: random.Random) -> dict[int, Miswritten]:
        """By their numbers, with one error in each."""
        changed = {}
        for number, word in enumerate(row.words):
            errors = [*self._replaced(word.phones), *self._omitted(word.phones)]
            errors += _added(word.phones)
            choices, rates = zip(*errors, strict=True)
            if draw.random() < min(sum(rates), 0.6):
                changed[number] = draw.choices(choices, rates)[0]
        return changed

    def _replaced(self, phones: Sequence[str]) -> Iterator[tuple[Miswritten, float]]:
        for n, phone in enumerate(phones):
            said, stress = unstressed(phone), phone[-1] * phone[-1].isdigit()
            for target in VOWELS if stress else CONSONANTS:
                label = "AH0" if target == "AX" else target + stress.replace("0", "2")
                if said not in (target, "AX"):
                    # Each error is to be as common as its target is, and not as the sound said.
                    scale = min(self._counts[target] / self._counts[said], _MOST_OF_A_RARE_SOUND)
                    error = Miswritten((*phones[:n], label, *phones[n + 1 :]), target, said)
                    yield error, scale * _rate(target, said)

    def _omitted(self, phones: Sequence[str]) -> Iterator[tuple[Miswritten, float]]:
        for target in CONSONANTS:
            if target != phones[-1]:
                rate = _rate(target, NOTHING, is_final=True)
                error = Miswritten((*phones, target), target, NOTHING)
                yield error, rate * self._endings.get(target, 0)
        for n, phone in enumerate(phones):
            for target in CONSONANTS if phone not in CONSONANTS else ():
                if not n or phones[n - 1] != target:
                    error = Miswritten((*phones[:n], target, *phones[n:]), target, NOTHING)
                    share = self._counts[target] / self._counts.total()
                    yield error, share * _rate(target, NOTHING)


def _added(phones: Sequence[str]) -> Iterator[tuple[Miswritten, float]]:
    for n, phone in enumerate(phones):
        rest = (*phones[:n], *phones[n + 1 :])
        is_beside = phones[n - 1] in CONSONANTS if n else rest[:1] == ("S",)
        if phone in _WEAK and is_beside and any(x not in CONSONANTS for x in rest):
            yield Miswritten(rest, NOTHING, unstressed(phone)), _ADDED_RATE / len(phones)


def _rate(target: str, said: str, is_final: bool = False) -> float:
    return usual_rate(is_common(Norm(target, frozenset(), is_final=is_final), said))


def verdicts(
    sounds: Iterable[Sound], changed: Mapping[str, Miswritten]
) -> Iterator[tuple[Suspect, bool]]:
    """`changed` is by word. The other suspects of such a word may be its error, misnamed."""
    for suspect in suspects_in(sounds):
        if not (error := changed.get(suspect.sound.word)):
            yield suspect, False
        elif suspect.evidence.norm.target == error.target and (
            suspect.heard == error.said or (suspect.outcome, error.target) == (ADDITION, NOTHING)
        ):
            yield suspect, True
