"""A user's pronunciations, in the Montreal Forced Aligner's format."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.files import composed, read_text
from praat_capt.languages.words import dictionary_key
from praat_capt.phones import ipa, is_pause, parse, spell
from praat_capt.phones.dictionary import Dictionary, Pronunciation
from praat_capt.phones.nearest import nearest
from praat_capt.phones.sets import detect_foreign_set

_NO_SOUND = re.compile(r"\d*[.,]?\d+([eE]-?\d+)?|[.ˈˌ‿˥˦˧˨˩]+")
"""A probability, or a tone or the edge of a syllable on its own."""
_MOST_FAULTS = 0.1
"""A published dictionary has a few odd lines. With more, the file is of another kind."""
_SYLLABIC = "\u0329"


def read_dictionary(path: str | Path, in_arpabet: bool = True) -> Dictionary:
    """Each line holds a word, any probabilities, and its phones. They come as ARPAbet, or IPA."""
    entries = list(_entries(read_text(path)))
    every = (label for _, _, labels in entries for label in labels)
    phone_set = "arpabet" if in_arpabet else detect_foreign_set(every)
    read = functools.cache(lambda label: _phones(label, phone_set, in_arpabet))
    dictionary: dict[str, list[Pronunciation]] = {}
    faults = []
    for number, word, labels in entries:
        unknown = [label for label in labels if not read(label)]
        if unknown or not labels:
            cause = f'"{unknown[0][:20]}" is no phone' if unknown else "there are no phones"
            faults.append(f"{path}, line {number}: {cause}.")
        else:
            key = re.sub(r"\(\d+\)$", "", dictionary_key(word))
            dictionary.setdefault(key, []).append(tuple(p for one in labels for p in read(one)))
    if len(faults) > _MOST_FAULTS * len(entries):
        raise CaptError(
            faults[0], "Write the word, then its phones in ARPAbet or IPA with spaces between them."
        )
    return dictionary


def _entries(text: str) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(text.splitlines(), 1):
        if fields := re.sub(r"^\s*;;;.*|(^|\s)#.*", "", line).split():
            word, *rest = fields
            labels = [label for label in rest if not _NO_SOUND.fullmatch(label)]
            if not (labels and all(map(is_pause, labels))):  # "<unk> spn"
                yield number, word, labels


def _phones(label: str, phone_set: str, in_arpabet: bool) -> Pronunciation:
    """In English, a phone that it lacks falls to the nearest one."""
    reading = parse(label, phone_set)
    if reading is None:
        return ()
    if not in_arpabet:
        is_ipa = ipa.tidy(label) == reading.symbol
        return (label if is_ipa else composed(reading.symbol),)
    phone = spell(reading.target or nearest(reading.symbol), "arpabet", reading.stress)
    return ("AH0", phone) if _SYLLABIC in reading.symbol and reading.kind != "vowel" else (phone,)
