"""Which tiers to measure from, and whose they are, where none has a role's name or phones."""

import re
from collections import Counter
from collections.abc import Sequence

from praat_capt.intervals import in_order
from praat_capt.textgrid import roles
from praat_capt.textgrid.codes import has_sentences, marks_of, marks_tokens, meaning_of
from praat_capt.textgrid.grid import Tier


def of_tokens(tiers: Sequence[Tier]) -> list[Tier]:
    """Those whose names or labels say that they mark vowels or stops."""
    return [tier for tier in tiers if not tier.is_points and marks_tokens(tier)]


def last_resort(tiers: Sequence[Tier]) -> list[Tier]:
    """Points that say what they mark, or else the finest tier, with any that mark other times."""
    taken: list[Tier] = []
    for tier in sorted((t for t in tiers if marks_of(t) and not has_sentences(t)), key=_rank):
        marks, others = marks_of(tier), in_order(m for other in taken for m in marks_of(other))
        is_apart = not roles.share_within(marks, others) and not roles.share_within(others, marks)
        if not taken or (is_apart and _rank(tier)[:3] == _rank(taken[0])[:3]):
            taken.append(tier)
    return [tier for tier in tiers if any(tier is own for own in taken)]


def _rank(tier: Tier) -> tuple[bool, bool, bool, float]:
    marks = marks_of(tier)
    length = sum(mark.duration for mark in marks) / len(marks)
    return not marks_tokens(tier), tier.is_points, not roles.may_be_a_speaker(tier.name), length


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
        if not who and kinds.count(kind) > 1 and not meaning_of(tier.name):
            who = tier.name.strip()
        seen[tier.name] += 1
        who = roles.numbered(who, seen[tier.name]) if seen[tier.name] > 1 else who
        found.setdefault(who, []).append(tier)
    return found


def names_speaker(tier: Tier, speaker: str) -> bool:
    return speaker in re.split(r"\s*[-–_:()]\s*", tier.name)
