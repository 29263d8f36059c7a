"""The labels that people use in place of phone symbols: `v`, `C2`, `vot`, `FLEECE`, a number."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Literal

from praat_capt.intervals import Interval
from praat_capt.phones import is_pause
from praat_capt.textgrid.grid import Tier

Meaning = Literal["vot", "closure", "release", "stop", "vowel", "consonant", ""]

STOP_PARTS = ("closure", "release", "vot")

_WORDS: dict[Meaning, str] = {
    "vot": "(?:auto|neg|pos)?vot|prevoic(?:ed|ing)",
    "closure": "v[dl]clo|clos?|closures?|cx|occlusion",
    "release": "rel|releases?|bursts?|asp|aspiration",
    "stop": "stops?|plosives?|oc+lusivas?",
    "vowel": "vow|vowels?|nucleus|vocal(?:es)?|voyelles?|vokale?|voga(?:l|is)",
    "consonant": "cons|consonants?",
}
_LETTERS: dict[str, Meaning] = {"v": "vowel", "c": "consonant", "cl": "closure"}
_NUMBERED_LETTER = re.compile(r"(v|cl?)[ _-]?\d*", re.IGNORECASE)
_LEXICAL_SET = re.compile(
    r"(kit|dress|trap|lot|strut|foot|bath|cloth|nurse|fleece|face|palm|thought|goat|goose|price|"
    r"choice|mouth|near|square|start|north|force|cure|happy|letter|comma)[ _-]?\d*",
    re.IGNORECASE,
)
_ITEM_CODE = re.compile(r"\S*[_\d]\S*")
_PLACEHOLDER = re.compile(
    r"[a-z]|(item|token|target|word|trial|stim\w*|rep|sounding|speech|seg\w*) ?\d*",
    re.IGNORECASE,
)
_VOICING = re.compile("voic", re.IGNORECASE)
_ONSET, _OFFSET = (
    re.compile(rf"[ _-]?(?<![a-z])({words})(?![a-z])", re.IGNORECASE)
    for words in ("on|ons|onset|start|beg|begin", "off|offset|end")
)
_SILENCE = ("silent", "silence")
"""The first is what Praat's own search for silences writes."""
_MOST = 0.8


@functools.lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning:
    """What kind of stretch a label says that it marks, if any."""
    if letter := _NUMBERED_LETTER.fullmatch(label.strip()):
        return _LETTERS[letter[1].lower()]
    words = re.findall(r"[^\W\d_]+", label.lower())
    found = (m for m, own in _WORDS.items() for word in words if re.fullmatch(own, word))
    return next(found, "") if len(label.split()) <= 2 else ""


def meaning_of_tier(tier: Tier) -> Meaning:
    """What its name says of all its intervals or, if they are lexical sets, its labels."""
    is_letter = _NUMBERED_LETTER.fullmatch(tier.name.strip())  # which may be a speaker's initial
    named = "" if is_letter else meaning_of(tier.name)
    return named or ("vowel" if _mostly(_LEXICAL_SET.fullmatch, tier) else "")


def marks_of(tier: Tier) -> list[Interval]:
    """What the user has marked. A point needs no label, nor do pairs of boundaries."""
    if tier.is_points:
        points = [Interval(p.start, p.end, p.label.strip() or tier.name) for p in tier.intervals]
        return _between_ends(points) or points
    if not tier.labelled:
        return _between_pairs(tier.intervals)
    labelled = (Interval(item.start, item.end, item.label.strip()) for item in tier.labelled)
    return [
        item
        for item in labelled
        if item.label.lower() not in _SILENCE and (item.label in "*+" or not is_pause(item.label))
    ]


def _between_ends(points: Sequence[Interval]) -> list[Interval]:
    """Where each two points are a burst and its voicing, or an onset and an end."""
    spans = []
    for first, second in zip(points[::2], points[1::2], strict=False):
        ends = first.label, second.label
        if any(map(_VOICING.search, ends)) and "release" in map(meaning_of, ends):
            spans.append(Interval(first.start, second.start, "vot"))
        elif _ONSET.search(first.label) and _OFFSET.search(second.label):
            spans.append(Interval(first.start, second.start, _ONSET.sub("", first.label) or "1"))
    return spans if 2 * len(spans) == len(points) else []


def _between_pairs(intervals: Sequence[Interval]) -> list[Interval]:
    """Numbered from 1, if they are plainly the marks and the other intervals their gaps."""
    marks, gaps = intervals[1::2], intervals[2:-1:2]
    if len(intervals) % 2 == 0 or not all(
        one.duration < gap.duration > other.duration
        for one, gap, other in zip(marks, gaps, marks[1:], strict=False)
    ):
        return []
    return [Interval(mark.start, mark.end, str(n)) for n, mark in enumerate(marks, 1)]


def marks_tokens(tier: Tier) -> bool:
    """Whether its name or its labels say that it marks vowels or parts of stops."""
    return bool(meaning_of_tier(tier) and marks_of(tier)) or _mostly(meaning_of, tier, 0.5)


def is_coded(tier: Tier, is_named_as_text: bool) -> bool:
    """Whether its labels are not what is said. Numbers and keywords can be read aloud."""

    def is_unreadable(label: str) -> bool:
        return bool(_ITEM_CODE.fullmatch(label)) and not label.isdecimal()

    silent = sum(item.label == _SILENCE[0] for item in tier.intervals)
    has_codes = _mostly(is_unreadable if is_named_as_text else is_code, tier)
    return has_codes or silent > max(1, len(tier.labelled) / 3)


def is_code(label: str) -> bool:
    is_keyword = _LEXICAL_SET.fullmatch(label) or _PLACEHOLDER.fullmatch(label)
    return bool(is_keyword or _ITEM_CODE.fullmatch(label) or meaning_of(label))


def has_syllables(tier: Tier) -> bool:
    return bool(re.match("s[iyí]l+(a|b|s?(\\b|[\\d_]))", tier.name.lower()))


def has_sentences(tier: Tier) -> bool:
    return not tier.is_points and _mostly(lambda label: len(label.split()) > 2, tier, 0.3)


def _mostly(holds: Callable[[str], object], tier: Tier, share: float = _MOST) -> bool:
    labels = [item.label for item in marks_of(tier)]
    return sum(map(bool, map(holds, labels))) > share * len(labels)
