"""Which TextGrid belongs to which sound, among the objects that Praat sent."""

from collections.abc import Sequence

from praat_capt.errors import CaptError
from praat_capt.plugin.exchange import PraatObject

SUFFIX = "_capt"
"""Ends the name of an annotated TextGrid."""


def lone_sounds(objects: Sequence[PraatObject]) -> Sequence[PraatObject]:
    if not objects or not all(item.is_sound for item in objects):
        raise CaptError("Select one or more Sounds or LongSounds, and no TextGrid.")
    return objects


def pairs(objects: Sequence[PraatObject]) -> list[tuple[PraatObject, PraatObject]]:
    """One sound goes with one TextGrid, whatever they are called. Several go by their names."""
    sounds = [item for item in objects if item.is_sound]
    grids = [item for item in objects if item.kind == "TextGrid"]
    if not sounds or not grids:
        raise CaptError("Select a Sound or LongSound together with its TextGrid.")
    if len(sounds) == len(grids) == 1:
        return [(sounds[0], grids[0])]
    named_sounds, named_grids = _by_name(sounds), _by_name(grids)
    if left := [sound for name, sound in named_sounds.items() if name not in named_grids]:
        raise _unpaired(f"{left[0]} has no TextGrid of that name")
    if left := [grid for name, grid in named_grids.items() if name not in named_sounds]:
        raise _unpaired(f"{left[0]} has no sound of that name")
    return [(sound, named_grids[name]) for name, sound in named_sounds.items()]


def _by_name(items: Sequence[PraatObject]) -> dict[str, PraatObject]:
    named: dict[str, PraatObject] = {}
    for item in items:
        if named.setdefault(item.name.casefold().removesuffix(SUFFIX), item) != item:
            raise _unpaired(f"more than one sound or TextGrid is called {item.name}")
    return named


def _unpaired(cause: str) -> CaptError:
    return CaptError(
        f"Sounds and TextGrids are paired by name, but {cause}. "
        "Rename them, or select one pair at a time."
    )
