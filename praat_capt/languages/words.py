"""The words of a transcript, with the ways in which they can be said."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.errors import CaptError
from praat_capt.phones.dictionary import Pronunciation
from praat_capt.phones.labels import UNALIGNED

MAX_CHARACTERS = 1_000_000
"""About twenty hours of speech."""
BREAK = re.compile(r"[\n.!?;:。！？؟।]")

_MOST_UNKNOWN = 0.25
_NOTE = re.compile(r"\[[^][]*\]|\{[^{}]*\}|<[^<>\n]*>")
_ASIDE = re.compile(r"(\([^()]*\)|^[ \t]*[0-9]{1,3}[.)](?=\s)|^[ \t]*\w{1,20}:(?=\s))", re.M)
"""Parentheses, and a line's number or speaker: some readers say them and some do not."""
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


def without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def dictionary_key(word: str) -> str:
    return plain_typography(word).lower()


def said_parts(text: str) -> list[tuple[str, bool]]:
    """A text without its [notes], in parts, and whether each may go unsaid."""
    if len(text) > MAX_CHARACTERS:
        raise CaptError(
            f"The transcript is longer than the limit of {MAX_CHARACTERS:,} characters. "
            "Keep only the part that was recorded."
        )
    return [(part, n % 2 == 1) for n, part in enumerate(_ASIDE.split(_NOTE.sub(" ", text)))]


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


def check_known(tokens: list[TextToken], code: str) -> None:
    """A few words without phones do no harm, but many leave nothing to find them by."""
    unknown = [token.label for token in tokens if token.phones[0] == UNALIGNED]
    if len(unknown) > _MOST_UNKNOWN * len(tokens) + 1 or len(unknown) == len(tokens):
        examples = ", ".join(word[:20] for word in list(dict.fromkeys(unknown))[:4])
        raise CaptError(
            f"{len(unknown)} of {len(tokens)} words have no pronunciation in {code} ({examples}).",
            "Check {--language}, or give them with {--dictionary}.",
        )
