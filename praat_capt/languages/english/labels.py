"""Reading a phone tier as English: whether it is, and what its words add to its labels."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from praat_capt.intervals import Interval
from praat_capt.phones.dictionary import Dictionary, look_up, settle
from praat_capt.phones.ipa import letters_of
from praat_capt.phones.labels import Reading

_PLAIN_VOWELS = ("a", "e", "o")
"""English has these alone only in a few transcribers' spelling, and then beside its lax vowels."""
_ENGLISH_VOWELS = ("IH", "AE", "UH", "AH", "AX", "ER")


def is_plainly_foreign(readings: Sequence[Reading | None], words: Sequence[str]) -> bool:
    """Judge by the sounds, and by the words where they leave doubt.

    A learner's English, narrowly transcribed, has foreign sounds too, but its words are English.
    """
    foreign = [item for item in readings if not item or not item.english or _is_nasal_vowel(item)]
    foreign_share = len(foreign) / max(len(readings), 1)
    vowels = [item for item in readings if item and item.kind == "vowel"]
    plain = sum(letters_of(item.symbol) in _PLAIN_VOWELS for item in vowels)
    lax = sum(i.target in _ENGLISH_VOWELS and letters_of(i.symbol) != "a" for i in vowels)
    few_vowel_qualities = plain >= max(2, len(vowels) / 3) and lax < 0.15 * len(vowels)
    if foreign_share > 0.5 or (foreign_share >= 0.2 and len(foreign) >= 4):
        return True
    if few_vowel_qualities and not lax and len(vowels) + len(foreign) >= 6:
        return True
    if foreign_share < 0.04 and not few_vowel_qualities:
        return False
    if words:
        return sum(bool(look_up(word)) for word in words) < 0.75 * len(words)
    return (few_vowel_qualities and plain >= 3) or (foreign_share >= 0.08 and len(set(foreign)) > 2)


def _is_nasal_vowel(reading: Reading) -> bool:
    return reading.kind == "vowel" and "\u0303" in reading.symbol


def settled(
    readings: list[Reading],
    word_numbers: Sequence[int | None],
    words: Sequence[Interval],
    dictionary: Dictionary | None,
) -> list[Reading]:
    if any(reading.symbol.startswith("ɛ") for reading in readings):  # then [e] is FACE, not DRESS
        readings = [
            replace(item, english=("EY", "EH")) if item.english == ("EH", "EY") else item
            for item in readings
        ]
    pairs = zip(_stress_on_vowels(readings), word_numbers, strict=True)
    found: list[Reading] = []
    for number, group in itertools.groupby(pairs, key=lambda pair: pair[1]):
        word = tuple(reading for reading, _ in group)
        if number is not None and any(map(_is_unsettled, word)):
            word = settle(word, look_up(words[number].label, dictionary))
        found += word
    return found


def _stress_on_vowels(readings: Iterable[Reading]) -> Iterable[Reading]:
    """IPA marks stress at a syllable's start, which may be a consonant."""
    pending = None
    for reading in readings:
        if reading.kind != "vowel":
            pending = reading.stress or pending
        elif pending:
            reading, pending = replace(reading, stress=pending), None
        yield reading


def _is_unsettled(reading: Reading) -> bool:
    lacks_stress = reading.kind == "vowel" and reading.stress is None
    return lacks_stress or len(reading.english) > 1 or reading.symbol == "ʔ"
