"""Phone labels in the sets that aligners and phoneticians use."""

from praat_capt.phones.english import (
    ALIKE_PHONES,
    CONSONANTS,
    HILLENBRAND_VOWELS,
    SONORANTS,
    STOPS,
    THESIS_VOWELS,
    VOWELS,
    to_ipa,
    unstressed,
)
from praat_capt.phones.ipa import ASPIRATED, PREVOICED, UNASPIRATED, UNRELEASED
from praat_capt.phones.labels import Reading, is_pause, parse
from praat_capt.phones.sets import detect_phone_set, spell

__all__ = [
    "ALIKE_PHONES",
    "ASPIRATED",
    "CONSONANTS",
    "HILLENBRAND_VOWELS",
    "PREVOICED",
    "SONORANTS",
    "STOPS",
    "THESIS_VOWELS",
    "UNASPIRATED",
    "UNRELEASED",
    "VOWELS",
    "Reading",
    "detect_phone_set",
    "is_pause",
    "parse",
    "spell",
    "to_ipa",
    "unstressed",
]
