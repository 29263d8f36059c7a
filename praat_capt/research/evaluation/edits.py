"""How much of the `capt-` tiers that serve as labels is a person's work, and not a model's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.batch.folder import ResultsFolder
from praat_capt.batch.takes import Take
from praat_capt.pipeline.baseline import Baseline
from praat_capt.pipeline.corrections import compared
from praat_capt.pipeline.takes import is_capt
from praat_capt.research.evaluation.label_tiers import find_tier


@dataclass(frozen=True)
class Edits:
    intervals: int
    edited: int | None
    """Only the results folder that wrote the tier knows."""


def edits_of(take: Take, wanted: str, results: Path | None) -> Edits | None:
    """None unless the wanted tier is a `capt-` tier."""
    tier = find_tier(take, wanted)
    if tier is None or not is_capt(tier):
        return None
    body = results and ResultsFolder(results).body(take.file)
    written = body and Baseline.from_json(body.baseline).histories.get(tier.name)
    if not written or written.kept:
        return Edits(len(tier.labelled), None)
    return Edits(len(tier.labelled), len(compared(tier, written).marks))


def warning(tiers: Sequence[Edits]) -> str:
    if not (intervals := sum(tier.intervals for tier in tiers)):
        return ""
    known = [tier.edited for tier in tiers if tier.edited is not None]
    if len(known) < len(tiers):
        return (
            "Warning: capt- intervals that nobody edited are a model's own predictions. Unless "
            "every one was checked, these figures are too high."
        )
    if sum(known) == intervals:
        return ""
    return (
        f"Warning: {sum(known):,} of the {intervals:,} capt- intervals were edited. The rest are a "
        "model's own predictions, so unless every one was checked, these figures are too high."
    )
