"""What natives say in place of the dictionary's sounds, and which is therefore no error."""

import re
from collections.abc import Sequence

from praat_capt.phones import VOWELS
from praat_capt.tasks.aspiration.records import Stop
from praat_capt.tasks.proficiency.records import PhoneScore
from praat_capt.tasks.vowels.records import Vowel

_REDUCED = {"AX", "AH", "IH", "UH", "EH", "IY", "ER"}
# Cot and caught; one vowel, with and without stress; "bird" without its r.
_ANYWHERE = [{"AA", "AO"}, {"AH", "AX"}, {"ER", "AX"}]
_BEFORE = {
    "R": [{"IY", "IH"}, {"EY", "EH", "AE"}, {"OW", "AO", "UH"}, {"UW", "UH", "ER"}],
    "L": [{"IY", "IH"}, {"UW", "UH"}, {"OW", "AO", "UH", "AH", "AX"}],
    "NG": [{"IY", "IH"}, {"EY", "EH", "AE"}],
    "N": [{"IH", "EH"}, {"AE", "EH"}],  # pin and pen; the raised vowel of "man"
    "M": [{"IH", "EH"}, {"AE", "EH"}],
}
# The dictionary stresses these, and speakers seldom do.
_WEAK_WORDS = frozenset(
    """a am an and are as at be been because but can could do does for from had has have he her him
    his i if in into is it its just me must my of on or our shall she should some than that the
    their them then there they to us was we were what when will with would you your
    """.split()  # noqa: SIM905
)
_BATH_WORDS = re.compile(
    "aft|alf|augh|aff|as[kpt]|[lpr]ass|[bp]ath|ance|an[cs][hw]|ant|can.t|mand|ample"
)
_S_CLUSTER = re.compile(r"\W*s(?:p|t(?!r)|[ckq])", re.IGNORECASE)


def is_error(vowel: Vowel) -> bool:
    """Whether the vowel heard is one that a native speaker would not have used here."""
    if not vowel.target or not vowel.heard or vowel.heard == vowel.target:
        return False
    pair = {vowel.target, vowel.heard}
    weak = vowel.stress in (0, 2) or vowel.target == "AX" or vowel.word.lower() in _WEAK_WORDS
    if weak and (vowel.heard in _REDUCED or vowel.target == "AX"):
        return False
    if (vowel.target, vowel.heard) == ("AE", "AA") and _BATH_WORDS.search(vowel.word.lower()):
        return False
    return not any(pair <= merged for merged in (*_ANYWHERE, *_BEFORE.get(vowel.after, ())))


def is_optional_r(word: Sequence[PhoneScore], index: int) -> bool:
    """An /r/ with no vowel after it, which many accents leave out."""
    following = [phone.target for phone in word[index + 1 : index + 2]]
    return word[index].target == "R" and not set(following) & set(VOWELS)


def is_plain_s_cluster(stop: Stop) -> bool:
    """As in "spin", where no native aspirates. "Distaste" and "street" are less clear."""
    return stop.target in ("P", "T", "K") and bool(_S_CLUSTER.match(stop.word))
