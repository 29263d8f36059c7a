"""The languages that eSpeak has, and its phones for a word as tidy IPA."""

import functools
import itertools
import re
import unicodedata

from parselmouth.praat import call

from praat_capt.files import composed
from praat_capt.languages import espeak
from praat_capt.languages.words import without_accents
from praat_capt.phones import ipa
from praat_capt.phones.alphabets import from_x_sampa
from praat_capt.phones.dictionary import Pronunciation

_OTHER_CODES = {"zh": "cmn", "zh-hk": "yue", "no": "nb", "nn": "nb", "es-es": "es"}
_NOT_IN_LATIN = re.findall(
    r"\w+", "am ar as bg bn el fa gu hi hy ja ka kn ko ky mk ml mr my ne or pa ru sd si ta te tt ur"
)
_SPELT_OUT = re.compile(r"\(en\)|l e̞? t ə")
"""What it says of a character that it does not know: "Chinese letter"."""
_REPAIRS = [
    (re.compile(pattern), mended)
    for pattern, mended in {
        r"\(.*?\)": "",  # a change of language
        r"ts\.": "ʈʂ",
        r"s\.": "ʂ",
        r"z\.": "ʐ",
        r"r\.": "ɽ",
        r"i\.": "ɨ",
        r"\[": "\u032a",
        r"[-}?\d#^.\"]": "",
        r"(?<=[ptksʂɕʃɽ])h": "ʰ",
        r"(?<=\w)nɡ": " ŋ",
        r"ɾ [ɾr]": "r",
        r"ʲ ʲ": "ʲ",
    }.items()
]
_INDIC = ("Bengali", "Gujarati", "Hindi", "Marathi", "Nepali", "Punjabi", "Sindhi", "Urdu")
"""It writes their affricates as palatal stops, which would get a VOT."""
_RESPELT = {
    "Assamese": {"য\u09bc": "\u09df", "ড\u09bc": "ৰ", "ঢ\u09bc": "ৰ্হ", "র": "ৰ"},
    "Bengali": {"ড\u09bc": "\u09dc"},
}
"""Letters that it does not know as Unicode writes them."""
_MISSAID = {
    "Assamese": {"ɟ": "z", "dʒ": "z", "tʃʰ": "s", "tʃ": "s", "w ɔ a": "w a"},
    "Japanese": {"o̞ ɯᵝ": "o̞ː"},
} | {voice: {"c": "tʃ", "ɟ": "dʒ"} for voice in _INDIC}
_DARK_L = re.compile(r"(?<=[aeiouıyAEIOU])l(?![aeiouıyhjl·])")
_LOSE_DARK_L = ("Catalan", "Czech", "Dutch", "Portuguese (Portugal)", "Turkish")
"""In these, Praat's copy leaves out an l that ends a syllable."""


@functools.cache
def voice_of(code: str) -> str | None:
    """Its name in Praat's menu, for a BCP 47 code."""
    table = call(call("Extract espeak data", "Language properties"), "List", "no")
    names = {row.split("\t")[0].lower(): row.split("\t")[1] for row in table.splitlines()[1:]}
    parts = code.lower().replace("_", "-").split("-")
    if parts[0] == "es" and parts[1:] not in ([], ["es"]):
        return names["es-419"]
    codes = ("-".join(parts[:n]) for n in range(len(parts), 0, -1))
    return next(filter(None, (names.get(_OTHER_CODES.get(one, one)) for one in codes)), None)


def can_read(word: str, code: str) -> bool:
    """Not in a language that it lacks, nor in a romanisation, which it would read as English."""
    is_romanised = word[:1].isascii() and re.split("[-_]", code.lower())[0] in _NOT_IN_LATIN
    return bool(voice_of(code)) and not is_romanised


@functools.lru_cache(maxsize=65536)
def phones_of(word: str, voice: str) -> Pronunciation:
    """None where eSpeak cannot read the word."""
    said = espeak.in_ipa(_replaced(word, _RESPELT.get(voice, {})), voice)
    is_latin = unicodedata.name(word[0], "").startswith(("LATIN", "DIGIT"))
    has_named_its_letters = len(said.split()) > 3 * len(word) + 3 and word[0].isalpha()
    if not is_latin and (_SPELT_OUT.search(said) or has_named_its_letters):
        return ()
    if voice == "German":  # it has no symbol for a vocalised r
        said = said.replace("??", "ʊ ?").replace("?", "ɐ̯").replace("ɜ", "ɐ")
    said = _replaced(said, _MISSAID.get(voice, {}))
    for pattern, mended in _REPAIRS:
        said = pattern.sub(mended, said)
    phones: list[str] = []
    for symbol in said.split():
        symbol = from_x_sampa(symbol) if re.search("[A-Z@]", symbol) else symbol
        if symbol == "ʲ":
            is_mark = phones and not ipa.is_vowel(phones[-1])
            symbol = phones.pop() + symbol if is_mark else "j"
        if ipa.letters_of(symbol := ipa.tidy(symbol)):
            phones.append(symbol)
    if voice in _LOSE_DARK_L:
        phones = _with_dark_l(word, phones)
    runs = ((phone, len(list(same)) > 1) for phone, same in itertools.groupby(phones))
    return tuple(composed(phone + "ː" * (twice and "ː" not in phone)) for phone, twice in runs)


def _replaced(text: str, changes: dict[str, str]) -> str:
    return functools.reduce(lambda done, change: done.replace(*change), changes.items(), text)


def _with_dark_l(word: str, phones: list[str]) -> list[str]:
    """It goes after as many runs of vowels as are spelt before it."""
    plain = without_accents(word)
    for lost in reversed(list(_DARK_L.finditer(plain))):
        count = len(re.findall("[aeiouıy]+", plain[: lost.start()].lower()))
        vowels = [*map(ipa.is_vowel, phones), False]
        ends = [n + 1 for n in range(len(phones)) if vowels[n] and not vowels[n + 1]]
        if count <= len(ends) and not re.match("[lɫɭʎ]", "".join(phones[ends[count - 1] :])):
            phones.insert(ends[count - 1], "ɫ")
    return phones
