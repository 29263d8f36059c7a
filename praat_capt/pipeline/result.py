"""An annotated recording."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import parselmouth

from praat_capt.corrections.baseline import Baseline, identity
from praat_capt.errors import CaptError, Problem
from praat_capt.intervals import Interval
from praat_capt.ownership import OutputFolder
from praat_capt.speakers import Speaker
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.consonants import Consonant
from praat_capt.tasks.feedback import Mispronunciation
from praat_capt.tasks.proficiency import PhoneScore, Summary, Utterance, WordScore
from praat_capt.tasks.table import TASKS
from praat_capt.tasks.vowels import TrackPoint, Vowel
from praat_capt.textgrid import Grid, Tier, read_grid, to_parselmouth, to_tgt, write_grid
from praat_capt.transcription import Transcription


@dataclass(frozen=True, kw_only=True)
class Records:
    """The rows of each table. A task that was not run has none."""

    vowels: Sequence[Vowel] = ()
    tracks: Sequence[TrackPoint] = ()
    stops: Sequence[Stop] = ()
    phones: Sequence[PhoneScore] = ()
    words: Sequence[WordScore] = ()
    utterances: Sequence[Utterance] = ()
    consonants: Sequence[Consonant] = ()
    errors: Sequence[Mispronunciation] = ()
    problems: Sequence[Problem] = ()


@dataclass(frozen=True, kw_only=True)
class SpeakerResult(Records):
    """One speaker in one recording."""

    summary: Summary | None
    file: str
    speaker: Speaker
    prefix: str
    """The speaker's part of the tier names, or empty."""
    channel: int | None
    lag_s: float
    """What to add to the records' times, which are the grid's, to get the sound's."""
    transcription: Transcription = field(repr=False)
    tier_names: Mapping[str, str]
    """What this speaker's tiers are called in the grid, by plain names such as `capt-vowel`."""
    other_tiers: Mapping[str, Tier] = field(default_factory=dict, repr=False)
    tiers_read: str = ""
    """One line on how each of the speaker's tiers was read."""

    def labels_of(self, token: Any) -> dict[str, str]:
        """What the user's other tiers say at the middle of a vowel or consonant, by column."""
        span = Interval(token.start, token.end)
        return {column: tier.label_of(span) for column, tier in self.other_tiers.items()}


@dataclass(frozen=True, repr=False)
class Result(Records):
    """Its lists hold every speaker's records, one speaker after the other."""

    grid: Grid
    speakers: tuple[SpeakerResult, ...]
    baseline: Baseline

    def save(self, path: str | Path) -> None:
        """Write the TextGrid, in UTF-8. A file that holds anything else is first backed up."""
        path = Path(path)
        if path.is_file() and path.stat().st_size and not self._holds_all_of(path):
            copy = OutputFolder(path.parent).back_up(path, path.name)
            warnings.warn(f"{path} was replaced. It is kept as {copy}", stacklevel=2)
        write_grid(self.grid, path)

    def _holds_all_of(self, path: Path) -> bool:
        try:
            tiers = read_grid(path).tiers
        except CaptError:
            return False
        own = {(tier.name, identity(item)) for tier in self.grid.tiers for item in tier.labelled}
        return all((tier.name, identity(item)) in own for tier in tiers for item in tier.labelled)

    def to_parselmouth(self) -> parselmouth.TextGrid:
        return to_parselmouth(self.grid)

    def to_tgt(self) -> Any:
        return to_tgt(self.grid)

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, task.table))} {task.table}" for task in TASKS.values())
        return f"<Result: {', '.join(counts)}>"
