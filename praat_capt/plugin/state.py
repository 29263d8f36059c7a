"""What a result was made with. Its review Table holds this, and so does the plugin's folder."""

import contextlib
import functools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import parselmouth
from parselmouth.praat import call

from praat_capt.corrections import archive
from praat_capt.corrections.baseline import Baseline, identity
from praat_capt.errors import CaptError
from praat_capt.files import file_hash
from praat_capt.plugin.exchange import PraatObject, Request
from praat_capt.textgrid import Grid

COLUMN = "capt_state"

_PIECE = 20_000
_LEAST_SHARED = 0.5


@dataclass(frozen=True)
class State:
    options: dict[str, Any] = field(default_factory=dict)
    speaker: str = ""
    text: str | None = None
    baseline: Baseline = field(default_factory=Baseline)
    times: Sequence[float] = ()
    """The TextGrid's start and end."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "State":
        return replace(cls(**stored), baseline=Baseline.from_json(stored["baseline"]))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"baseline": self.baseline.to_json()}

    def cells(self) -> list[str]:
        """Praat cuts a cell at 65,534 characters. The pieces are numbered, in case of sorting."""
        text = json.dumps(self.to_json())
        return [f"{at:010} {text[at : at + _PIECE]}" for at in range(0, len(text), _PIECE)]


def keep(state: State, sound: PraatObject, plugin: Path) -> None:
    """For when the Table is gone, or the TextGrid is a copy."""
    with contextlib.suppress(OSError):
        archive.remember(plugin, _key(sound), plugin, state.to_json())


def of(sound: PraatObject, textgrid: PraatObject, grid: Grid, request: Request) -> State:
    """From the TextGrid's own Table, or else the one whose intervals the grid shares most."""

    def shared(state: State) -> float:
        """The share of its `capt-` intervals that the grid has, also in a renamed tier."""
        given = set(state.baseline.tier_names) - set(state.baseline.histories)
        tiers = [tier for tier in grid.tiers if tier.name not in given]
        intervals = {identity(item) for tier in tiers for item in tier.labelled}
        entries = [entry for old in state.baseline.histories.values() for entry in old.entries]
        return sum(identity(entry) in intervals for entry in entries) / max(len(entries), 1)

    tables = [item for item in request.objects if item.kind == "Review"]
    if not (own := next((table for table in tables if table.id == textgrid.id), None)):
        spare = (read(table.path) for table in tables if not table.id)
        kept = archive.remembered(request.plugin / textgrid.name, _key(sound))
        best = max([*filter(None, spare), *map(State.from_json, kept), State()], key=shared)
        return best if shared(best) > _LEAST_SHARED else State()
    if not (state := read(own.path)):
        raise CaptError(
            f"Table {own.name} was changed, and no longer describes {textgrid}. "
            "Remove the Table: your corrections are kept."
        )
    if state.times == [grid.start, grid.end] or shared(state) > _LEAST_SHARED:
        return state
    # Every prediction would pass for an edit: the times were changed, or this is another grid.
    is_shifted = math.isclose(state.times[1] - state.times[0], grid.end - grid.start)
    return State(state.options, state.speaker) if is_shifted else State()


def _key(sound: PraatObject) -> str:
    """Apart from the command's archives, which hold bare baselines."""
    return f"menus-{file_hash(Path(sound.path))}"


@functools.cache
def read(path: str) -> State | None:
    """None where rows or cells are missing."""
    table = parselmouth.read(path)
    try:
        filled = call(table, "Extract rows where column (text)", COLUMN, "starts with", "0")
        rows = range(1, call(filled, "Get number of rows") + 1)
        pieces = sorted(call(filled, "Get value", row, COLUMN) for row in rows)
        return State.from_json(json.loads("".join(piece.partition(" ")[2] for piece in pieces)))
    except (parselmouth.PraatError, ValueError, KeyError, TypeError):
        return None
