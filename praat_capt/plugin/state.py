"""What a result was made with, kept in a column of its review Table.

Praat's binary files cut a cell at 65,534 characters, so the text is spread over the rows. Each
piece has its number, in case the user sorts the Table.
"""

import functools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import parselmouth
from parselmouth.praat import call

from praat_capt.corrections.baseline import Baseline, identity
from praat_capt.errors import CaptError
from praat_capt.plugin.exchange import PraatObject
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

    def cells(self) -> list[str]:
        text = json.dumps(vars(self) | {"baseline": self.baseline.to_json()})
        return [f"{at:010} {text[at : at + _PIECE]}" for at in range(0, len(text), _PIECE)]


def of(textgrid: PraatObject, grid: Grid, objects: Sequence[PraatObject]) -> State:
    """From the TextGrid's own Table. One that was saved and opened again is known by content."""
    intervals = {identity(item) for tier in grid.tiers for item in tier.labelled}

    def shared(state: State) -> float:
        entries = [entry for old in state.baseline.histories.values() for entry in old.entries]
        return sum(identity(entry) in intervals for entry in entries) / max(len(entries), 1)

    tables = [item for item in objects if item.kind == "Review"]
    if not (own := next((table for table in tables if table.id == textgrid.id), None)):
        spare = (read(table.path) for table in tables if not table.id)
        best = max(filter(None, spare), key=shared, default=State())
        return best if shared(best) > _LEAST_SHARED else State()
    if not (state := read(own.path)):
        raise CaptError(
            f"Table {own.name} was changed, and no longer describes {textgrid}. "
            "Remove the Table: your capt- tiers are then kept as they are."
        )
    if state.times == [grid.start, grid.end] or shared(state) > _LEAST_SHARED:
        return state
    # Every prediction would pass for an edit: the times were changed, or this is another grid.
    is_shifted = math.isclose(state.times[1] - state.times[0], grid.end - grid.start)
    return State(state.options, state.speaker) if is_shifted else State()


@functools.cache
def read(path: str) -> State | None:
    """None where rows or cells are missing."""
    table = parselmouth.read(path)
    try:
        filled = call(table, "Extract rows where column (text)", COLUMN, "starts with", "0")
        rows = range(1, call(filled, "Get number of rows") + 1)
        pieces = sorted(call(filled, "Get value", row, COLUMN) for row in rows)
        stored = json.loads("".join(piece.partition(" ")[2] for piece in pieces))
        return State(**stored | {"baseline": Baseline.from_json(stored["baseline"])})
    except (parselmouth.PraatError, ValueError, KeyError, TypeError):
        return None
