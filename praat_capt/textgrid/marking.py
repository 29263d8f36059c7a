"""Which tiers to measure from, and whose they are, where none has a role's name or phones."""

import re
from collections import Counter
from collections.abc import Sequence

from praat_capt.intervals import Interval, containing, in_order, runs
from praat_capt.textgrid import roles
from praat_capt.textgrid.codes import has_sentences, is_coded, marks_of, marks_tokens, meaning_of
from praat_capt.textgrid.grid import Tier
from praat_capt.transcription import TOUCHING_S

_PLACE = re.compile(r"(item|token|word|rep|trial|seg\w*|tier)?[ _-]?\d*", re.IGNORECASE)
_SERIAL = re.compile(r"(syl\w*?|item|token|rep|trial)[ _-]?\d+", re.IGNORECASE)
_PART = 0.8
_LONGEST_MEAN_S = 0.3


def of_tokens(tiers: Sequence[Tier]) -> list[Tier]:
    """Those whose names or labels say that they mark vowels or stops."""
    return [tier for tier in tiers if not tier.is_points and tier.labelled and marks_tokens(tier)]


def lies_within(tier: Tier, words: Sequence[Interval]) -> bool:
    """Whether it has codes on scattered parts of the words."""
    if tier.is_points or not roles.may_be_a_speaker(tier.name) or not is_coded(tier, False):
        return False
    marks = marks_of(tier)
    pairs = zip(marks, containing(words, marks), strict=True)
    parts = sum(n is not None and mark.duration < _PART * words[n].duration for mark, n in pairs)
    is_short = sum(mark.duration for mark in marks) < _LONGEST_MEAN_S * len(marks)
    return is_short and 2 * min(parts, len(runs(marks, TOUCHING_S))) > len(marks)


def series(tiers: Sequence[Tier]) -> list[Tier]:
    """Those that share out one kind of item between them, as `syll1` and `syll2` do."""
    found = [
        t for t in tiers if _SERIAL.fullmatch(t.name.strip()) and t.labelled and not t.is_points
    ]
    return found if len(found) > 1 else []


def last_resort(tiers: Sequence[Tier]) -> list[Tier]:
    """Points that say what they mark, or else the finest tier, with any that mark other times."""
    taken: list[Tier] = []
    for tier in sorted((t for t in tiers if marks_of(t) and not has_sentences(t)), key=_rank):
        marks, others = marks_of(tier), in_order(m for other in taken for m in marks_of(other))
        is_apart = not roles.share_within(marks, others) and not roles.share_within(others, marks)
        if not taken or (is_apart and _rank(tier)[:-1] == _rank(taken[0])[:-1]):
            taken.append(tier)
    return [tier for tier in tiers if any(tier is own for own in taken)]


def _rank(tier: Tier) -> tuple[bool, bool, bool, bool, float]:
    marks = marks_of(tier)
    length = sum(mark.duration for mark in marks) / len(marks)
    is_bare = not tier.labelled and not tier.is_points
    return (
        not marks_tokens(tier),
        is_bare,
        tier.is_points,
        not roles.may_be_a_speaker(tier.name),
        length,
    )


def by_speaker(tiers: Sequence[Tier]) -> dict[str, list[Tier]]:
    """A tier that marks the same things as an earlier one, as a second judge's does, is left out.

    `Ana - vot` is Ana's. So is `Ana`, beside another tier that marks the same kind of thing.
    """
    distinct: list[Tier] = []
    for tier in tiers:
        if all(roles.share_within(marks_of(tier), marks_of(other)) < 0.5 for other in distinct):
            distinct.append(tier)
    kinds = [meaning_of(tier.name) or meaning_of(marks_of(tier)[0].label) for tier in distinct]
    found: dict[str, list[Tier]] = {}
    seen: Counter[str] = Counter()
    for tier, kind in zip(distinct, kinds, strict=True):
        who = tier.name.rpartition(" - ")[0]
        if not who and kinds.count(kind) > 1 and _may_be_somebody(tier.name):
            who = tier.name.strip()
        seen[tier.name] += 1
        who = roles.numbered(who, seen[tier.name]) if seen[tier.name] > 1 else who
        found.setdefault(who, []).append(tier)
    return found


def _may_be_somebody(name: str) -> bool:
    return roles.may_be_a_speaker(name) and not (meaning_of(name) or _PLACE.fullmatch(name))


def names_speaker(tier: Tier, speaker: str) -> bool:
    return speaker in re.split(r"\s*[-–_:()]\s*", tier.name)
