"""Which of several results a grid was made from, and which of its edits can no longer be used."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from praat_capt.corrections.baseline import Baseline, digest, identity
from praat_capt.corrections.edits import capt_tiers, compared, foreign_tiers
from praat_capt.corrections.verdicts import is_review, unused_verdicts
from praat_capt.errors import Problem
from praat_capt.textgrid import Grid

DECISIVE = 3
"""One or two labels may be typed just as a model once wrote them. Three, or a time, are not."""

_Shown = set[tuple[str, float, float, str]]
"""Intervals, each with its tier's name."""


def origin(grid: Grid, baselines: Sequence[Baseline]) -> tuple[Baseline, bool, list[Problem]]:
    """The first baseline, unless the grid plainly comes from another; whether so; and notes."""
    latest, *others = (_following_renames(grid, baseline) for baseline in baselines)
    shown = {(tier.name, *identity(item)) for tier in grid.tiers for item in tier.labelled}
    shown |= {(tier.name, 0, 0, digest([tier])) for tier in grid.tiers}
    newest = _predicted(latest)
    leads = [
        _evidence(shown, older, newest) - _evidence(shown, newest, older)
        for older in map(_predicted, others)
    ]
    if max(leads, default=0) >= DECISIVE:
        older = others[leads.index(max(leads))]
        return older, True, list(_saved_over(grid, latest, older))
    reason = (
        "a label is as an earlier run predicted it, and was taken for your edit; "
        "if you only saved a TextGrid that was open since then, put the later label back"
    )
    return latest, False, [Problem(None, None, reason)] * (max(leads, default=0) > 0)


def unused_edits(grid: Grid, baseline: Baseline, measured: Collection[str]) -> list[Problem]:
    """What to say of tiers that were renamed, removed, or left without their speaker."""
    names = [tier.name for tier in grid.tiers if not is_review(tier)]
    new = " or ".join(f'"{name}"' for name in names if name not in baseline.tier_names)
    unmeasured = {tier.name: tier for tier in grid.tiers if tier.name not in measured}
    reasons = []
    for name in [*baseline.histories, *(made.phone_tier for made in baseline.alignments)]:
        old = baseline.histories.get(name)
        if name not in names and new:
            reasons.append(
                f'the tier "{name}" was gone, and was made afresh; if it is now {new}, its edits '
                "are not in the tables until you remove the fresh one and give it its name back"
            )
        elif name not in names and old and any(entry.edited for entry in old.entries):
            reasons.append(f'the tier "{name}" was removed, so its edits have left the tables')
        elif old and name in unmeasured and compared(unmeasured[name], old).is_users:
            reasons.append(
                f'the edits in "{name}" are not in the tables, as no speaker who was measured '
                "has that tier; name it after the speaker's phone tier"
            )
    return [*(Problem(None, None, reason) for reason in reasons), *unused_verdicts(grid)]


def _following_renames(grid: Grid, baseline: Baseline) -> Baseline:
    """A `capt-` tier that now has another speaker's name keeps its history."""
    histories, present = dict(baseline.histories), {tier.name for tier in grid.tiers}
    for name, tier in foreign_tiers(grid, baseline).items():
        shown = set(map(identity, tier.labelled))
        for gone in histories.keys() - present:
            if 2 * len(shown & set(map(identity, histories[gone].entries))) > len(shown):
                histories[name] = histories.pop(gone)
                break
    return replace(baseline, histories=histories)


def _predicted(baseline: Baseline) -> _Shown:
    """The predictions, and each added word or phone tier as if it were one."""
    return {
        (name, *identity(entry))
        for name, history in baseline.histories.items()
        for entry in history.entries
        if not entry.edited
    } | {
        (name, 0, 0, content)
        for made in baseline.alignments
        for name, content in made.tiers.items()
    }


def _evidence(shown: _Shown, one: _Shown, other: _Shown) -> int:
    """How much of what the grid shows was predicted by the one result alone."""
    places = {item[:3] for item in other if item[1] != item[2]}
    return sum(1 if item[:3] in places else DECISIVE for item in (one - other) & shown)


def _saved_over(grid: Grid, latest: Baseline, older: Baseline) -> Iterator[Problem]:
    """The later result's edits, where the grid has the earlier one's prediction again."""
    for name, n in capt_tiers(grid).items():
        if name in latest.histories and name in older.histories:
            marks = compared(grid.tiers[n], older.histories[name]).marks
            for edit in latest.histories[name].entries:
                if edit.edited and not any(map(edit.shared_s, marks)):
                    reason = f"your edit '{edit.label}' went when an earlier version was saved"
                    yield Problem(edit.start, edit.end, reason)
