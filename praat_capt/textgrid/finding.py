"""Giving each of a grid's tiers its role: by the user's choice, by its name, or by its labels."""

import re
from collections.abc import Mapping
from dataclasses import replace

from praat_capt.errors import CaptError
from praat_capt.textgrid import roles
from praat_capt.textgrid.grid import Grid
from praat_capt.textgrid.roles import Role, TierName
from praat_capt.textgrid.transcribing import map_key

Names = dict[int, TierName]
"""By the tier's index."""


def tier_roles(grid: Grid, chosen: Names, label_map: Mapping[str, str]) -> Names:
    names = _by_name(grid) | chosen
    return names | _by_labels(grid, names, label_map)


def chosen_tiers(grid: Grid, wanted: str | int | None, role: Role, option: str) -> Names:
    """The tiers that an option names."""
    if wanted is None or not (text := map_key(str(wanted))):
        return {}
    names = [map_key(tier.name) for tier in grid.tiers]
    exact = [n for n, name in enumerate(names) if name == text and not isinstance(wanted, int)]
    if not exact and text.isdecimal():
        exact = [n for n in range(len(names)) if n + 1 == int(text)]
    exact = exact or [n for n, name in enumerate(names) if name.lower() == text.lower()]
    found = {n: replace(_any_name(names[n]), role=role) for n in exact[:1]}
    if not found and not text.isdecimal():
        parts = (roles.split_name(name, {role: re.escape(text)}) for name in names)
        found = {n: name for n, name in enumerate(parts) if name}
    if not found:
        raise CaptError(f'{grid.name} has no tier "{text}" ({listed(grid)}).', f"Correct {option}.")
    filled = {n: name for n, name in found.items() if grid.tiers[n].labelled}
    if not filled or any(grid.tiers[n].is_points for n in filled):
        raise CaptError(
            f'{grid.name}: tier "{text}" has no labelled intervals.', f"Correct {option}."
        )
    return filled


def lasting_name(grid: Grid, wanted: str | int | None) -> str | int | None:
    """The name for a tier's number, unless that would not say which tier is meant."""
    names = [tier.name for tier in grid.tiers]
    if wanted in names or not str(wanted).isdecimal():
        return wanted
    name = dict(enumerate(names, 1)).get(int(str(wanted)), "")
    return name if name.strip() and names.count(name) == 1 else wanted


def _any_name(name: str) -> TierName:
    speaker, dash, _ = name.rpartition(" - ")
    return roles.split_name(name) or TierName("other", speaker=speaker, prefix=speaker + dash)


def _by_name(grid: Grid) -> Names:
    names = {}
    for n, tier in enumerate(grid.tiers):
        if tier.is_points:
            names[n] = TierName("other")
        elif name := roles.split_name(tier.name):
            usable = name.role == "capt" or roles.is_filled(tier, name.role)
            names[n] = name if usable else replace(name, role="other")
    return names


def _by_labels(grid: Grid, names: Names, label_map: Mapping[str, str]) -> Names:
    """The roles of tiers whose names give none. As in aligners' input, a name is a speaker's."""
    known = {name.role for name in names.values()}
    if known & {"phones", "some phones"}:
        return {}
    free = {
        n: tier
        for n, tier in enumerate(grid.tiers)
        if (n not in names or names[n].role == "utterances") and roles.may_be_a_speaker(tier.name)
    }
    role: Role = "phones"
    found = [n for n, tier in free.items() if roles.looks_like_phones(tier, label_map)]
    if not found and not known & {"words", "utterances"}:
        role, found = (
            "utterances",
            [n for n, tier in free.items() if roles.looks_like_english(tier)],
        )
    if len(found) == 1:
        return {found[0]: replace(_any_name(free[found[0]].name), role=role)}
    speakers = {n: free[n].name.strip() for n in found}
    return {
        n: TierName(role, speaker=who, prefix=who and f"{who} - ") for n, who in speakers.items()
    }


def listed(grid: Grid) -> str:
    """The tiers, for a message."""
    names = [f"{n} {tier.name[:30]!r}" for n, tier in enumerate(grid.tiers[:8], 1)]
    return "its tiers: " + (", ".join(names) or "none") + (", ..." if len(grid.tiers) > 8 else "")
