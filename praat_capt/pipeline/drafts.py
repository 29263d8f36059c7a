"""A recording on its way: as it comes in, and as each of its speakers' takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from praat_capt.corrections.baseline import Baseline, TierHistory
from praat_capt.corrections.edits import refined_tiers, without_capt_tiers
from praat_capt.errors import Problem
from praat_capt.recording import Recording
from praat_capt.speakers import Speaker, SpeakerMap
from praat_capt.tasks.feedback import Habits
from praat_capt.textgrid import Grid, Tier
from praat_capt.transcription import Transcription
from praat_capt.transcripts import Transcript


@dataclass(frozen=True)
class LabelledSound:
    """A sound and what it comes with."""

    recording: Recording
    grid: Grid | None = None
    speakers: SpeakerMap = field(default_factory=SpeakerMap)
    transcript: Transcript | None = None
    baseline: Baseline = field(default_factory=Baseline)
    """Where the grid is an earlier result, that result's baseline."""
    earlier: tuple[Baseline, ...] = ()
    """Where its `capt-` tiers are to be kept whole, the results that they may have come from."""
    problems: tuple[Problem, ...] = ()

    def without_capt_tiers(self) -> "LabelledSound":
        """The refined phones go too."""
        grid = self.grid and without_capt_tiers(self.grid)
        return replace(self, grid=grid and grid.without(*refined_tiers(grid)))


@dataclass(frozen=True)
class Take:
    """One speaker in one recording. Tiers go by their plain names, such as `capt-vowel`."""

    recording: Recording
    transcription: Transcription
    speaker: Speaker = field(default_factory=Speaker)
    file: str = ""
    prefix: str = ""
    """The speaker's part of the tier names, or empty."""
    tier_names: Mapping[str, str] = field(default_factory=dict)
    """What the speaker's `capt-` tiers are called in the grid."""
    histories: Mapping[str, TierHistory] = field(default_factory=dict)
    """Of the tiers that hold work of the user's."""
    results: Mapping[str, Any] = field(default_factory=dict)
    """What each task that has run gave, by its name."""
    habits: Habits = field(default_factory=Habits)
    """The speaker's, over all their recordings, once those are pooled."""
    problems: tuple[Problem, ...] = ()
    grid: Grid = field(default_factory=lambda: Grid(0, 0))
    """The user's tiers, and the word and phone tiers that were added to them."""
    other_tiers: Mapping[str, Tier] = field(default_factory=dict)
    """The user's, by the names of their columns."""
    tiers_read: str = ""

    def history(self, tier: str) -> TierHistory:
        return self.histories.get(tier, TierHistory())

    def released(self) -> "Take":
        """Without the sound and frames in memory, for keeping many at a time."""
        return replace(self, recording=self.recording.released())


@dataclass(frozen=True)
class Draft:
    """A recording that waits for its speakers' other recordings. It can be pickled."""

    takes: tuple[Take, ...]
    baseline: Baseline
    tier_order: tuple[str, ...]
    """The names of the tiers that it came with."""
