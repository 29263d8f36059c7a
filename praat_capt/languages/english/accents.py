"""What natives of English may say for each phone of a text. The facts are accents.toml."""

import functools
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from praat_capt.languages.english import lexicon
from praat_capt.languages.english.lexical_sets import lexical_sets
from praat_capt.languages.norms import Norm
from praat_capt.phones.dictionary import look_up
from praat_capt.phones.english import NOTHING, VOWELS, unstressed
from praat_capt.transcription import Phone, Source, Transcription

_TARGET_ACCENTS = ("US", "GB")
_shared = functools.cache(Norm)
"""Many contexts have the same norm, and every vowel and consonant keeps its own."""


@dataclass(frozen=True, slots=True)
class _Context:
    """A phone, where it stands."""

    phone: str
    lexical_set: str = ""
    before: str = ""
    after: str = ""
    position: str = "initial medial final"
    """In its word: those that it may be."""
    weak: bool = False
    alone: bool = False
    word: str = ""
    listed: tuple[str, ...] = ()
    """What the dictionary's other pronunciations of the word have here."""


@dataclass(frozen=True)
class _Variant:
    sounds: str
    said: str
    accents: str = "US GB other"
    standing: str = "also"
    before: str = ""
    after: str = ""
    position: str = "initial medial final"
    stress: str = ""
    words: str = ".*"

    def fits(self, context: _Context) -> bool:
        return (
            _is_among(context.before, self.before)
            and _is_among(context.after, self.after)
            and any(place in self.position for place in context.position.split())
            and (context.weak or self.stress != "weak")
            and bool(re.fullmatch(self.words, context.word))
        )


@functools.cache
def _facts() -> tuple[frozenset[str], list[_Variant]]:
    facts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return frozenset(facts["weak_words"].split()), [_Variant(**row) for row in facts["variants"]]


@functools.cache
def _variants_of(phone: str, lexical_set: str) -> list[_Variant]:
    return [v for v in _facts()[1] if _is_among(phone, v.sounds) or lexical_set in v.sounds.split()]


def _is_among(phone: str, pattern: str) -> bool:
    names = pattern.split()
    kind = "vowel" if phone in VOWELS else "consonant" if phone else "pause"
    return not names or (kind in names or phone in names) != ("not" in names)


def has_weak_form(word: str) -> bool:
    return _bare(word) in _facts()[0]


def _bare(word: str) -> str:
    return re.sub(r"^\W+|\W+$", "", word.lower().replace("’", "'"))


def norms(transcription: Transcription, code: str) -> list[Norm]:
    """For each phone. `en-US` and `en-GB` take one accent's variants, and other codes all."""
    accent = next((name for name in _TARGET_ACCENTS if name in re.split("[-_]", code.upper())), "")
    found: list[Norm] = []
    for number, own in groupby(transcription.phones, lambda phone: phone.word):
        word = "" if number is None else transcription.words[number].label
        found += (_norm(x, accent) for x in _in_word(word, list(own), transcription.source))
    return found


@functools.lru_cache(maxsize=16384)
def _norm(context: _Context, accent: str) -> Norm:
    target, right, near = context.phone, {context.phone, *context.listed}, set[str]()
    if context.phone in (context.before, context.after):  # "big game" has one /ɡ/
        right.add(NOTHING)
    variants = [v for v in _variants_of(context.phone, context.lexical_set) if v.fits(context)]
    for variant in variants:
        if accent in variant.accents:
            said = VOWELS if variant.said == "vowel" else variant.said.split()
            if variant.standing == "instead" and accent:
                target, right = said[0], set()
            (near if variant.standing == "near" else right).update(said)
    place = context.lexical_set, context.position.endswith("final"), context.alone
    marks_accent = any(v.standing == "instead" for v in variants)
    elsewhere = _norm(context, "").right - right if accent else frozenset()
    return _shared(
        target, frozenset(right), frozenset(near - right), elsewhere, *place, marks_accent
    )


def _in_word(label: str, phones: Sequence[Phone], source: Source) -> Iterator[_Context]:
    word = _bare(label)
    marked = tuple(p.target + ("" if p.stress is None else str(p.stress)) for p in phones)
    sets = lexical_sets(word, marked) if word else [lexical_sets("", (x,))[0] for x in marked]
    alone = not phones[0].before and not phones[-1].after
    weak_word = word in _facts()[0] and not alone
    listed = _listed(word, tuple(phone.target for phone in phones))
    if source == "aligned" and _is_guessed(word, tuple(phone.label for phone in phones)):
        listed = tuple(VOWELS if phone.target in VOWELS else () for phone in phones)
    for n, phone in enumerate(phones):
        places = ["initial"] * (n == 0) + ["final"] * (n == len(phones) - 1)
        position = " ".join(places or ["medial"]) if word else "initial medial final"
        weak = weak_word or phone.stress in (0, 2) or phone.target == "AX"
        around = phone.before, phone.after
        yield _Context(phone.target, sets[n], *around, position, weak, alone, word, listed[n])


def _is_guessed(word: str, labels: tuple[str, ...]) -> bool:
    """English spelling says too little of its vowels to correct anyone by a guess."""
    return not lexicon.listed(word) and labels in lexicon.pronunciations(word)


@functools.lru_cache(maxsize=65536)
def _listed(word: str, targets: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Of the pronunciations that differ from this one in one phone, or lack one."""
    found: list[set[str]] = [set() for _ in targets]
    for form in look_up(word):
        bare = tuple(map(unstressed, form))
        for n in range(len(targets)):
            start, end = targets[:n], targets[n + 1 :]
            if bare == start + end:
                found[n].add(NOTHING)
            elif len(bare) == len(targets) and (bare[:n], bare[n + 1 :]) == (start, end):
                found[n].add(bare[n])
    return tuple(tuple(sorted(phones)) for phones in found)
