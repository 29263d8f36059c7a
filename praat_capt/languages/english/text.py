"""A transcript as people type it, turned into the ways in which it can be said."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from praat_capt.errors import CaptError
from praat_capt.languages.english import lexicon, numbers
from praat_capt.languages.words import (
    BREAK,
    TextToken,
    Word,
    likeliest,
    plain_typography,
    said_parts,
)
from praat_capt.phones import unstressed
from praat_capt.phones.dictionary import Dictionary, Pronunciation

_LONGEST_WORD = 80


def _table(text: str) -> dict[str, list[str]]:
    entries = (entry.strip().split("=") for entry in text.split(";"))
    return {short: phrases.split("|") for short, phrases in entries}


_SIGNS = _table(
    """%=percent; &=and; +=plus; @=at; °=degrees|degree; ¢=cents; ×=times|by; $=dollars|dollar;
    £=pounds|pound; €=euros|euro; §=section"""
) | {"=": ["equals"]}
_OPTIONAL_SIGNS = _table("#=number; /=slash|per|or; -=to")
_ABBREVIATIONS = _table(
    """vs=versus; e.g=for example; i.e=that is; prof=professor; rd=road; ave=avenue;
    capt=captain; lt=lieutenant; sgt=sergeant; approx=approximately; km=kilometers|kilometer;
    cm=centimeters|centimeter; kg=kilograms|kilogram|kilos; mg=milligrams; ml=milliliters;
    oz=ounces|ounce; ft=feet|foot|fort; hz=hertz; hr=hour; hrs=hours; dept=department"""
)
_DOTTED_ABBREVIATIONS = _table(
    """no=number; fig=figure; vol=volume; co=company; gen=general; col=colonel; rev=reverend;
    min=minutes; sec=seconds; jan=january; mar=march; apr=april; jun=june; jul=july; aug=august;
    sep=september; sept=september; oct=october; nov=november; dec=december"""
)
_UNITS = _table(
    """m=meters|meter|million; mm=millimeters; g=grams; l=liters; s=seconds; ms=milliseconds;
    h=hours; min=minutes; k=thousand; c=celsius; f=fahrenheit"""
)

_LETTERS = r"[^\W\d_]+"
_UNBROKEN = re.compile(r"\w[\w'./-]{0,60}\w")
_TOKEN = re.compile(
    numbers.NUMBER.pattern
    + rf"""
    | (?P<initials>(?:[^\W\d_]\.)+[^\W\d_](?:\.?'s)?\b(?!'))
    | (?P<word>{_LETTERS}(?:['-]{_LETTERS})*)(?=(?P<dot>\.)?)
    | (?P<sign>[{"".join(_SIGNS)}\#/]|(?<=[0-9])[-–](?=[0-9]))
    """,
    numbers.NUMBER.flags,
)


def tokenise(text: str, dictionary: Dictionary | None = None) -> list[TextToken]:
    """The tokens of a text, without its punctuation and [notes]."""
    parts = said_parts(plain_typography(text))
    is_upper = "".join(part for part, _ in parts).isupper()
    tokeniser = _Tokeniser(dictionary or {}, capitals_matter=not is_upper)
    return [
        replace(token, optional=True) if optional else token
        for part, optional in parts
        for token in tokeniser.tokens(part)
    ]


@dataclass(frozen=True)
class _Tokeniser:
    dictionary: Dictionary
    capitals_matter: bool

    def tokens(self, text: str) -> Iterator[TextToken]:
        position, after_number = 0, False
        while match := _TOKEN.search(text, position):
            # A user's entry, such as "r2d2", wins over every rule.
            typed = _UNBROKEN.match(text, match.start())
            if typed and typed[0].lower() in self.dictionary and not typed[0].isalpha():
                match, (first, *others) = typed, [self._token(typed[0], [])]
            else:
                first, *others = self._matched(match, after_number)
            yield replace(first, starts_line=bool(BREAK.search(text, position, match.start())))
            yield from others
            position, after_number = match.end(), match[0][-1].isdigit() or match[0] == "°"

    def _matched(self, match: re.Match[str], after_number: bool) -> Iterator[TextToken]:
        if len(match[0]) > _LONGEST_WORD and _in_latin_script(match[0]):
            raise CaptError(f'"{match[0][:20]}..." in the transcript is no word. Check the text.')
        if sign := match["sign"]:
            phrases = _SIGNS.get(sign) or _OPTIONAL_SIGNS[sign.replace("–", "-")]
            yield TextToken(sign, tuple(map(self._phrase, phrases)), optional=sign not in _SIGNS)
        elif label := match["initials"]:
            yield self._token(label, _ABBREVIATIONS.get(label.lower(), []))
        elif match["word"]:
            for label in self._parts(match["word"]):
                short = label.lower()
                phrases = _ABBREVIATIONS.get(short, []) + numbers.roman_readings(label)
                phrases += _DOTTED_ABBREVIATIONS.get(short, []) if match["dot"] else []
                phrases += _UNITS.get(short, []) if after_number else []
                yield self._token(label, phrases)
        else:
            yield TextToken(match[0], tuple(map(self._phrase, numbers.readings(match))))

    def _parts(self, word: str) -> list[str]:
        """A reader may pause inside "well-known", but "e-mail" is one word."""
        parts = word.split("-")
        return [word] if len(parts[0]) < 3 and lexicon.listed(word.lower()) else parts

    def _token(self, label: str, stands_for: Sequence[str]) -> TextToken:
        """A word keeps its typed label, also when it is said as the words that it stands for."""
        said = [likeliest(self._phrase(phrase)) for phrase in stands_for]
        return TextToken(label, ((Word(label, (*self._word(label).pronunciations, *said)),),))

    def _phrase(self, phrase: str) -> tuple[Word, ...]:
        return tuple(map(self._word, phrase.split()))

    def _word(self, label: str) -> Word:
        word = label.lower()
        known = lexicon.listed(word, self.dictionary)
        if not known and not _in_latin_script(label):
            raise CaptError(
                f'"{label[:20]}" in the transcript is not in the Latin script.',
                "Give its {--language}, or add the word with {--dictionary}.",
            )
        ways = lexicon.pronunciations(word, self.dictionary)
        if label.isupper() and len(label) <= 5 and (self.capitals_matter or not known):
            ways.append(lexicon.spelled_out(word))
        if not any(ways):
            raise CaptError(
                f'"{label}" has no English pronunciation.', "Add it with {--dictionary}."
            )
        return Word(label, _distinct(ways))


def _distinct(ways: Sequence[Pronunciation]) -> tuple[Pronunciation, ...]:
    """The search cannot hear stress, so the commonest of those that differ only in it stays."""
    by_sound: dict[Pronunciation, Pronunciation] = {}
    for phones in filter(None, ways):
        by_sound.setdefault(tuple(map(unstressed, phones)), phones)
    return tuple(by_sound.values())


def _in_latin_script(word: str) -> bool:
    letters = filter(str.isalpha, word)
    return all(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
