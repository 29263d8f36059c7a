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
)
from praat_capt.phones.ipa import StopType
from praat_capt.phones.labels import Reading, is_pause, parse, stop_type
from praat_capt.phones.sets import PHONE_SETS, detect_phone_set, spell

__all__ = [
    "ALIKE_PHONES",
    "CONSONANTS",
    "HILLENBRAND_VOWELS",
    "PHONE_SETS",
    "SONORANTS",
    "STOPS",
    "THESIS_VOWELS",
    "VOWELS",
    "Reading",
    "StopType",
    "detect_phone_set",
    "is_pause",
    "parse",
    "spell",
    "stop_type",
    "to_ipa",
]
