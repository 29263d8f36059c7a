"""Telling the user's work in a grid from the predictions in it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from praat_capt.corrections.baseline import (
    AddedTiers,
    Baseline,
    TextTiers,
    TierEntry,
    TierHistory,
    digest,
    identity,
)
from praat_capt.corrections.verdicts import is_review, with_verdicts
from praat_capt.intervals import in_order, paired, touching
from praat_capt.tasks.table import REFINED_TIER, TIERS
from praat_capt.textgrid import Grid, Tier
from praat_capt.textgrid.roles import numbered, split_name


def is_capt(tier: Tier) -> bool:
    return any(name in tier.name.lower() for name in TIERS) and not tier.is_points


def capt_tiers(grid: Grid) -> dict[str, int]:
    """Their indices, by name. A user's copy, such as `capt-vowel_old`, is nobody's and not one."""
    names = [(tier, split_name(tier.name)) for tier in grid.tiers]
    others = [name.speaker if name else tier.name for tier, name in names if not is_capt(tier)]
    others += [t.name.rpartition(" - ")[0] for t, name in names if not name]  # as of `Ana - vot`
    counts = Counter(speaker.strip().casefold() for speaker in others)
    namesakes = (numbered(who, n) for who, count in counts.items() for n in range(2, count + 1))
    speakers = {"", *counts, *namesakes}
    return {
        tier.name: n
        for n, (tier, name) in reversed(list(enumerate(names)))
        if is_capt(tier) and name and name.speaker.casefold() in speakers
    }


def without_capt_tiers(grid: Grid) -> Grid:
    reviews = (n for n, tier in enumerate(grid.tiers) if is_review(tier))
    return grid.without(
        *reviews, *(n for name in capt_tiers(grid) for n in tiers_named(grid, name))
    )


def refined_tiers(grid: Grid) -> list[int]:
    names = (split_name(tier.name) for tier in grid.tiers)
    return [n for n, name in enumerate(names) if name and name.keyword == REFINED_TIER]


def foreign_tiers(grid: Grid, baseline: Baseline) -> dict[str, Tier]:
    """The `capt-` tiers that the baseline does not know of, by name."""
    found = capt_tiers(grid).items()
    return {name: grid.tiers[n] for name, n in found if name not in baseline.histories}


def with_kept(baseline: Baseline, tiers: Mapping[str, Tier], predicted: Baseline) -> Baseline:
    """These tiers are kept whole. Where they differ from the predictions, they are edited."""
    kept = {
        name: replace(compared(tier, predicted.histories[name]), deleted=(), kept=True)
        for name, tier in tiers.items()
        if name in predicted.histories
    }
    return replace(baseline, histories={**baseline.histories, **kept})


def users_part(grid: Grid, baseline: Baseline) -> tuple[Grid, Baseline]:
    """The grid without the added tiers that nobody touched, and the baseline of those that stay.

    A tier that the user removed is forgotten, so it is made afresh.
    """
    untouched: list[int] = []
    histories = {}
    for name, old in baseline.histories.items():
        if not (indices := tiers_named(grid, name)):
            continue
        history = with_verdicts(compared(grid.tiers[indices[0]], old), grid, name)
        if history.is_users or len(indices) > 1:  # or the user's copy would take its place
            histories[name] = history
        else:
            untouched += indices
    alignments = []
    for made in baseline.alignments:
        intact, phones = _intact(grid, made), tiers_named(grid, made.phone_tier)
        # Whisper's words are there to be corrected, and their phones then follow them.
        follows = baseline.text and baseline.text.model and set(phones) <= set(intact)
        if len(intact) == len(made.tiers) or not phones or follows:
            untouched += intact
        else:
            alignments.append(made)
    grid, text = _without_text_tiers(grid.without(*untouched), baseline.text)
    return grid, Baseline(histories, tuple(alignments), baseline.gridless, text=text)


def _without_text_tiers(grid: Grid, made: TextTiers | None) -> tuple[Grid, TextTiers | None]:
    """They stay if they were edited, or if the words or phones that came of them were."""
    if not made or not any(tiers_named(grid, name) for name in made.tiers):
        return grid, None
    intact = _intact(grid, made)
    names = (split_name(tier.name) for tier in grid.tiers if tier.labelled)
    if len(intact) < len(made.tiers) or any(n and n.role in ("words", "phones") for n in names):
        return grid, made
    return grid.without(*intact), None


def compared(tier: Tier, old: TierHistory) -> TierHistory:
    """A tier's history, brought up to date with what the tier holds now."""
    unclaimed = {identity(entry): entry for entry in old.entries}
    same, changed = [], []
    for now in tier.labelled:
        if entry := unclaimed.pop(identity(now), None):
            same.append(replace(entry, start=now.start, end=now.end))
        else:
            changed.append(now)
    gone = in_order([*unclaimed.values(), *old.deleted])
    heirs = paired(
        (now.shared_s(gone[k]), n, k) for n, now in enumerate(changed) for k in touching(gone, now)
    )
    edits = [
        TierEntry(
            now.start, now.end, now.label, gone[heirs[n]].anchor if n in heirs else now.middle, True
        )
        for n, now in enumerate(changed)
    ]
    replaced = set(heirs.values())
    deleted = tuple(entry for k, entry in enumerate(gone) if k not in replaced)
    return TierHistory(tuple(in_order(same + edits)), deleted, old.kept)


def tiers_named(grid: Grid, name: str) -> list[int]:
    return [n for n, tier in enumerate(grid.tiers) if tier.name == name and not tier.is_points]


def _intact(grid: Grid, made: AddedTiers | TextTiers) -> list[int]:
    found = (
        [n for n in tiers_named(grid, name) if digest([grid.tiers[n]]) == content]
        for name, content in made.tiers.items()
    )
    return [indices[-1] for indices in found if indices]
