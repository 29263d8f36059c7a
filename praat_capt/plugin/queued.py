"""A token as the review shows it: all that the script needs to draw, keep or drop it unaided."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Any

from praat_capt.acoustics.formants import Framing
from praat_capt.corrections.verdicts import point_for
from praat_capt.intervals import Interval
from praat_capt.plugin.exchange import Reply
from praat_capt.tasks.table import ASPIRATION, TASKS
from praat_capt.transcription import Verdict

_MARGIN_S = 0.08
_STOP_MARGINS_S = (0.22, 0.12)
"""With room for a voicing lead that was missed."""


@dataclass(frozen=True)
class QueuedToken:
    """A row of the queue, with 0 for a number that is missing."""

    task: str = ""
    heading: str = ""
    source: str = ""
    reason: str = ""
    state: str = ""
    """What the user has done with it in this review."""

    sound: int = 0
    """The object, or else `audio` is the file. `grid` and `textgrid` go together likewise."""
    audio: str = ""
    channel: int = 0
    lag: float = 0
    grid: int = 0
    textgrid: str = ""
    """Where the TextGrid is saved."""
    tier: str = ""
    review_tier: str = ""
    options: str = ""
    """The first point of a new review tier."""

    start: float = 0
    end: float = 0
    label: str = ""
    view_start: float = 0
    view_end: float = 0
    point_time: float = 0
    point: str = ""

    burst: float = 0
    voicing: float = 0
    facts: str = ""

    is_fix: int = 0
    ceiling: float = 0
    formants: float = 0
    in_band: int = 3
    f1: float = 0
    """Typed, like the next two."""
    f2: float = 0
    f3: float = 0
    excerpt_start: float = 0
    excerpt_end: float = 0
    time_step: float = 0

    @classmethod
    def from_cells(cls, cells: Mapping[str, str]) -> "QueuedToken":
        columns: Any = fields(cls)
        return cls(**{column.name: column.type(cells[column.name]) for column in columns})

    @property
    def interval(self) -> Interval:
        return Interval(self.start, self.end, self.label)

    def completed(self) -> "QueuedToken":
        """With the columns that follow from the others."""
        typed = tuple(hz or None for hz in (self.f1, self.f2, self.f3))
        verdict = Verdict(bool(self.is_fix), self.ceiling or None, self.formants or None, typed)
        point = point_for(TASKS[self.task], self.interval, verdict)
        framing = Framing.of(self.interval)
        before, after = _STOP_MARGINS_S if self.task == ASPIRATION.name else (_MARGIN_S, _MARGIN_S)
        return replace(
            self,
            view_start=self.start - before,
            view_end=self.end + after,
            point_time=point.start,
            point=point.label,
            excerpt_start=framing.start,
            excerpt_end=framing.end,
            time_step=framing.time_step,
        )

    def timed(self, burst: float | None, voicing: float | None) -> "QueuedToken":
        facts = "No VOT"
        if burst is not None and voicing is not None:
            facts = f"VOT {(voicing - burst) * 1000:+.0f} ms".replace("-", "−")
        return replace(self, burst=burst or 0, voicing=voicing or 0, facts=facts)


def send(tokens: Sequence[QueuedToken], reply: Reply) -> None:
    """As the reply's last object, which is where the script looks for it."""
    columns = [column.name for column in fields(QueuedToken)]
    reply.add_table("capt_queue", columns, (astuple(token.completed()) for token in tokens))
