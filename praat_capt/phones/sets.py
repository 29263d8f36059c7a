"""Telling which phone set a tier uses, and writing labels in it."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from praat_capt.phones import alphabets
from praat_capt.phones.english import IPA, VOWELS, table
from praat_capt.phones.labels import is_pause, parse_strictly

# In each list, the earlier set wins a tie.
_ENGLISH_SETS = ("arpabet", "ipa", "arpabet-lower", "trigraphs", "x-sampa", "disc")
_FOREIGN_SETS = ("arpabet", "pinyin", "ipa", "trigraphs", "x-sampa", "capitals")

_X_SAMPA = table(
    r"IY=i: IH=I EY=eI EH=E AE={ AA=A: AO=O: OW=@U UH=U UW=u: AH=V ER=3: AY=aI AW=aU OY=OI AX=@ "
    r"CH=tS JH=dZ TH=T DH=D SH=S ZH=Z NG=N G=g R=r"
)
_SPELLINGS = {
    "ipa": IPA,
    "mfa-ipa": IPA | table("EY=ej AY=aj AW=aw OY=ɔj OW=ow AH=ɐ UW=ʉ"),
    "x-sampa": IPA | _X_SAMPA,
    "disc": IPA | _X_SAMPA | table("IY=i EY=1 AA=# AO=$ OW=5 UW=u ER=3 AY=2 AW=6 OY=4 CH=J JH=_"),
}
_RARE_X_SAMPA = ("1", "4", "5", "6", "8")
"""Allophones in X-SAMPA, but everyday diphthongs in DISC."""
_MFA_SYMBOL = re.compile("ej|aj|aw|ɔj|ow|əw|ʉː?")


def detect_phone_set(
    labels: Iterable[str], in_words: Collection[str] = (), beside: Iterable[str] = ()
) -> str:
    """The phone set that accounts for most of an English tier's labels.

    `#` and `_` are pauses, except in DISC. They count as phones if they are among `in_words`.
    Where sets fit equally well, the labels of the other speakers' tiers, `beside`, decide.
    """
    return _best(_ENGLISH_SETS, _fit_as_english, _spoken(labels, in_words), beside)


def detect_foreign_set(
    labels: Iterable[str], in_words: Collection[str] = (), beside: Iterable[str] = ()
) -> str:
    """The same for any other language."""
    spoken, candidates = _spoken(labels, in_words), list(_FOREIGN_SETS)
    if not _has_tones(spoken):
        candidates.remove("pinyin")
    has_small_consonants = any(re.match("[b-df-hk-np-tvz]", label) for label in spoken)
    if all(map(str.isupper, spoken)) or ({"P", "K"} & spoken.keys() and not has_small_consonants):
        candidates.remove("x-sampa")  # in which P, T and K are no stops
    return _best(candidates, lambda label, name: bool(parse_strictly(label, name)), spoken, beside)


def spell(phone: str, phone_set: str, stress: int | None = None) -> str:
    """A label that `parse` reads as this English phone. Any other name comes back as it is."""
    if phone not in IPA:
        return phone
    if phone_set == "arpabet" and phone in VOWELS:
        if phone == "AX":
            return "AH0"
        is_marked = stress is not None and (phone, stress) != ("AH", 0)  # AH0 would be schwa
        return f"{phone}{stress}" if is_marked else phone
    if phone_set.startswith("arpabet"):
        return phone.lower() if phone_set == "arpabet-lower" else phone
    symbol = _SPELLINGS.get(phone_set, IPA)[phone]
    if phone_set == "trigraphs":
        return alphabets.to_trigraphs(symbol.replace("ɝ", "ɜ˞").replace("ɡ", "g"))
    return "ɚ" if (symbol, stress) == ("ɝ", 0) else symbol


def _spoken(labels: Iterable[str], in_words: Collection[str]) -> dict[str, int]:
    counts = Counter(label.strip() for label in labels).items()
    return {one: n for one, n in counts if not is_pause(one, "disc" if one in in_words else "")}


def _best(
    candidates: Iterable[str],
    fit: Callable[[str, str], float],
    spoken: dict[str, int],
    beside: Iterable[str],
) -> str:
    tiers = spoken, Counter(label for label in beside if not is_pause(label))

    def fits(name: str) -> list[float]:
        return [sum(n * fit(label, name) for label, n in counts.items()) for counts in tiers]

    best = max(candidates, key=fits)
    if best == "arpabet" and _lacks_stress(spoken):
        return "arpabet-unstressed"
    return "mfa-ipa" if best == "ipa" and any(map(_MFA_SYMBOL.fullmatch, spoken)) else best


@functools.lru_cache(maxsize=8192)
def _fit_as_english(label: str, phone_set: str) -> float:
    reading = parse_strictly(label, phone_set)
    if reading is None:
        return 0.0
    if phone_set == "x-sampa" and label in _RARE_X_SAMPA:
        return 0.9
    return 1.0 if reading.english else 0.5


def _has_tones(labels: Collection[str]) -> bool:
    finals = [label for label in labels if label[0] in "aeiou"]
    return bool(finals) and all(parse_strictly(label, "pinyin") for label in finals)


def _lacks_stress(labels: Collection[str]) -> bool:
    vowels = [label for label in labels if label[:2] in VOWELS]
    return bool(vowels) and not any(re.search(r"\d", label) for label in vowels)
