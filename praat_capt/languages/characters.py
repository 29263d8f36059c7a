"""Chinese characters in Japanese and Cantonese, which eSpeak cannot read."""

import functools
from typing import Any

from praat_capt.files import composed
from praat_capt.phones import ipa
from praat_capt.phones.dictionary import Pronunciation

_MOST_READINGS = 3


@functools.cache
def _kakasi() -> Any:
    import pykakasi

    return pykakasi.kakasi()


def japanese_words(text: str) -> list[tuple[str, str]]:
    """Each as it is written, and in hiragana."""
    return [(word["orig"], word["hira"]) for word in _kakasi().convert(text)]


def in_kana(word: str) -> list[str]:
    """A last は may be the particle, which is said as わ."""
    kana = "".join(reading for _, reading in japanese_words(word))
    return [kana[:-1] + "わ", kana] if kana.endswith("は") else [kana]


def in_cantonese(character: str) -> tuple[Pronunciation, ...]:
    """Its commonest readings, without their tones."""
    import ToJyutping

    readings = (way for _, ways in ToJyutping.get_ipa_candidates(character) for way in ways)
    plain = dict.fromkeys(way.rstrip("˥˦˧˨˩").replace("\u0311", "\u032f") for way in readings)
    ways = (tuple(map(composed, ipa.segments(way))) for way in plain)
    return tuple(filter(None, ways))[:_MOST_READINGS]
