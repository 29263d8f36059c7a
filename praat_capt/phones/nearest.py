"""How near a sound of any language is to each English phone, by their phonetic features."""

import functools
import math
from collections.abc import Mapping

from praat_capt.phones import ipa
from praat_capt.phones.english import IPA, VOWELS, phones_of

_CHART = {
    # From lips to glottis. In each place, the voiceless sound is before the voiced one.
    "stop": "pb .. .. td .. ʈɖ ȶȡ cɟ kɡ qɢ ʡ. ʔ.",
    "implosive": "ƥɓ .. .. ƭɗ .. .ᶑ .. ƈʄ ƙɠ ʠʛ",
    "click": "ʘ. .. ǀ. ǃ. ǁ. .. .. ǂ.",
    "fricative": "ɸβ fv θð ɬɮ .. .. .. çʝ xɣ χʁ ħʕ hɦ",
    "sibilant": ".. .. .. sz ʃʒ ʂʐ ɕʑ .. ɧ.",
    "nasal": ".m .ɱ .. .n .. .ɳ .. .ɲ .ŋ .ɴ",
    "tap": ".ʙ .ⱱ .. .ɾ .r .ɽ .. .. .. .ʀ",
    "approximant": "ʍw .ʋ .. .. .ɹ .ɻ .ɥ .j .ɰ",
    "lateral": ".. .. .ɫ .l .. .ɭ .. .ʎ .ʟ",
}
_PLACES = (0, 0.7, 1.7, 2.3, 3, 3.2, 3.5, 4, 5, 5.5, 6.3, 7)
_CONSONANTS = {
    letter: (manner, place, voice)
    for manner, row in _CHART.items()
    for place, pair in zip(_PLACES, row.split(), strict=False)
    for voice, letter in enumerate(pair)
    if letter != "."
}
_RELATED = {
    frozenset(pair.split()): distance
    for pair, distance in {
        "implosive stop": 0.0,
        "click stop": 0.0,
        "tap stop": 1.0,
        "tap approximant": 0.8,
        "tap lateral": 1.0,
        "fricative stop": 1.2,
        "fricative sibilant": 1.5,
        "fricative approximant": 1.5,
        "approximant lateral": 1.5,
        "nasal lateral": 2.0,
    }.items()
}
_UNRELATED = 4.0
_VOWEL_ROWS = {
    # By openness. From front to back, the unrounded vowel is before the rounded one.
    0.0: "iy ɨʉ ɯu",
    0.6: "ɪʏ ᵻᵿ .ʊ",
    1.0: "eø ɘɵ ɤo",
    1.5: ".. əɚ ..",
    2.0: "ɛœ ɜɞ ʌɔ",
    2.5: "æ. ɐ. ..",
    3.0: ".ɶ a. ɑɒ",
}
_QUALITIES = {
    letter: (openness, backness, 0.7 * rounding)
    for openness, row in _VOWEL_ROWS.items()
    for backness, pair in enumerate(row.split())
    for rounding, letter in enumerate(pair)
    if letter != "."
} | {"ɝ": (1.5, 1, 0.7)}
_GLIDES = {"j": "i", "ɥ": "y", "w": "u", "ɰ": "ɯ", "ɹ": "ɝ", "ʕ": "ɑ"}


def nearest(symbol: str) -> str:
    """The English phone, in ARPAbet, for a tidy symbol."""
    far = distances(symbol)
    return min(far, key=far.__getitem__)


@functools.lru_cache(maxsize=4096)
def distances(symbol: str) -> Mapping[str, float]:
    """From 0, for the nearest phone. A difference of one feature is about 1."""
    letters = ipa.letters_of(symbol) or "ə"
    is_vowel = ipa.is_vowel(symbol)
    far = {phone: _between(letters, is_vowel, phone) for phone in IPA}
    for n, phone in enumerate(phones_of(symbol)):
        far[phone] = min(far[phone], 0.1 * n) if (phone in VOWELS) == is_vowel else far[phone]
    least = min(far.values())
    return {phone: distance - least for phone, distance in far.items()}


def _between(letters: str, is_vowel: bool, phone: str) -> float:
    """A sound with several parts, such as an affricate, may be heard as any of them."""
    english = IPA[phone]
    apart = [min(_distance(part, other) for part in letters) for other in english]
    fit = apart[0] + 0.3 * apart[-1] * (len(apart) > 1) if phone in VOWELS else sum(apart)
    return fit + 0.3 * (len(letters) > len(english)) + 0.8 * (is_vowel != (phone in VOWELS))


def _distance(one: str, other: str) -> float:
    if one in _CONSONANTS and other in _CONSONANTS:
        (manner, place, voice), (other_manner, other_place, other_voice) = (
            _CONSONANTS[one],
            _CONSONANTS[other],
        )
        apart = _RELATED.get(
            frozenset({manner, other_manner}), _UNRELATED * (manner != other_manner)
        )
        # English has voiced stops with no voicing, so that difference says least.
        voicing = (0.4 if other_manner == "stop" else 1.0) * (voice != other_voice)
        return apart + 0.6 * min(abs(place - other_place), 3) + voicing
    first, second = (_QUALITIES.get(_GLIDES.get(letter, letter)) for letter in (one, other))
    return math.dist(first, second) if first and second else _UNRELATED + 2
