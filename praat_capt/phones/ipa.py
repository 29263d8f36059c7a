"""What an IPA symbol says about a sound, in any language."""

import re
import unicodedata

_VOWEL_LETTERS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ"
_CONSONANT_LETTERS = "pbtdʈɖcɟkɡqɢʔʡmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɫɭʎʟwʍɥɧ"
_CONSONANT_LETTERS += "ɓɗᶑʄɠʛƥƭƈƙʠȶȡʘǀǃǂǁ"
_VOWEL = re.compile(f"[jwɥʔ]?[{_VOWEL_LETTERS}]+([jwɥʔɹrɻnŋ]|nɡ)?")
"""Some aligners' vowels take in a glide, an r or a nasal."""
_SYMBOL = re.compile(f"[{_VOWEL_LETTERS}{_CONSONANT_LETTERS}]{{1,4}}")
_STOP_LETTERS = "pbtdʈɖȶȡcɟkɡqɢɓɗᶑʄɠʛƥƭƈƙʠ"
_STOP = re.compile(f"[mnɳɲŋɴʔh]?(([{_STOP_LETTERS}])\\2?|kp|ɡ[bɓ])[hɦ]?[wjʔ]?")
_TOKEN_LETTER = re.compile(f"[{_VOWEL_LETTERS}{_STOP_LETTERS}ʔʡʘǀǃǂǁ]")
_NO_TOKEN = re.compile(
    f"[mnɳɲŋ]?[{_STOP_LETTERS}]+[ɸβfvθðszʃʒʂʐɕʑçʝxɣχɬɮ]+[hɦwj]?|c?ch|[ptkbdɡ]?cl|[{_VOWEL_LETTERS}]"
)
"""Affricates, TIMIT's closures and glides."""
_TIES = "\u0361\u035c"
_AFFRICATES = ("tʃ", "dʒ", "tɕ", "dʑ", "ʈʂ", "ɖʐ")
"""Those that are seldom meant as two sounds when they have no tie."""
_NON_SYLLABIC = "\u032f"
_LOOKALIKES = str.maketrans(
    {"g": "ɡ", ":": "ː", "ε": "ɛ", "ǝ": "ə", "ә": "ə", "ı": "ɪ", "ɩ": "ɪ", "ɷ": "ʊ", "α": "ɑ"}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", "'": "ˈ"}
    | {"’": "ʼ", "*": "\u0348"}  # ejectives, and Korean's tense stops
)

ASPIRATED = "aspirated"
UNASPIRATED = "unaspirated"
PREVOICED = "prevoiced"
UNRELEASED = "unreleased"


def is_stop(symbol: str) -> bool:
    """Whether a tidy symbol is an oral stop, with any airstream, phonation or second closure."""
    letters = letters_of(symbol) or ""
    return bool(_STOP.fullmatch(letters)) and letters != "ch"


def may_hide_a_token(symbol: str) -> bool:
    """Whether a symbol that is no vowel or stop could hold one, as a syllable or a click does."""
    letters = letters_of(symbol) or ""
    return bool(_TOKEN_LETTER.search(letters)) and not _NO_TOKEN.fullmatch(letters)


def is_one_sound(symbol: str) -> bool:
    """As opposed to a syllable or a word that happens to be spelt in IPA's letters."""
    letters = letters_of(symbol) or ""
    has_vowel = any(letter in _VOWEL_LETTERS for letter in letters)
    return len(letters) == 1 or (is_vowel(symbol) if has_vowel else bool(letters))


def tidy(symbol: str) -> str:
    """One spelling for look-alike characters, with accents apart from their letters."""
    return unicodedata.normalize("NFD", symbol).replace("c\u0327", "ç").translate(_LOOKALIKES)


def letters_of(symbol: str) -> str | None:
    """A tidy symbol without its diacritics, length and tone; None unless it is one IPA sound."""
    kept = "".join(c for c in symbol.rstrip("0123456789.") if not _is_diacritic(c))
    return kept if _SYMBOL.fullmatch(kept) else None


def is_vowel(symbol: str) -> bool:
    letters = letters_of(symbol) or ""
    is_glide = len(letters) == 1 and _NON_SYLLABIC in symbol
    return bool(_VOWEL.fullmatch(letters)) and not is_glide


def segments(word: str) -> list[str]:
    """A word's sounds, or none if it is not IPA. A stress mark goes to its vowel."""
    found: list[str] = []
    ahead = stress = ""
    for character in tidy(re.sub("(?<=[ptʈckqsʃ])'", "ʼ", word.lower())):
        if character in "ˈˌ":
            stress = character
        elif character in ".-‿" or character.isdigit():
            continue
        elif _is_diacritic(character):
            if found and character not in "ⁿᵐᵑᶮ":
                found[-1] += character
            else:
                ahead += character
        elif not _SYMBOL.fullmatch(character):
            return []
        elif found and (found[-1][-1] in _TIES or found[-1] + character in _AFFRICATES):
            found[-1] += character
        elif character in _VOWEL_LETTERS:
            found, ahead, stress = [*found, stress + ahead + character], "", ""
        else:
            found, ahead = [*found, ahead + character], ""
    return [*found[:-1], found[-1] + ahead] if found else []


def _is_diacritic(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Lm", "Sk") or character == "‿"
