"""Words and vowels as they are compared, whatever way they were typed."""

import re
import unicodedata

from praat_capt.files import composed
from praat_capt.languages import Language
from praat_capt.phones import VOWELS, parse

_NOT_SPELLING = re.compile(r"[‐-―…]|[-/,;:.!?](?=\S)(?<!\d[,.:])")


def plain(word: str) -> str:
    letters = composed(word).lower().replace("’", "'")
    kept = (sign for sign in letters if sign == "'" or unicodedata.category(sign)[0] in "LMN")
    return "".join(kept).strip("'")


def vowel_named(label: str, language: Language) -> str:
    """An English vowel as ARPAbet without stress, however it was typed. Else the label itself."""
    phone_set = "arpabet-lower" if label.islower() else "arpabet"
    reading = parse(label, phone_set) if language.in_arpabet and label else None
    return reading.target if reading and reading.target in VOWELS else label


def plain_words(text: str) -> list[str]:
    return [word for word in map(plain, _NOT_SPELLING.sub(" ", text).split()) if word]
