"""A user's pronunciations, in the Montreal Forced Aligner's format."""

import functools
import re
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.files import read_text
from praat_capt.languages.words import plain_typography
from praat_capt.phones import is_pause, parse, spell
from praat_capt.phones.dictionary import Dictionary, Pronunciation

_PROBABILITY = re.compile(r"\d*[.,]?\d+([eE]-?\d+)?")
_SYLLABIC = "\u0329"


def read_dictionary(path: str | Path) -> Dictionary:
    """Each line holds a word, any probabilities, and its phones in ARPAbet or IPA."""
    dictionary: dict[str, list[Pronunciation]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not (fields := re.sub(r"^\s*;;;.*|(^|\s)#.*", "", line).split()):
            continue
        word, *rest = fields
        labels = [label for label in rest if not _PROBABILITY.fullmatch(label)]
        if labels and all(map(is_pause, labels)):  # "<unk> spn"
            continue
        unknown = [label for label in labels if not _in_arpabet(label)]
        if unknown or not labels:
            cause = f'"{unknown[0][:20]}" is no English phone' if unknown else "there are no phones"
            raise CaptError(
                f"{path}, line {number}: {cause}. "
                "Write the word, then its phones in ARPAbet or IPA with spaces between them."
            )
        phones = tuple(phone for label in labels for phone in _in_arpabet(label))
        key = re.sub(r"\(\d+\)$", "", plain_typography(word).lower())
        dictionary.setdefault(key, []).append(phones)
    return dictionary


@functools.lru_cache(maxsize=4096)
def _in_arpabet(label: str) -> Pronunciation:
    reading = parse(label, "arpabet")
    if not reading or not reading.target:
        return ()
    phone = spell(reading.target, "arpabet", reading.stress)
    return ("AH0", phone) if _SYLLABIC in reading.symbol else (phone,)
