"""Reading one label of a phone tier."""

import functools
import re
from dataclasses import dataclass, replace
from typing import Literal

from praat_capt.phones import alphabets, english, ipa

_NOT_A_WORD = re.compile(
    r"sil|sp|spn|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|#\w+#|[\W_]*|ipu_\d+", re.IGNORECASE
)
_NOT_A_PHONE = re.compile(
    r"(sil|silence|sp|spn|oov|pau|pause|epi|h#|ns|nsn|br|lg|cg|ls|fp|gb|noise|laugh|dummy|@@)"
    r"(_[BIES])?|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|#\w+#|[-_#*+.…|‖]*",
    re.IGNORECASE,
)
UNALIGNED = "spn"
"""As aligners mark a word that has no pronunciation."""
_UNALIGNED = re.compile(r"(spn|oov)(_[BIES])?|<unk>", re.IGNORECASE)
_SCORE = re.compile(r"\s+\([\d.]+\)$")
_POSITION = re.compile("_[BIES]$")
_MAX_LABEL_LENGTH = 24


@dataclass(frozen=True)
class Reading:
    """What a label says."""

    symbol: str
    """In IPA."""
    english: tuple[str, ...]
    """The English phones that it can stand for, the likeliest first; none for a foreign sound."""
    stress: int | None = None

    @property
    def target(self) -> str:
        return self.english[0] if self.english else ""

    @functools.cached_property
    def kind(self) -> Literal["vowel", "stop", "other"]:
        """By the symbol alone, as in any language."""
        return (
            "vowel"
            if ipa.is_vowel(self.symbol)
            else "stop"
            if ipa.is_stop(self.symbol)
            else "other"
        )


@functools.lru_cache(maxsize=4096)
def is_pause(label: str, phone_set: str = "") -> bool:
    """Whether a phone label marks silence, noise or a word that the aligner did not know."""
    label = label.strip()
    return bool(_NOT_A_PHONE.fullmatch(label)) and not (phone_set == "disc" and label in ("#", "_"))


def is_unaligned(label: str) -> bool:
    return bool(_UNALIGNED.fullmatch(label.strip()))


def is_speech(label: str) -> bool:
    """Whether the label of a word or an utterance holds any words."""
    return not _NOT_A_WORD.fullmatch(label.strip())


@functools.lru_cache(maxsize=4096)
def parse(label: str, phone_set: str) -> Reading | None:
    """Read a label in a phone set or, since people mix them, as ARPAbet or IPA; else None."""
    # IPA can read "eh" too, as no sound that anybody means, whereas "y" is a vowel.
    lower = ["arpabet-lower"] if len(label.strip()) > 1 else []
    for attempt in (phone_set, "arpabet", *lower, "ipa", "trigraphs", "arpabet-lower"):
        if reading := parse_strictly(label, attempt):
            return reading
    return None


@functools.lru_cache(maxsize=16384)
def parse_strictly(label: str, phone_set: str) -> Reading | None:
    label = _SCORE.sub("", label.strip()).strip("/")
    if not 0 < len(label) <= _MAX_LABEL_LENGTH or not label.isprintable():
        return None
    if phone_set.startswith("arpabet"):
        return _from_arpabet(_POSITION.sub("", label), lower=phone_set == "arpabet-lower")
    return _from_ipa(_in_ipa(label, phone_set))


def _in_ipa(label: str, phone_set: str) -> str:
    match phone_set:
        case "x-sampa":
            return alphabets.from_x_sampa(label) if label.isascii() else ""
        case "disc":
            marks = {"'": "ˈ", '"': "ˌ"}
            symbol = alphabets.DISC.get(label.lstrip("'\""), "")
            return symbol and marks.get(label[0], "") + symbol
        case "trigraphs":
            return alphabets.from_trigraphs(label) if "\\" in label else label
        case "pinyin":
            return alphabets.from_pinyin(label)
        case "capitals":
            return label.lower()
    return _POSITION.sub("", label)


def _from_arpabet(label: str, lower: bool) -> Reading | None:
    name, digit = (label[:-1], label[-1]) if label.endswith(("0", "1", "2")) else (label, "")
    symbol = alphabets.ARPABET.get(name.upper(), "") if name.islower() == lower else ""
    reading = _from_ipa(symbol + digit)
    if reading and digit == "0" and reading.target == "AH":
        return _from_ipa("ə")
    return reading


def _from_ipa(symbol: str) -> Reading | None:
    symbol = ipa.tidy(symbol)
    if ipa.letters_of(symbol) is None:
        return None
    has_tone = symbol[-1] in "3456789"
    reading = Reading(symbol, () if has_tone else english.phones_of(symbol))
    if symbol[-1] in "012" and reading.kind == "vowel":
        return replace(reading, stress=int(symbol[-1]))
    if "ˈ" in symbol or "ˌ" in symbol:
        return replace(reading, stress=1 if "ˈ" in symbol else 2)
    return replace(reading, stress=0) if reading.target == "AX" else reading
