"""English pronunciations: the user's dictionary, then CMUdict, then eSpeak's guess."""

import functools
import re
from collections.abc import Sequence

from praat_capt.languages import espeak
from praat_capt.languages.words import without_accents
from praat_capt.phones import VOWELS, parse, spell
from praat_capt.phones.dictionary import Dictionary, Pronunciation, in_cmudict, settle
from praat_capt.phones.english import table

# eSpeak writes r-coloured vowels and syllabic consonants as one symbol, and marks no stress.
_ESPEAK_PHONES = table(
    """
    tʃ=CH dʒ=JH aɪ=AY aʊ=AW ɔɪ=OY eɪ=EY oʊ=OW iː=IY uː=UW n̩=AH0_N
    i=IY0 ɪ=IH ᵻ=IH0 e=EH ɛ=EH æ=AE a=AE ɑ=AA ɒ=AA ɔ=AO o=AO ʊ=UH u=UW ʌ=AH ə=AH0 ɐ=AH0 ɜ=ER ɚ=ER0
    p=P b=B t=T d=D k=K ɡ=G ɾ=T ʔ=T x=K f=F v=V θ=TH ð=DH s=S z=Z ʃ=SH ʒ=ZH h=HH
    m=M n=N ŋ=NG l=L ɬ=L ɹ=R r=R w=W j=Y
    """
)
_ESPEAK_SYMBOL = re.compile("|".join(_ESPEAK_PHONES))


def pronunciations(word: str, extra: Dictionary | None = None) -> list[Pronunciation]:
    """Every known way to say a lower-case word; empty when it cannot be said in English."""
    if known := listed(word, extra):
        return known
    if word.endswith("'s"):
        return [_possessive(phones) for phones in pronunciations(word[:-2], extra) if phones]
    if "." in word:
        return [spelled_out(word)]
    if word.endswith("in") and (with_g := listed(word + "g", extra)):  # "walkin'"
        return [(*phones[:-1], "N") for phones in with_g]
    return [guess for guess in [_guess(word)] if guess]


def listed(word: str, extra: Dictionary | None = None) -> list[Pronunciation]:
    """The dictionaries' pronunciations of a lower-case word, with its accents or without."""
    own = [_stressed_like(word, phones) for phones in (extra or {}).get(word, ())]
    return list(dict.fromkeys([*own, *in_cmudict(without_accents(word))]))


def spelled_out(word: str) -> Pronunciation:
    """The names of a lower-case word's letters."""
    names = (in_cmudict(f"{letter}.") for letter in without_accents(word))
    return tuple(phone for name in names if name for phone in name[0])


def _possessive(phones: Pronunciation) -> Pronunciation:
    if phones[-1] in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return (*phones, "IH0", "Z")
    return (*phones, "S" if phones[-1] in ("P", "T", "K", "F", "TH") else "Z")


@functools.lru_cache(maxsize=65536)
def _guess(word: str) -> Pronunciation:
    ipa = espeak.in_ipa(word, "English (America)")
    phones = (_ESPEAK_PHONES[symbol].split("_") for symbol in _ESPEAK_SYMBOL.findall(ipa))
    return _with_stress([phone for some in phones for phone in some])


def _stressed_like(word: str, phones: Pronunciation) -> Pronunciation:
    """A dictionary in IPA marks no stress, so take it from CMUdict's form of the word."""
    readings = tuple(filter(None, (parse(phone, "arpabet") for phone in phones)))
    settled = settle(readings, in_cmudict(word))
    return _with_stress([spell(reading.target, "arpabet", reading.stress) for reading in settled])


def _with_stress(phones: Sequence[str]) -> Pronunciation:
    """Where no vowel has the main stress, give it to the first full one, as most words do."""
    unmarked = [n for n, phone in enumerate(phones) if phone in VOWELS]
    digits = dict.fromkeys(unmarked, "2")
    if unmarked and not any(phone.endswith("1") for phone in phones):
        digits[unmarked[0]] = "1"
    return tuple(phone + digits.get(n, "") for n, phone in enumerate(phones))
