"""The speakers' and the sessions' tables, from what each recording left."""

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


def session_rows(entries: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """The same for each of the speaker's sessions, in the order of the speakers table."""
    sessions: dict[str, list[Mapping[str, Any]]] = {}
    for entry in sorted(
        (e for e in entries if e.get("session")), key=lambda e: e["session_number"]
    ):
        sessions.setdefault(entry["session"], []).append(entry)
    return [speaker_row(own) | {"session": cell(name)} for name, own in sessions.items()]
