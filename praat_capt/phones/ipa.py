"""What an IPA symbol says about a sound, in any language."""

import re
import unicodedata

_VOWEL_LETTERS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ"
_CONSONANT_LETTERS = "pbtdʈɖcɟkɡqɢʔʡmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɫɭʎʟwʍɥɧɓɗʄɠʛʘǀǃǂǁ"
_VOWEL = re.compile(f"[jwɥʔ]?[{_VOWEL_LETTERS}]+([jwɥʔɹrɻnŋ]|nɡ)?")
"""Some aligners' vowels take in a glide, an r or a nasal."""
_SYMBOL = re.compile(f"[{_VOWEL_LETTERS}{_CONSONANT_LETTERS}]{{1,4}}")
_NON_SYLLABIC = "\u032f"
_LOOKALIKES = str.maketrans(
    {"g": "ɡ", ":": "ː", "ε": "ɛ", "ǝ": "ə", "ә": "ə", "ı": "ɪ", "ɩ": "ɪ", "ɷ": "ʊ", "α": "ɑ"}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", "'": "ˈ"}
)

ASPIRATED = "aspirated"
UNASPIRATED = "unaspirated"
PREVOICED = "prevoiced"
UNRELEASED = "unreleased"


def is_stop(symbol: str) -> bool:
    """Whether a tidy symbol is a plain, long or aspirated oral stop."""
    letters = letters_of(symbol) or ""
    return bool(re.fullmatch(r"([pbtdʈɖcɟkɡqɢ])\1?[hɦw]?", letters)) and letters != "ch"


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


def _is_diacritic(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Lm", "Sk") or character == "‿"
