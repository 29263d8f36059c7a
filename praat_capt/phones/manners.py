"""How a sound is made, by its IPA symbol: all that placing its boundaries has to know of it."""

import functools

from praat_capt.phones import ipa

_LETTERS = {
    "front glide": "jɥ",
    "back glide": "wɰʋʍ",
    "r": "ɹɻʕ",
    "lateral": "lɫɭʎʟ",
    "tap": "ɾɽⱱrʀʙ",
    "nasal": "mɱnɳɲŋɴ",
    "h": "hɦħ",
    "voiced fricative": "βvðʝɣʁɮ",
    "voiceless fricative": "ɸfθçxχɬɧ",
    "voiced sibilant": "zʒʐʑ",
    "voiceless sibilant": "sʃʂɕ",
    "voiced stop": "bdɖɟɡɢɓɗʄɠʛ",
    "voiceless stop": "ptʈckqʔʡʘǀǃǂǁ",
}
UNKNOWN, PAUSE, VOWEL, AFFRICATE = "unknown", "pause", "vowel", "affricate"
MANNERS = (UNKNOWN, PAUSE, VOWEL, *_LETTERS, AFFRICATE)
SONORANT_MANNERS = MANNERS[2:9]

_MANNER_OF = {letter: manner for manner, letters in _LETTERS.items() for letter in letters}


@functools.lru_cache(maxsize=4096)
def manners_of(symbol: str) -> tuple[str, str]:
    """The manner in which a tidy symbol's sound starts, and that in which it ends."""
    if ipa.is_vowel(symbol):
        return VOWEL, VOWEL
    letters = ipa.letters_of(symbol)
    if not letters:
        return UNKNOWN, UNKNOWN
    # A vowel letter that is not syllabic is a glide.
    glide = "front glide" if letters[0] in "iyɪʏe" else "back glide"
    first, *others = (_MANNER_OF.get(letter, glide) for letter in letters)
    last = next((m for m in reversed(others) if m != "h" and "glide" not in m), first)
    if first.endswith("stop") and last.endswith(("sibilant", "fricative")):
        return AFFRICATE, AFFRICATE
    return first, last
