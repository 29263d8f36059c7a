"""The words of a transcript, with the ways in which they can be said."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.phones.dictionary import Pronunciation

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘‛ʼ′`´", "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u00ad\u200c\u200d\u2060\ufeff¹²³⁴⁵⁶⁷⁸⁹⁰™", "")
    | {fraction: " " + fraction for fraction in "¼½¾⅓⅔"}
    | {"º": "°"}
)


def plain_typography(text: str) -> str:
    """One form for apostrophes, hyphens and ligatures, with no invisible or footnote marks."""
    return unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))


@dataclass(frozen=True, slots=True)
class Word:
    label: str
    pronunciations: tuple[Pronunciation, ...]


@dataclass(frozen=True, slots=True)
class TextToken:
    """A typed word, number or sign. Each reading is a phrase: "1905" has several."""

    label: str
    readings: tuple[tuple[Word, ...], ...]
    optional: bool = False
    """It may go unsaid at no cost, as an aside in parentheses may."""
    starts_line: bool = False
    """Or a sentence or a clause: a reader who skips tends to go from one such place to another."""

    @property
    def phones(self) -> Pronunciation:
        """Those of its likeliest reading."""
        return likeliest(self.readings[0])


def likeliest(phrase: Sequence[Word]) -> Pronunciation:
    return tuple(phone for word in phrase for phone in word.pronunciations[0])
