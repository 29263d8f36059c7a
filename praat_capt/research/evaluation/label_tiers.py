"""Labels from a tier of the user's choice."""

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.batch.names import composed, key_of
from praat_capt.batch.takes import Take
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.research.evaluation.tokens import Token
from praat_capt.textgrid import Tier


def find_tier(take: Take, wanted: str) -> Tier | None:
    """The tier with this name or number. The speaker's own, as `Ana - NAME`, comes first."""
    tiers = take.grid.tiers
    who, what = (re.escape(key_of(name.strip())) for name in (take.prefix, wanted))
    for pattern in (rf"{who}[\W_]+{what}|{what}[\W_]+{who}\)?", what):
        for tier in tiers:
            if re.fullmatch(pattern, key_of(tier.name.strip())):
                return tier
    return tiers[int(wanted) - 1] if wanted.isdecimal() and 0 < int(wanted) <= len(tiers) else None


def labelled_intervals(take: Take, wanted: str) -> Sequence[Interval]:
    if found := find_tier(take, wanted):
        return found.labelled
    names = ", ".join(repr(tier.name) for tier in take.grid.tiers[:8]) or "none"
    raise CaptError(
        f'{take.file} has no tier "{wanted}" (its tiers: {names}). '
        "Correct --label-tier, or leave the recording out."
    )


def with_labels(tokens: Sequence[Token], marks: Sequence[Interval]) -> Iterator[Token]:
    """Each token takes the mark that it shares most time with: at least half of either's."""
    for token in tokens:
        span = token.span
        first = bisect.bisect(marks, span.start, key=lambda mark: mark.end)
        near = marks[first : bisect.bisect(marks, span.end, key=lambda mark: mark.start)]
        best = max(filter(span.mostly_overlaps, near), key=span.shared_s, default=None)
        yield replace(token, label=composed(best.label.strip()) if best else "", corrected=False)
