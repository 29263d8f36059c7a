"""The words of a text in any language but English, with their phones in IPA."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from praat_capt.errors import CaptError
from praat_capt.files import composed
from praat_capt.languages import characters, voices
from praat_capt.languages.words import BREAK, TextToken, Word, dictionary_key, said_parts
from praat_capt.phones import ipa
from praat_capt.phones.dictionary import Dictionary, Pronunciation
from praat_capt.phones.labels import UNALIGNED

_LONGEST_WORD = 80
_SIGNS = r"\x00-\xff\u2000-\u2bff\u3000-\u303f\ufe00-\uff65\U0001f000-\U0001ffff،؛؟۔।॥։።፣"
_LETTER = rf"[^\W_]|[^\s\w{_SIGNS}]|[\u200c\u200d]"
"""With the marks that many scripts write vowels with, which are not among Python's letters."""
_WORD = re.compile(rf"(?:{_LETTER})+(?:(?:['’·-]|(?<=\d)[.,:](?=\d))(?:{_LETTER})+)*|[%€$£&]")
_IPA_WORD = re.compile(rf"['’]?(?:{_LETTER})(?:{_LETTER}|[ⁿ‿'’:*]|[.-](?=\w))*")
_HAN = "\u3400-\u9fff"
_UNSPACED = re.compile(f"[{_HAN}\u3040-\u30ff\u0e00-\u0eff\u1780-\u17ff]")
_LONGEST_ENTRY = 12
_LIAISON = {"s": "z", "x": "z", "z": "z", "t": "t", "d": "t", "n": "n"}


def tokenise(text: str, code: str, dictionary: Dictionary) -> list[TextToken]:
    """A word that has no pronunciation gets a stretch of speech, and no phones."""
    voice, is_ipa = voices.voice_of(code), code.lower().startswith("und")
    if not (voice or is_ipa or dictionary):
        raise CaptError(
            f"There are no pronunciations for the language {code}.",
            "Give them with {--dictionary}, or write the words in IPA and set {--language} to und.",
        )
    tokens = []
    for part, optional in said_parts(composed(text)):
        found = list(_words(part, _IPA_WORD if is_ipa else _WORD, dictionary, voice))
        for (word, starts_line), (following, _) in itertools.pairwise([*found, ("", False)]):
            ways = tuple(dictionary.get(dictionary_key(word), ()))
            if not ways and len(word) <= _LONGEST_WORD:
                ways = _as_ipa(word) if is_ipa else _by_spelling(word, following, voice)
            token = TextToken(word, ((Word(word, ways or (_unknown(word),)),),), optional)
            tokens.append(replace(token, starts_line=starts_line))
    return tokens


def _unknown(word: str) -> Pronunciation:
    return (UNALIGNED,) * min(len(word) // 2 + 1, 8)


def _words(
    text: str, form: re.Pattern[str], dictionary: Dictionary, voice: str | None
) -> Iterator[tuple[str, bool]]:
    """Each word, and whether it starts a line or a sentence."""
    position = 0
    for match in form.finditer(text):
        starts_line = bool(BREAK.search(text, position, match.start()))
        position = match.end()
        words = [match[0]]
        if _UNSPACED.search(match[0]):
            words = list(_unspaced(match[0], dictionary, voice == "Japanese"))
        for word in words:
            yield word, starts_line
            starts_line = False


def _unspaced(text: str, dictionary: Dictionary, is_japanese: bool) -> Iterator[str]:
    """The dictionary's longest words, and between them Japanese words or Chinese characters."""

    def parted(rest: str) -> list[str]:
        if is_japanese:
            return [word for word, _ in characters.japanese_words(rest)]
        return list(filter(None, re.split(f"([{_HAN}])", rest)))

    start = position = 0
    while position < len(text):
        ends = range(min(position + _LONGEST_ENTRY, len(text)), position, -1)
        end = next((n for n in ends if dictionary_key(text[position:n]) in dictionary), 0)
        if end:
            yield from (*parted(text[start:position]), text[position:end])
            start = end
        position = max(end, position + 1)
    yield from parted(text[start:])


@functools.lru_cache(maxsize=65536)
def _as_ipa(word: str) -> tuple[Pronunciation, ...]:
    phones = tuple(map(composed, ipa.segments(word)))
    return (phones,) if phones else ()


def _by_spelling(word: str, following: str, voice: str | None) -> tuple[Pronunciation, ...]:
    if voice == "Japanese" and _UNSPACED.search(word):
        return tuple(
            way for kana in characters.in_kana(word) for way in _by_espeak(kana, "", voice)
        )
    if voice == "Chinese (Cantonese)" and _UNSPACED.match(word):
        return characters.in_cantonese(word)
    return _by_espeak(word, following, voice)


def _by_espeak(word: str, following: str, voice: str | None) -> tuple[Pronunciation, ...]:
    """eSpeak reads a word alone. What it may become in a phrase is left for the sound to decide."""
    if not voice or not word or (re.match(f"[{_HAN}]", word) and "Chinese" not in voice):
        return ()
    # In capitals, a short word may be an abbreviation.
    if not (phones := voices.phones_of(word.lower() if len(word) > 4 else word, voice)):
        return ()
    consonants = tuple(phone for phone in phones if not ipa.is_vowel(ipa.tidy(phone)))
    if len(word) == 1 and word.lower() != word.upper() and len(consonants) == 1 < len(phones):
        return consonants, phones  # a preposition such as Czech "v", and not the letter's name
    link = _LIAISON.get(word[-1].lower()) if voice.startswith("French") else None
    next_letter = unicodedata.normalize("NFD", following.lower())[:1]
    if link and link != phones[-1] and next_letter and next_letter in "aeiouyhœ":
        return phones, (*phones, link)
    return (phones,)
