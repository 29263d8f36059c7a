"""Wells's (1982) lexical sets, from CMUdict's vowel and the letters that spell it.

CMUdict is American, so it is the spelling that parts the sets which Americans have merged.
"""

import functools
import re

from praat_capt.phones.dictionary import look_up
from praat_capt.phones.english import VOWELS, table

_SETS = table(
    """IH=KIT EH=DRESS AE=TRAP AH=STRUT UH=FOOT ER=NURSE IY=FLEECE EY=FACE AA=PALM AO=THOUGHT
    OW=GOAT UW=GOOSE AY=PRICE OY=CHOICE AW=MOUTH AX=commA"""
)
_UNSTRESSED = table("IY=happY ER=lettER AH=commA")

_BATH = (
    r"_a(?:ft|ff(?!ic|ai|e[cr]|[il]|o[lr])|l[fv](?:e[sd]?|s|way)?$|s[kp](?:s|ed|ing|et.*)?$)"
    r"|(?:^|[cflmnpv]|gh)_ast(?!ic|ro|er[io]s|hm|if|od)|(?:[bcg][lr]|^(?:.*[^m])?p)_ass(?!i[cov]|[ae][gn])"
    r"|[bp]_ath(?!o|e[rt])|[rl]_ather|(?:ch|^d|gl|^l|^fr|pr|tr|adv|enh)_anc(?:e|ing)(?!s?tor)"
    r"|(?:^|[rl])_a(?:nch|nsw)|(?:ch|gr|pl|sl|adv)_ant(?!ic|ag[eo]n)|^_aunt|^(?:c|sh)_an't"
    r"|(?:com|de|re|repri)m_and|(?:[sx])_ampl|gr_aphs?$|ban_ana|sl_ander|r_ascal|dis_ast"
    r"|(?:^l|dr)_augh"
)
# The first that fits. In the spelling, _ stands before the vowel's letters.
_BY_SPELLING = (
    ("IH IY", "R", r"_(?!i(?:rr|r[aiou])|yr)", "NEAR"),
    ("EH AE", "R", r"_ar(?:r|[ai](?![aoe]|ng)|ent\w*ly|o[lt])", "TRAP"),
    ("EH EY AE", "R", r"_(?!er[raiouy]|ury|uri)", "SQUARE"),
    ("AA AO", "R", r"_(?:orr|arr(?!ed|ing|y)|or(?:ange|igin|eign|est|al$|id|ic|ity))", "CLOTH"),
    ("AA", "R", "", "START"),
    (
        "AO OW",
        "R",
        r"_(?:o[aou]r|or[eiya]|or(?:ce|ne|d$|ge$))|p_or(?:k|t(?!an)|ch)|f_orth",
        "FORCE",
    ),
    ("AO OW", "R", "", "NORTH"),
    ("UH UW", "R", "", "CURE"),
    ("AE AA", "", _BATH, "BATH"),
    ("AA AO", "", r"_o(?:ff|ft|ss(?!ib)|st|th(?!er)|ng)|_ough$|^g_one|bec_au|^_aus", "CLOTH"),
    ("AA AO", "", r"_(?:a[uw]|al[klstd]|ough|oa)|w_ater", "THOUGHT"),
    ("AA AO", "", r"_o|(?:wh?|qu)_a", "LOT"),
    ("AH", "", r"^(?:wh?_a[st]|_of$|fr_om$)|b_ody$", "LOT"),
)
_LETTERS = re.compile(r"(?<!q)(?!y[aeiou])[aeiouy](?:[aeiou]|[wy](?![aeiou]))*|(?<=qu)[aeiouy]+")
_SILENT_E = re.compile(r"(?:(?<=[aeiouy][^aeiou])|(?<=[aeiouy][^aeiou]{2}))e(?:[sd]?$|ly|ful|ment)")


@functools.lru_cache(maxsize=65536)
def lexical_sets(word: str, phones: tuple[str, ...]) -> tuple[str, ...]:
    """For each phone of a word, with its stress digit if known. A consonant's is empty.

    A grid may spell its speaker's own accent, so the dictionary's vowels come first.
    """
    places = [n for n, phone in enumerate(phones) if _bare(phone) in VOWELS]
    known = [form for form in look_up(word) if sum(x[-1].isdigit() for x in form) == len(places)]
    form = max(known, key=lambda form: len({*map(_bare, form)} & {*map(_bare, phones)}), default=())
    spelling = re.sub(r"^\W+|\W+$", "", word.lower().replace("’", "'"))
    sets = dict(zip(places, _of_vowels(spelling, form or phones), strict=True))
    return tuple(sets.get(n, "") for n in range(len(phones)))


def _of_vowels(spelling: str, phones: tuple[str, ...]) -> list[str]:
    pairs = zip(phones, [*phones[1:], ""], strict=True)
    vowels = [(phone, after) for phone, after in pairs if _bare(phone) in VOWELS]
    starts = [letters.start() for letters in _LETTERS.finditer(spelling)]
    if len(starts) > len(vowels):  # a silent e
        starts = [n for n in starts if not _SILENT_E.match(spelling, n)]
    marked = [f"{spelling[:n]}_{spelling[n:]}" for n in starts] + ["_"] * len(vowels)
    return [_set_of(*vowel, letters) for vowel, letters in zip(vowels, marked, strict=False)]


def _set_of(phone: str, after: str, letters: str) -> str:
    vowel = _bare(phone)
    if phone.endswith("0") and vowel in _UNSTRESSED:
        return _UNSTRESSED[vowel]
    for vowels, before_r, pattern, keyword in _BY_SPELLING:
        if vowel in vowels.split() and before_r in ("", after) and re.search(pattern, letters):
            return keyword
    return _SETS[vowel]


def _bare(phone: str) -> str:
    return phone.rstrip("012")
