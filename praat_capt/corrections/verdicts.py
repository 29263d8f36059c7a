"""The point tier `capt-review`: which tokens the user has checked, and how they fixed formants.

A point lies in its token's `capt-` interval, and reads like `vowel: ceiling 5000, F2 850`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from praat_capt.corrections.baseline import TierHistory
from praat_capt.errors import CaptError, Problem
from praat_capt.intervals import Interval, containing
from praat_capt.settings import CEILINGS_HZ
from praat_capt.tasks.table import REVIEW_TIER, TASKS, Task
from praat_capt.textgrid import Grid, Tier
from praat_capt.transcription import Verdict

_KEPT = "kept"
_OPTIONS = "options"
_PORTABLE = ("language", "only", "phone_tier", "word_tier", "refine")
"""The options that name no file."""
_FORMANTS = ("F1", "F2", "F3")
_RANGES = {"ceiling": CEILINGS_HZ, "formants": (3, 7)} | dict.fromkeys(_FORMANTS, (100, 6000))
_VALUE = re.compile(rf"({'|'.join(_RANGES)})\s+(\d+(?:\.\d+)?)(?:\s*Hz)?", re.IGNORECASE)


def is_review(tier: Tier) -> bool:
    return tier.is_points and REVIEW_TIER in tier.name.lower()


def review_tier(tier_name: str) -> str:
    """The name of the one that goes with a speaker's `capt-` tier."""
    tiers = "|".join(task.tier for task in TASKS.values())
    return re.sub(tiers, REVIEW_TIER, tier_name, flags=re.IGNORECASE)


def point_for(task: Task, token: Interval, verdict: Verdict) -> Interval:
    """Each task has its own place in a token, since two points cannot share a time."""
    time = round(token.middle - token.duration * list(TASKS).index(task.name) / 20, 6)
    values = zip(_RANGES, (verdict.ceiling_hz, verdict.n_formants, *verdict.typed_hz), strict=True)
    parts = [_KEPT] * (not verdict.is_fix) + [f"{name} {n:g}" for name, n in values if n]
    return Interval(time, time, f"{task.name}: {', '.join(parts)}")


def verdict_of(text: str) -> Verdict:
    """What a point says after its colon."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    values = {}
    for part in (part for part in parts if part.lower() != _KEPT):
        if not (found := _VALUE.fullmatch(part)):
            raise CaptError(f'"{part}" is not like "kept", "ceiling 5000" or "F2 850".')
        name = next(name for name in _RANGES if name.lower() == found[1].lower())
        (low, high), value = _RANGES[name], float(found[2])
        is_setting = name not in _FORMANTS  # which the tables give without a decimal
        values[name] = int(value) if is_setting and value.is_integer() else value
        if not low <= value <= high:
            raise CaptError(f'"{part}" is out of range. Give a value from {low} to {high}.')
    if 2 * values.get("formants", 0) % 1:
        raise CaptError("The number of formants goes in steps of 0.5.")
    if "formants" in values and "ceiling" not in values:
        raise CaptError("A number of formants needs a ceiling too.")
    typed = tuple(map(values.get, _FORMANTS))
    if (given := [hz for hz in typed if hz]) != sorted(set(given)):
        raise CaptError("F1 must lie below F2, and F2 below F3.")
    is_fix = bool(values) and (bool(given) or len(values) == len(parts))
    return Verdict(is_fix, values.get("ceiling"), values.get("formants"), typed)


def verdicts_on(grid: Grid, tier_name: str) -> list[tuple[Interval, Verdict | CaptError]]:
    """The points for one `capt-` tier, each with what it says or why it cannot be read."""
    found: list[tuple[Interval, Verdict | CaptError]] = []
    for point, task, text in _points(grid, review_tier(tier_name)):
        if task in TASKS and TASKS[task].phone_kind and TASKS[task].tier in tier_name.lower():
            try:
                found.append((point, verdict_of(text)))
            except CaptError as error:
                found.append((point, error))
    return found


def with_verdicts(history: TierHistory, grid: Grid, tier_name: str) -> TierHistory:
    read = {p: said for p, said in verdicts_on(grid, tier_name) if isinstance(said, Verdict)}
    owners = dict(zip(containing(history.entries, read), read.values(), strict=True))
    entries = (
        entry if entry.verdict == owners.get(n) else replace(entry, verdict=owners.get(n))
        for n, entry in enumerate(history.entries)
    )
    return replace(history, entries=tuple(entries))


def unused_verdicts(grid: Grid) -> Iterator[Problem]:
    """The points that cannot be read, or whose token has gone."""
    tiers = [tier for tier in grid.tiers if not tier.is_points]
    said = {
        point: verdict
        for tier in tiers
        for point, verdict in verdicts_on(grid, tier.name)
        if tier.label_of(point)
    }
    for tier in filter(is_review, grid.tiers):
        for point, task, _ in _points(grid, tier.name):
            cause = said.get(point, "It lies in no token of the kind that it starts with.")
            if task != _OPTIONS and not isinstance(cause, Verdict):
                reason = f"the point '{point.label}' of {tier.name} was not used. {cause}"
                yield Problem(point.start, point.end, reason)


def options_label(options: Mapping[str, Any]) -> str:
    """For the tier's first point, so that the TextGrid says how to read it on any computer."""
    own = {"language": "en"} | {name: options[name] for name in _PORTABLE if options.get(name)}
    return f"{_OPTIONS}: {json.dumps(own, ensure_ascii=False)}"


def stored_options(grid: Grid) -> dict[str, Any]:
    names = (tier.name for tier in grid.tiers if is_review(tier))
    texts = (text for name in names for _, task, text in _points(grid, name) if task == _OPTIONS)
    try:
        stored = json.loads(next(texts, "{}"))
        return {name: stored[name] for name in _PORTABLE if name in stored}
    except (ValueError, TypeError):
        raise CaptError(
            f'{grid.name}: the point "{_OPTIONS}" of {REVIEW_TIER} is damaged. Remove it.'
        ) from None


def _points(grid: Grid, name: str) -> Iterator[tuple[Interval, str, str]]:
    for tier in (tier for tier in grid.tiers if tier.is_points and tier.name == name):
        for point in tier.labelled:
            task, _, text = point.label.partition(":")
            yield point, task.strip().lower(), text
