"""Words whose stress is not the dictionary's: one or the other is changed."""

from itertools import groupby

import numpy as np

from praat_capt.phones.dictionary import Pronunciation, look_up
from praat_capt.transcription import Phone, Transcription
from recipes.prosody.resynthesis import with_stress_moved

_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_FULL_VOWELS = ("EH", "AE", "AA", "OW")
_SHORTEST_STRESSED_S = 0.04

Stresses = dict[int, tuple[int, int]]
"""By a word's index: its stressed syllable, from 0, and how many it has."""


def sure_stresses(said: Transcription) -> Stresses:
    """Of the longer words to which CMUdict gives just one place for the main stress."""
    found = {}
    for number, vowels in _vowels(said).items():
        ways = (
            [x[-1] for x in way if x[-1].isdigit()] for way in look_up(said.words[number].label)
        )
        places = {n for way in ways for n, stress in enumerate(way) if stress == "1"}
        if (
            len(vowels) > 1
            and len(places) == 1
            and vowels[min(*places, len(vowels) - 1)].stress == 1
        ):
            found[number] = places.pop(), len(vowels)
    return found


def moved(
    samples: np.ndarray, said: Transcription, rng: np.random.Generator
) -> tuple[np.ndarray, Stresses]:
    """The sound with the stress of its longer words on another full vowel, and which that is."""
    by_word, moves, stresses = _vowels(said), [], {}
    for number, (old, count) in sure_stresses(said).items():
        vowels = by_word[number]
        full = (n for n, vowel in enumerate(vowels) if vowel.target != "AX" and n != old)
        if others := [n for n in full if vowels[n].duration >= _SHORTEST_STRESSED_S]:
            new = int(rng.choice(others))
            moves.append((vowels[old], vowels[new]))
            stresses[number] = new, count
    return with_stress_moved(samples, moves, rng) if moves else samples, stresses


def _vowels(said: Transcription) -> dict[int, list[Phone]]:
    words = groupby((x for x in said.phones if x.kind == "vowel"), lambda phone: phone.word)
    return {number: list(vowels) for number, vowels in words if number is not None}


def wrong_dictionary(
    said: Transcription, rng: np.random.Generator
) -> tuple[str, dict[str, list[Pronunciation]]]:
    """A text and its dictionary, in which each long word has its stress and a full vowel elsewhere.

    The words get made-up spellings, so that the aligner cannot fall back on CMUdict.
    """
    dictionary = {}
    for number, phones in groupby(said.phones, lambda phone: phone.word):
        labels = [phone.label for phone in phones]
        stressed = [n for n, label in enumerate(labels) if label.endswith("1")]
        others = [n for n, label in enumerate(labels) if label.endswith(("0", "2"))]
        if len(stressed) == 1 and others:
            old, new = stressed[0], rng.choice(others)
            labels[old] = "AH0" if rng.random() < 0.5 else labels[old][:-1] + "0"
            vowel = rng.choice(_FULL_VOWELS) if labels[new] == "AH0" else labels[new][:-1]
            labels[new] = f"{vowel}1"
        dictionary["qz" + str(number).translate(_LETTERS)] = [tuple(labels)]
    return " ".join(dictionary), dictionary
