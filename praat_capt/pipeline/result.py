"""An annotated recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import parselmouth

from praat_capt.errors import Problem
from praat_capt.output.records import Records
from praat_capt.pipeline.baseline import Baseline
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.proficiency import PhoneScore, Utterance, WordScore
from praat_capt.tasks.vowels import TrackPoint, Vowel
from praat_capt.textgrid import Grid, to_parselmouth, to_tgt, write_grid
from praat_capt.transcription import Transcription


@dataclass(frozen=True, kw_only=True)
class SpeakerResult(Records):
    """One speaker in one recording."""

    prefix: str
    """The speaker's part of the tier names, or empty."""
    channel: int | None
    transcription: Transcription = field(repr=False)
    tier_names: Mapping[str, str]
    """What this speaker's tiers are called in the grid, by plain names such as `capt-vowel`."""


@dataclass(frozen=True, repr=False)
class Result:
    """The lists hold every speaker's records, one speaker after the other."""

    grid: Grid
    speakers: tuple[SpeakerResult, ...]
    baseline: Baseline

    @property
    def vowels(self) -> list[Vowel]:
        return [item for speaker in self.speakers for item in speaker.vowels]

    @property
    def tracks(self) -> list[TrackPoint]:
        return [item for speaker in self.speakers for item in speaker.tracks]

    @property
    def stops(self) -> list[Stop]:
        return [item for speaker in self.speakers for item in speaker.stops]

    @property
    def phones(self) -> list[PhoneScore]:
        return [item for speaker in self.speakers for item in speaker.phones]

    @property
    def words(self) -> list[WordScore]:
        return [item for speaker in self.speakers for item in speaker.words]

    @property
    def utterances(self) -> list[Utterance]:
        return [item for speaker in self.speakers for item in speaker.utterances]

    @property
    def problems(self) -> list[Problem]:
        return [item for speaker in self.speakers for item in speaker.problems]

    def save(self, path: str | Path) -> None:
        """Write the TextGrid, in UTF-8."""
        write_grid(self.grid, path)

    def to_parselmouth(self) -> parselmouth.TextGrid:
        return to_parselmouth(self.grid)

    def to_tgt(self) -> Any:
        return to_tgt(self.grid)

    def __repr__(self) -> str:
        counts = (
            f"{len(getattr(self, name))} {name}" for name in ("vowels", "stops", "utterances")
        )
        return f"<Result: {', '.join(counts)}>"
