"""The speakers' table, from what each of their recordings left."""

from collections.abc import Mapping, Sequence
from typing import Any

from praat_capt.output.tables import cell

SPEAKER_COLUMNS = ("recordings", "sex", "group")
"""Those after the summary."""


def speaker_row(entries: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """`entries` are one speaker's, each from `records.speaker_entry`."""
    cells = entries[0]["cells"]
    if len(entries) > 1:
        from praat_capt.output.records import pooled_cells  # slow to import, and often not needed

        cells = pooled_cells([entry["summary"] for entry in entries if entry["summary"]])
    facts = {key: next((e[key] for e in entries if e[key]), None) for key in ("sex", "group")}
    facts |= {"speaker": entries[0]["speaker"], "recordings": len(entries)}
    return cells | {column: cell(fact) for column, fact in facts.items()}
