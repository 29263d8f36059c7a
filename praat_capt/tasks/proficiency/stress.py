"""Which syllable of a word was stressed, and whether a native could have stressed that one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from praat_capt.inference.models import load_model, padded
from praat_capt.phones.dictionary import look_up
from praat_capt.recording import Recording
from praat_capt.tasks.proficiency.stress_features import syllable_features
from praat_capt.transcription import Phone, Transcription

_MOST_SYLLABLES = 9
_SURE = 0.98
"""Chosen on the validation speakers."""

_FREE_WORDS = frozenset(
    """about above across after against along among any around because before behind below beside
    between beyond during every inside into itself myself onto outside over under until upon
    whereas within without thirteen fourteen fifteen sixteen seventeen eighteen nineteen
    address adult advertisement ballet beret brochure buffet cafe cigarette controversy debris
    detail dictate donate frontier frustrate frustrated frustrating garage harass ice-cream inquiry
    kilometer kilometre laboratory locate located magazine migrate moustache mustache necessarily
    primarily princess research rotate temporarily translate translated vaccine vibrate weekend
    """.split()  # noqa: SIM905
)
"""Their stress gives way to the sentence's rhythm, or differs between native accents."""


@dataclass(frozen=True)
class WordStress:
    """Syllables count from 1."""

    expected: int | None
    heard: int
    confidence: float
    error_probability: float
    """That the stress lay on a syllable which no native stresses."""

    @property
    def is_wrong(self) -> bool:
        return self.error_probability >= _SURE


def hear(
    recording: Recording, transcription: Transcription, phones: Sequence[Phone]
) -> dict[int, WordStress]:
    """For the words of two or more syllables among one utterance's phones, by their index."""
    words = list(long_words(recording, phones))
    if not words:
        return {}
    (heard,) = load_model("stress", "capt").run(**padded([features for *_, features in words]))
    return {
        number: _judged(transcription, number, vowels, chances[: len(vowels)])
        for (number, vowels, _), chances in zip(words, heard, strict=True)
    }


def long_words(
    recording: Recording, phones: Sequence[Phone]
) -> Iterator[tuple[int, list[Phone], np.ndarray]]:
    """Each word that can be misstressed: its index, its vowels, and what the model reads."""
    words = [list(own) for _, own in groupby(phones, lambda phone: phone.word)]
    next_starts = [*(own[0].start for own in words[1:]), np.inf]
    for own, next_start in zip(words, next_starts, strict=False):
        vowels = [phone for phone in own if phone.kind == "vowel"]
        if own[0].word is not None and 2 <= len(vowels) <= _MOST_SYLLABLES:
            yield own[0].word, vowels, syllable_features(recording, own, next_start - own[-1].end)


def _judged(
    transcription: Transcription, number: int, vowels: Sequence[Phone], chances: np.ndarray
) -> WordStress:
    heard = int(chances.argmax())
    stresses = tuple(vowel.stress for vowel in vowels)
    word = transcription.words[number].label
    listed = [tuple(int(x[-1]) for x in way if x[-1].isdigit()) for way in look_up(word)]
    main = [n for n, stress in enumerate(stresses) if stress == 1]
    others = [way for way in listed if len(way) == len(vowels)]
    # A main stress that is not CMUdict's is the user's own, and then no other will do.
    ways = [stresses, *others] if any(way[n] == 1 for way in others for n in main) else [stresses]
    # The aligner cannot choose between INcrease and inCREASE.
    chosen_here = transcription.source == "aligned" and any(way[heard] == 1 for way in ways)
    expected = heard if chosen_here or heard in main else next(iter(main), None)
    # The stress of a word that CMUdict lacks may be a guess.
    free = not listed or word.lower().strip(".,;:!?\"'") in _FREE_WORDS
    error = 0.0
    if main and not free and not any(vowel.overlap for vowel in vowels):
        error = 1 - float(chances[sorted({n for way in ways for n in _stressable(way)})].sum())
    return WordStress(
        None if expected is None else expected + 1, heard + 1, float(chances[heard]), max(error, 0)
    )


def _stressable(stresses: Sequence[int | None]) -> list[int]:
    """The main stress may move to a secondary one before it, as in "AFternoon tea"."""
    last = max((n for n, stress in enumerate(stresses) if stress == 1), default=-1)
    return [n for n in range(last + 1) if stresses[n] in (1, 2)]
